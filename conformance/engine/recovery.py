"""Finishing the clean-up of runs that could not."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from ..language.model import Role
from .effects import Trace
from .ledger import Ledger
from .run import Run
from .session import Session


def recover(run: Run) -> Iterator[tuple[str, list[str]]]:
    """Each abandoned tag on this run's accounts, with whatever remains of it."""
    accounts = {account.fingerprint: account for account in run.accounts.given.values()}
    for ledger in Ledger.abandoned(run.options.state_dir):
        pending: dict[tuple[str, str], list[Trace]] = defaultdict(list)
        for entry in ledger.pending:
            if entry.fingerprint in accounts:
                pending[entry.fingerprint, entry.tag].append(entry.trace)
        for (fingerprint, tag), traces in pending.items():
            rig = replace(run.rig, ledger=ledger)
            session = Session(rig, "cleanup", tag, {Role.FIRST: accounts[fingerprint]})
            for trace in traces:
                session.trace(Role.FIRST, trace)
            yield tag, session.clean_up()

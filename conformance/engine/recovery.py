"""Finishing the clean-up of runs that could not."""

from collections import defaultdict
from dataclasses import dataclass, field, replace

from ..language.model import Role
from .effects import Trace
from .ledger import Ledger
from .run import Run
from .session import Session


@dataclass(slots=True)
class Recovered:
    """`cleaned` counts scenarios, and `elsewhere` journals that name another address or key."""

    cleaned: int = 0
    elsewhere: int = 0
    leftovers: list[str] = field(default_factory=list)


def recover(run: Run) -> Recovered:
    """Undo what the journals of ended runs name on this run's accounts."""
    done = Recovered()
    accounts = {account.fingerprint: account for account in run.accounts.given.values()}
    for ledger in Ledger.abandoned(run.options.state_dir):
        pending: dict[tuple[str, str], list[Trace]] = defaultdict(list)
        for entry in ledger.pending:
            if entry.fingerprint in accounts:
                pending[entry.fingerprint, entry.tag].append(entry.trace)
        done.elsewhere += any(entry.fingerprint not in accounts for entry in ledger.pending)
        for (fingerprint, tag), traces in pending.items():
            rig = replace(run.rig, ledger=ledger)
            session = Session(rig, "cleanup", tag, {Role.FIRST: accounts[fingerprint]})
            for trace in traces:
                session.trace(Role.FIRST, trace)
            leftovers = session.clean_up()
            done.cleaned += not leftovers
            done.leftovers += leftovers
    return done

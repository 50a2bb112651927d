"""Cleaning up after scenarios that could not, or whose things came back."""

from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from ..language.model import Role
from .accounts import Account
from .effects import Trace
from .ledger import Ledger
from .session import Rig, Session
from .stops import Stop

NAME = "cleanup"


@dataclass(slots=True)
class Recovered:
    """`cleaned` counts scenarios, and `elsewhere` journals that name another address or key."""

    cleaned: int = 0
    elsewhere: int = 0
    leftovers: list[str] = field(default_factory=list)


def recover(rig: Rig, given: Iterable[Account], state_dir: Path) -> Recovered:
    """Undo what the journals of ended runs name on these accounts."""
    done = Recovered()
    accounts = {account.fingerprint: account for account in given}
    for ledger in Ledger.abandoned(state_dir):
        pending: dict[tuple[str, str], list[Trace]] = defaultdict(list)
        for entry in ledger.pending:
            if entry.fingerprint in accounts:
                pending[entry.fingerprint, entry.tag].append(entry.trace)
        done.elsewhere += any(entry.fingerprint not in accounts for entry in ledger.pending)
        for (fingerprint, tag), traces in pending.items():
            leftovers = _undo(replace(rig, ledger=ledger), accounts[fingerprint], tag, traces)
            done.cleaned += not leftovers
            done.leftovers += leftovers
    return done


def sweep(rig: Rig, account: Account, fresh_tag: str) -> list[str]:
    """Undo again what has come back, as when another writer saves an older copy of a store."""
    if account.fingerprint not in rig.ledger.accounts:
        return []
    session, strays = Session(rig, NAME, fresh_tag, {Role.FIRST: account}), {}
    session.begin_clean_up()
    with suppress(Stop):  # each scenario has already seen its own things go
        strays = session.keeper.strays(Role.FIRST)
    session.flush()
    listed = {entry.tag for entry in rig.ledger.pending}
    return [
        leftover
        for tag, trace in strays.items()
        if tag not in listed
        for leftover in _undo(rig, account, tag, [trace])
    ]


def _undo(rig: Rig, account: Account, tag: str, traces: Iterable[Trace]) -> list[str]:
    session = Session(rig, NAME, tag, {Role.FIRST: account})
    for trace in traces:
        session.trace(Role.FIRST, trace)
    leftovers = session.clean_up()
    session.flush()
    return leftovers

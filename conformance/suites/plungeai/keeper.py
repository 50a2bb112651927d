"""Looking after a PlungeAI account during one session: watching writes, and undoing them."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from ...engine import tags
from ...engine.effects import Impact, Trace
from ...engine.product import Keeper
from ...engine.session import Session
from ...engine.stops import Harm, Skip, Stop, Undecided
from ...language.answers import Answer
from ...language.functions import INTEGER, as_integer, utf16_length
from ...language.matchers import Miss
from ...language.model import Role
from ...wire.exchange import Call, Cause, Exchange, Rpc
from ...wire.jsonrpc import dig
from . import emptying, functions, roles, tools
from .effects import ENTRY, GROUP, LEARNING, SKILL
from .holdings import Holdings, is_ok
from .watch import Layouts, Watch, deletes_skill

LATE_WRITE_SECONDS = 3
"""How long clean-up gives a write whose answer was lost to take effect."""
LONGEST_RUN_SECONDS = 3600
"""A learn that has saved nothing by now is taken to have failed."""

_CREATED = re.compile(r"\ACreated conversation `([^`]+)`")
_CONTINUED = re.compile(r"_\(conversation: `([^`]+)`\)_\s*\Z")
_STARTED = re.compile(r"Started distilling `([^`]+)`")
_FULL = re.compile(rf"Memory at ({INTEGER})/({INTEGER}) chars")
_DAMAGED = re.compile(r"(\w+) store failed the [\w-]+ integrity check")
_NOT_DONE = (Cause.UNREACHABLE, Cause.KEY_REFUSED, Cause.RATE_LIMITED, Cause.UNSUPPORTED)


def _arguments(call: Call) -> tuple[Any, dict[str, Any]]:
    params = call.params if isinstance(call, Rpc) else None
    arguments = dig(params, "arguments")
    return dig(params, "name"), arguments if isinstance(arguments, dict) else {}


def _may_be_under_way(exchange: Exchange) -> bool:
    lost = exchange.trouble is not None and exchange.trouble.cause in (Cause.STALL, Cause.CUT)
    return lost or exchange.status == 504


class AccountKeeper(Keeper):
    def __init__(self, session: Session, layouts: Layouts) -> None:
        self._session = session
        self._watches = {
            role: Watch(Holdings(session, role), layouts)
            for role, account in session.lease.items()
            if not account.throwaway
        }
        self._runs: dict[tuple[Role, str], list[str]] = defaultdict(list)
        """The async executions that will each save the skill of this name on this account."""
        self._unanswered: set[Trace] = set()
        self._forgotten: set[tuple[Role, str]] = set()
        self._written = 0
        self._saved_to: set[str] = set()

    def before(self, role: Role, call: Call, impact: Impact) -> None:
        if watch := self._watches.get(role):
            watch.before(impact)

    def after(self, role: Role, call: Call, impact: Impact, answer: Answer) -> None:
        trouble, watch = answer.exchange.trouble, self._watches.get(role)
        if trouble is None:
            self._note_answer(role, call, impact, answer)
            if watch:
                watch.after(impact)
        elif trouble.cause in _NOT_DONE:
            for trace in impact.traces:
                if trace.kind == LEARNING and not self._runs[role, trace.text]:
                    self._session.settle(role, trace)
        else:
            if _may_be_under_way(answer.exchange):
                self._unanswered.update(impact.traces)
            # A write that crashed half-way is the likeliest to have done damage.
            if watch and trouble.cause is not Cause.STALL:
                with suppress(Undecided):
                    watch.after(impact)

    def _note_answer(self, role: Role, call: Call, impact: Impact, answer: Answer) -> None:
        session, (tool, arguments) = self._session, _arguments(call)
        content = str(arguments.get("content", ""))
        self._written = utf16_length(content)
        if tool == tools.MEMORY and arguments.get("action") == "remember" and answer.succeeded:
            self._saved_to.add(str(arguments.get("target", "memory")))
        # Only the server's own words count, and not those of the model before them.
        naming = _CONTINUED if impact.model_runs else _CREATED
        if tool == tools.CHAT and (made := naming.search(answer.text)):
            session.owned.ids.add(made[1])
        for trace in (trace for trace in impact.traces if trace.kind == LEARNING):
            runs = self._runs[role, trace.text]
            self._forgotten.discard((role, _kebab(trace.text)))
            if started := _STARTED.search("\n".join(answer.says)):
                runs.append(started[1])
                if not impact.private:  # or else these may be a model's words
                    session.owned.ids.add(started[1])
            elif not runs and (arguments.get("mode") == "sync" or not is_ok(answer)):
                session.settle(role, trace)
        if deletes_skill(impact) and is_ok(answer):
            self._note_forgotten(role, _kebab(str(arguments.get("name"))))

    def _note_forgotten(self, role: Role, name: str) -> None:
        """Once a skill is gone its run is over, unless a second run will save it again."""
        self._forgotten.add((role, name))
        for trace in list(self._session.traces[role]):
            same = trace.kind == LEARNING and _kebab(trace.text) == name
            if same and len(self._runs[role, trace.text]) <= 1:
                self._session.settle(role, trace)

    def empty(self, role: Role) -> None:
        account = Holdings(self._session, role)
        emptying.empty_stores(account)
        if tools.LEARN in self._session.rig.facts.tools:
            emptying.forget_all_skills(account)

    def undo(self, role: Role, traces: Sequence[Trace]) -> list[str]:
        account, chores = Holdings(self._session, role), list[tuple[str, Callable[[], bool]]]()
        if entries := [trace.text for trace in traces if trace.kind == ENTRY]:
            what = f"memory entries that hold {self._session.tag}"
            chores.append((what, partial(self._remove_entries, account, entries)))
        for trace in traces:
            if trace.kind in (SKILL, GROUP):
                remove = self._forget_skill if trace.kind == SKILL else self._delete_group
                what = f"the {trace.kind} {self._session.discreet(trace.text)}"
                chores.append((what, partial(remove, account, trace.text)))
        if names := {_kebab(trace.text) for trace in traces if trace.kind == SKILL}:
            what = f"any other skill whose name holds {self._session.tag}"
            chores.append((what, partial(self._forget_renamed, account, names)))
        return [f"{what}: {why}" for what, chore in chores if (why := self._try(chore))]

    def strays(self, role: Role) -> dict[str, Trace]:
        listed = "\n".join(Holdings(self._session, role).stores().values())
        ours = (tag[0] for tag in tags.PATTERN.finditer(listed) if tag[1] in self._session.tag)
        return {tag: Trace(ENTRY, tag) for tag in ours}

    def _try(self, chore: Callable[[], bool]) -> str:
        """Why a chore could not be done, if so. A second try gets past a call that was cut off."""
        for last in (False, True):
            try:
                return "" if chore() else "the server did not remove it"
            except Stop as stop:
                if self._session.rig.guard.halted and isinstance(stop, Harm | Skip):
                    return "writing has stopped, so remove it by hand"
                if last or not isinstance(stop, Undecided):
                    return f"{stop}; `plunge-conformance cleanup` tries again"
        return ""

    def _within(self, seconds: float, holds: Callable[[], bool]) -> bool:
        session, delay = self._session, 0.1
        deadline = session.elapsed + seconds
        while not holds():
            if session.elapsed >= deadline:
                return False
            session.pause(min(delay, deadline - session.elapsed))
            delay = min(delay * 1.5, 3)
        return True

    def _arrived(self, kind: str, shows: Callable[[str], bool]) -> bool:
        """Wait for the writes of this kind whose answers were lost."""
        late = {trace for trace in self._unanswered if trace.kind == kind}
        seconds = min(LATE_WRITE_SECONDS, self._session.rig.limits.patience)
        arrived = self._within(seconds, lambda: all(shows(trace.text) for trace in late))
        self._unanswered -= late if arrived else set()
        return arrived

    def _remove_entries(self, account: Holdings, contents: Sequence[str]) -> bool:
        def shows(content: str) -> bool:
            listed = "".join("".join(account.stores().values()).split())
            return "".join(content.split()) in listed

        arrived = self._arrived(ENTRY, shows)
        return _unless_late(emptying.remove_tagged(account, contents), arrived)

    def _delete_group(self, account: Holdings, name: str) -> bool:
        arrived, gone = self._arrived(GROUP, account.has_group), True
        if account.has_group(name):
            account.call(tools.WORKFLOW, action="group_delete", group=name)
            gone = not account.has_group(name)
        return _unless_late(gone, arrived)

    def _forget_skill(self, account: Holdings, name: str) -> bool:
        session, learning = self._session, Trace(LEARNING, name)

        def ours(skills: list[str]) -> list[str]:
            # The server may have made the name kebab-case.
            return [skill for skill in skills if _kebab(skill) == _kebab(name)]

        def nothing_pending() -> bool:
            ended = learning not in session.traces[account.role] or self._ended(account, name)
            skills = account.skills()
            # A list that is full, or wrong, may not show it.
            unseen = ended and (account.role, _kebab(name)) not in self._forgotten
            hidden = [name] if unseen or len(skills) >= tools.MOST_SKILLS_LISTED else []
            for skill in ours(skills) or hidden:
                account.forget_skill(skill)
            return ended or learning not in session.traces[account.role]

        if not self._within(session.rig.limits.patience, nothing_pending):
            raise Skip("its run has not finished and may still save it")
        return not ours(account.skills())

    def _forget_renamed(self, account: Holdings, asked_for: set[str]) -> bool:
        """A server may add to a name, for one to keep two skills of the same name apart."""

        def renamed() -> list[str]:
            ours = filter(self._session.owned.names, account.skills())
            return [skill for skill in ours if _kebab(skill) not in asked_for]

        found = renamed()
        for skill in found:
            account.forget_skill(skill)
        return not (found and renamed())

    def _ended(self, account: Holdings, name: str) -> bool:
        """Whether every run that could save this skill is known to have ended."""
        rig, runs = self._session.rig, self._runs[account.role, name]
        if not runs or Trace(LEARNING, name) in self._unanswered:
            return rig.ledger.age > LONGEST_RUN_SECONDS
        try:
            asked = [roles.arguments(tools.STATUS, {"execution": run}, rig.facts) for run in runs]
        except Skip:
            return False
        answers = (self._session.call(tools.STATUS, given, account.role) for given in asked)
        return all(functions.state(a.variable()) in ("completed", "failed") for a in answers)

    def obstacle(self, answer: Answer, misses: Sequence[Miss], covers: Sequence[str]) -> str:
        on_purpose = any(name.startswith(("memory.budget", "memory.integrity")) for name in covers)
        if self._session.lease[Role.FIRST].brand_new or not answer.is_error or on_purpose:
            return ""
        if any("Memory at" in miss.expected or "integrity" in miss.expected for miss in misses):
            return ""
        # By the server's own numbers, and allowing for a separator, the write may well not fit.
        full = _FULL.match(answer.text)
        needed = self._written + tools.LONGEST_SEPARATOR
        if full and as_integer(full[1]) + needed > as_integer(full[2]):
            return "the account's memory is too full for it"
        # After a write of ours to that store succeeded, it is the server that damaged it.
        damaged = _DAMAGED.match(answer.text)
        if damaged and damaged[1] not in self._saved_to:
            return "the account's memory was edited outside and needs repair"
        return ""

    def disturbed(self) -> bool:
        return any(watch.disturbed() for watch in self._watches.values())


def _kebab(name: str) -> str:
    return "-".join(re.findall("[a-z0-9]+", name.lower()))


def _unless_late(removed: bool, arrived: bool) -> bool:
    """Keeps the journal open for a write that may still be on its way."""
    if removed and not arrived:
        raise Skip("a write was never answered, and may still take effect")
    return removed

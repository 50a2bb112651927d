"""Looking after a PlungeAI account during one session: watching writes, and undoing them."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from ...engine.effects import Impact, Trace
from ...engine.product import Keeper
from ...engine.session import Session
from ...engine.stops import Skip, Stop, Undecided
from ...language.answers import Answer
from ...language.functions import INTEGER, as_integer
from ...language.matchers import Miss
from ...language.model import Role
from ...wire.exchange import Call, Cause, Rpc
from . import functions, roles, tools
from .effects import ENTRY, GROUP, LEARNING, SKILL
from .emptying import Stores, forget_all_skills
from .watch import Layouts, Watch

LATE_WRITE_SECONDS = 3
"""How long clean-up gives a write whose answer was lost to take effect."""

_CREATED = re.compile(r"\ACreated conversation `([^`]+)`|_\(conversation: `([^`]+)`\)_\s*\Z")
_STARTED = re.compile(r"Started distilling `([^`]+)`")
_FULL = re.compile(rf"Memory at ({INTEGER})/({INTEGER}) chars")
_NOT_DONE = (Cause.UNREACHABLE, Cause.KEY_REFUSED, Cause.RATE_LIMITED, Cause.UNSUPPORTED)


def _arguments(call: Call) -> tuple[Any, dict[str, Any]]:
    params = call.params if isinstance(call, Rpc) and isinstance(call.params, dict) else {}
    arguments = params.get("arguments")
    return params.get("name"), arguments if isinstance(arguments, dict) else {}


class AccountKeeper(Keeper):
    def __init__(self, session: Session, layouts: Layouts) -> None:
        self._session = session
        self._watches = {
            role: Watch(session, role, layouts)
            for role, account in session.lease.items()
            if not account.throwaway
        }
        self._runs: dict[str, list[str]] = defaultdict(list)
        """The async executions that will each save the skill of this name."""
        self._unanswered: list[str] = []
        self._written = 0
        self._saved = False

    def before(self, role: Role, call: Call, impact: Impact) -> None:
        if watch := self._watches.get(role):
            if "memory" in impact.writes:
                watch.before_memory_write()
            elif _deletes_skill(impact):
                watch.before_skill_delete()

    def after(self, role: Role, call: Call, impact: Impact, answer: Answer) -> None:
        tool, arguments = _arguments(call)
        self._written = len(str(arguments.get("content", "")).encode("utf-16-le", "replace")) // 2
        if trouble := answer.exchange.trouble:
            for trace in impact.traces:
                if trouble.cause in (Cause.STALL, Cause.CUT):
                    self._unanswered.append(trace.text)
                elif trace.kind == LEARNING and trouble.cause in _NOT_DONE:
                    self._session.settle(role, trace)
            return
        self._saved |= tool == tools.MEMORY and answer.succeeded and "-probe" not in str(arguments)
        if tool == tools.CHAT and (made := _CREATED.search(answer.text)):
            self._session.owned.ids.add(made[1] or made[2])
        for trace in impact.traces:
            if trace.kind == LEARNING:
                self._note_learning(role, trace, arguments, answer)
        if _deletes_skill(impact) and _is_ok(answer):
            name = str(arguments.get("name"))
            if len(self._runs[name]) <= 1:
                self._session.settle(role, Trace(LEARNING, name))
        if watch := self._watches.get(role):
            if "memory" in impact.writes:
                watch.after_memory_write()
            elif _deletes_skill(impact):
                watch.after_skill_delete()

    def _note_learning(
        self, role: Role, trace: Trace, arguments: dict[str, Any], answer: Answer
    ) -> None:
        if started := _STARTED.search("\n".join(answer.says)):
            self._runs[trace.text].append(started[1])
            self._session.owned.ids.add(started[1])
        elif not self._runs[trace.text] and (arguments.get("mode") == "sync" or not _is_ok(answer)):
            self._session.settle(role, trace)

    def empty(self, role: Role) -> None:
        Stores(self._session, role).empty()
        if tools.LEARN in self._session.rig.facts.tools:
            forget_all_skills(self._session, role)

    def undo(self, role: Role, traces: Sequence[Trace]) -> list[str]:
        if self._unanswered:
            self._session.pause(LATE_WRITE_SECONDS)
        entries = [trace.text for trace in traces if trace.kind == ENTRY]
        chores: list[tuple[str, Any, Any]] = []
        if entries:
            what = f"memory entries that hold {self._session.tag}"
            chores.append((what, Stores(self._session, role).remove_tagged, [entries]))
        for trace in traces:
            if trace.kind in (SKILL, GROUP):
                remove = self._forget_skill if trace.kind == SKILL else self._delete_group
                chores.append((f"the {trace.kind} {trace.text}", remove, [role, trace.text]))
        return [f"{what}: {why}" for what, chore, given in chores if (why := _try(chore, given))]

    def _skills(self, role: Role) -> list[str]:
        answer = self._session.call(tools.LEARN, {"action": "list"}, role)
        return functions.ids(answer.variable())

    def _forget_skill(self, role: Role, name: str) -> bool:
        session, delay = self._session, 0.1
        deadline = session.elapsed + session.rig.limits.patience
        while True:
            finished = self._finished(role, name)
            listed = self._skills(role)
            if name in listed or len(listed) >= 50:
                session.call(tools.LEARN, {"action": "forget", "name": name}, role)
                listed = self._skills(role)
            if finished or Trace(LEARNING, name) not in session.traces[role]:
                return name not in listed
            if session.elapsed >= deadline:
                raise Skip("its run has not finished and may still save it")
            session.pause(delay)
            delay = min(delay * 1.5, 3)

    def _finished(self, role: Role, name: str) -> bool:
        """Whether the status tool says that every run that could save this skill has ended."""
        session, runs = self._session, self._runs[name]
        if not runs or name in self._unanswered:
            return False
        try:
            asked = [
                roles.arguments(tools.STATUS, {"execution": run}, session.rig.facts) for run in runs
            ]
        except Skip:
            return False
        answers = (session.call(tools.STATUS, arguments, role) for arguments in asked)
        return all(functions.state(a.variable()) in ("completed", "failed") for a in answers)

    def _delete_group(self, role: Role, name: str) -> bool:
        def listed() -> bool:
            answer = self._session.call(tools.WORKFLOW, {"action": "groups"}, role)
            return any(name in text for text in answer.says)

        if listed():
            self._session.call(tools.WORKFLOW, {"action": "group_delete", "group": name}, role)
            return not listed()
        return True

    def obstacle(self, answer: Answer, misses: Sequence[Miss], covers: Sequence[str]) -> str:
        on_purpose = any(name.startswith(("memory.budget", "memory.integrity")) for name in covers)
        if self._session.lease[Role.FIRST].brand_new or not answer.is_error or on_purpose:
            return ""
        if any("Memory at" in miss.expected or "integrity" in miss.expected for miss in misses):
            return ""
        # By the server's own numbers, and allowing for a separator, the write may well not fit.
        full = _FULL.match(answer.text)
        if full and as_integer(full[1]) + self._written + 16 > as_integer(full[2]):
            return "the account's memory is too full for it"
        if re.match(r"\w+ store failed the [\w-]+ integrity check", answer.text):
            # After a write of ours that succeeded, it is the server that damaged the store.
            return "" if self._saved else "the account's memory was edited outside and needs repair"
        return ""

    def disturbed(self) -> bool:
        return any(watch.disturbed() for watch in self._watches.values())


def _deletes_skill(impact: Impact) -> bool:
    return "skills" in impact.writes and not impact.model_runs


def _is_ok(answer: Answer) -> bool:
    status = answer.data.get("status") if isinstance(answer.data, dict) else None
    return answer.succeeded if status is None else status == "ok"


def _try(chore: Any, given: list[Any]) -> str:
    """Why a chore could not be done, if so. A second try gets past a call that was cut off."""
    for last in (False, True):
        try:
            return "" if chore(*given) else "the server did not remove it"
        except Stop as stop:
            if last or not isinstance(stop, Undecided):
                return f"{stop}; `plunge-conformance cleanup` tries again"
    return ""

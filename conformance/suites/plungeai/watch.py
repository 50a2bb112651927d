"""Noticing when a write to a person's account changes something that is not ours."""

import re
from collections import Counter
from dataclasses import dataclass, field

from ...engine import tags
from ...engine.session import Session
from ...engine.stops import Harm
from ...language.model import Role
from . import functions, tools

REQUIREMENT = "memory.others-untouched"
_NOT_WORDING = re.compile(r"mem_[\w-]+|[\W\d_]")

Lines = Counter[tuple[str, str]]
"""Lines by store and letters, so that renumbering and changing usage figures are no change."""


@dataclass(slots=True)
class Layouts:
    """By account, the lines of a `read` that come and go with entries, such as "(empty)"."""

    known: dict[str, Lines] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class _View:
    texts: dict[str, str]
    lines: Lines
    other_runs: frozenset[str]


class Watch:
    def __init__(self, session: Session, role: Role, layouts: Layouts) -> None:
        self._session, self._role, self._layouts = session, role, layouts
        self._start: _View | None = None
        self._layout: Lines = Counter()
        self._probing = False
        self._skills: list[str] = []

    def before_memory_write(self) -> None:
        if self._start is not None:
            return
        self._start = self._look()
        account = self._session.lease[self._role].fingerprint + tags.run_of(self._session.tag)
        if account not in self._layouts.known:
            self._learn_layout(self._start)
            # Another run's entries hide what an empty store looks like.
            if self._start.other_runs:
                return
            self._layouts.known[account] = self._layout
        self._layout = self._layouts.known[account]

    def _learn_layout(self, start: _View) -> None:
        """Add and remove an entry: what goes and returns is layout, what stays away is lost."""
        self._probing = True
        try:
            for store in tools.STORES:
                probe = f"{self._session.tag}-probe"
                arguments = {"action": "remember", "target": store}
                if self._session.call(
                    tools.MEMORY, {**arguments, "content": probe}, self._role
                ).succeeded:
                    during = self._look()
                    self._layout |= start.lines - during.lines
                    removal = {**arguments, "operation": "remove", "old_text": probe}
                    self._session.call(tools.MEMORY, removal, self._role)
                    after = self._look()
                    strict = not after.other_runs and self._session.tag not in str(after.texts)
                    self._compare(start, after, Counter() if strict else self._layout)
        finally:
            self._probing = False

    def after_memory_write(self) -> None:
        if self._start is not None and not self._probing:
            self._compare(self._start, self._look(), self._layout)

    def disturbed(self) -> bool:
        """Whether entries of other runs came or went since this session first wrote."""
        if self._start is None:
            return False
        answers = [r.exchange.messages for r in self._session.records if _reads_memory(r.call)]
        seen = self._other_runs(str(answers))
        last = self._other_runs(str(answers[-2:]))
        return not self._start.other_runs == seen == last

    def before_skill_delete(self) -> None:
        self._skills = self._listed_skills()

    def after_skill_delete(self) -> None:
        remaining = self._listed_skills()
        lost = [s for s in self._skills if s not in remaining and not tags.PATTERN.search(s)]
        if lost:
            self._raise("skills", "These skills are gone, and must be learned again:", lost)

    def _listed_skills(self) -> list[str]:
        answer = self._session.call(tools.LEARN, {"action": "list"}, self._role)
        return functions.ids(answer.variable())

    def _look(self) -> _View:
        texts = {}
        for store in tools.STORES:
            arguments = {"action": "remember", "operation": "read", "target": store}
            texts[store] = self._session.call(tools.MEMORY, arguments, self._role).text
        lines = Counter(
            (store, letters)
            for store, text in texts.items()
            for line in text.split("\n")
            if not tags.PATTERN.search(line) and (letters := _NOT_WORDING.sub("", line))
        )
        return _View(texts, lines, self._other_runs(str(texts)))

    def _other_runs(self, text: str) -> frozenset[str]:
        ours = tags.run_of(self._session.tag)
        return frozenset(found[0] for found in tags.PATTERN.finditer(text) if found[1] != ours)

    def _compare(self, start: _View, now: _View, layout: Lines) -> None:
        lost = start.lines - now.lines - layout
        if not lost:
            return
        gone = [
            f"{store}: {line}"
            for store, text in start.texts.items()
            for line in text.split("\n")
            if (store, _NOT_WORDING.sub("", line)) in lost
        ]
        before = ["", "Both stores before the write:", *start.texts.values()]
        advice = "These lines are gone. Add each entry again with action `remember`:"
        self._raise("memory", advice, gone + before)

    def _raise(self, what: str, advice: str, lines: list[str]) -> None:
        rig = self._session.rig
        path = rig.ledger.rescue("\n".join([advice, *lines]))
        rig.guard.halted = f"writing stopped: the server changed {what} that the run did not create"
        raise Harm(
            f"after a write of ours, part of the account's {what} was gone, so writing stopped. "
            f"What was lost, and how to restore it, is in {path}",
            REQUIREMENT if what == "memory" else "learn.forget.only-that-skill",
        )


def _reads_memory(call: object) -> bool:
    params = getattr(call, "params", None)
    return isinstance(params, dict) and params.get("name") == tools.MEMORY

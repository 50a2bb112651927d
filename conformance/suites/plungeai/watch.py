"""Noticing when a write to a person's account changes something that is not ours."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NoReturn

from ...engine import tags
from ...engine.effects import Impact
from ...engine.stops import Harm
from ...language import answers
from . import tools
from .holdings import Holdings

_REQUIREMENTS = {"memory": "memory.others-untouched", "skills": "learn.forget.only-that-skill"}
_NOT_WORDING = re.compile(r"mem_[\w-]+|[\W\d_]")
_GAUGE = re.compile(r"^# Memory \(|\d ?(?:chars|characters|entry|entries)\b")
"""A line that tells how full a store is, perhaps in other words as it fills up."""
_FURTHER_LINES = 8
"""How many lines another run's entry may have below the one with its tag."""

Lines = Counter[tuple[str, str]]
"""Lines by store and wording."""


@dataclass(slots=True)
class Layouts:
    """By account, the lines of a `read` that come and go with entries, such as "(empty)"."""

    known: dict[str, Lines] = field(default_factory=dict)


def _wording(line: str) -> str:
    """Only the letters, so that renumbering is no change."""
    return "" if _GAUGE.search(line) and not tags.PATTERN.search(line) else _letters(line)


def _letters(line: str) -> str:
    return _NOT_WORDING.sub("", line)


def _within(lines: Lines, stores: set[str]) -> Lines:
    return Counter({key: times for key, times in lines.items() if key[0] in stores})


@dataclass(frozen=True, slots=True)
class _View:
    """What `read` showed of each store."""

    texts: dict[str, str]

    def lines(self) -> Lines:
        return Counter(
            (store, wording)
            for store, text in self.texts.items()
            for wording in map(_wording, text.split("\n"))
            if wording
        )

    def has_tags(self, store: str) -> bool:
        return tags.PATTERN.search(self.texts[store]) is not None

    def fuller_than(self, earlier: "_View") -> set[str]:
        return {
            store
            for store, text in self.texts.items()
            if self.has_tags(store) or len(_letters(text)) >= len(_letters(earlier.texts[store]))
        }

    def lost(self, now: "_View", layout: Lines) -> Iterator[str]:
        """The lines that are gone, but for the few below a tagged one that went with it."""
        gone = self.lines() - now.lines() - layout
        for store, text in self.texts.items():
            excused = 0
            for line in filter(_wording, text.split("\n")):
                if (store, _wording(line)) not in gone:
                    excused = 0
                elif tags.PATTERN.search(line):
                    excused = _FURTHER_LINES
                elif excused:
                    excused -= 1
                else:
                    yield f"{store}: {line}"


class Watch:
    def __init__(self, account: Holdings, layouts: Layouts) -> None:
        self._account, self._session, self._layouts = account, account.session, layouts
        self._start: _View | None = None
        self._layout: Lines = Counter()
        self._probing = False
        self._skills: list[str] = []

    def before(self, impact: Impact) -> None:
        if "memory" in impact.writes and self._start is None:
            self._begin()
        elif deletes_skill(impact):
            self._skills = self._account.skills()

    def after(self, impact: Impact) -> None:
        if "memory" in impact.writes and self._start is not None and not self._probing:
            now = self._look()
            # Where one line holds all entries it passes for layout, and must be back in the end.
            self._compare(self._start, now, _within(self._layout, now.fuller_than(self._start)))
        elif deletes_skill(impact):
            self._compare_skills()

    def disturbed(self) -> bool:
        """Whether things of other runs came or went between two equal reads of this session."""
        session, seen = self._session, defaultdict[str, set[tuple[str, ...]]](set)
        for record in session.records:
            ours = record.exchange.account == self._name
            if ours and session.impact(record.call).reads:
                answer = answers.read(record.call, record.exchange)
                if answer.succeeded:
                    seen[repr(record.call)].add(tuple(self._of_other_runs("\n".join(answer.says))))
        return any(len(variants) > 1 for variants in seen.values())

    def _of_other_runs(self, text: str) -> Iterator[str]:
        for line in text.split("\n"):
            tag = tags.PATTERN.search(line)
            if tag and not self._session.tag.startswith(tag[1]):
                yield _letters(line)

    @property
    def _name(self) -> str:
        return self._session.lease[self._account.role].name

    def _look(self) -> _View:
        return _View(self._account.stores())

    def _begin(self) -> None:
        self._start = start = self._look()
        key = f"{tags.run_of(self._session.tag)} {self._name}"
        if key in self._layouts.known:
            self._layout = self._layouts.known[key]
            return
        self._probing = True
        try:
            for store in tools.STORES:
                self._probe(start, store)
        finally:
            self._probing = False
        # Tagged entries hide what an empty store looks like, so the next session asks again.
        if not any(map(start.has_tags, tools.STORES)):
            self._layouts.known[key] = self._layout

    def _probe(self, start: _View, store: str) -> None:
        """Add and remove an entry: what goes and returns is layout, what stays away is lost."""
        tag = self._session.tag
        saved = self._account.add(store, tag).succeeded
        after = during = self._look()
        self._layout |= start.lines() - during.lines()
        if saved:
            self._account.remove(store, tag)
            after = self._look()
        # A tagged entry that has come since the start, perhaps another run's, hides layout too.
        filled = {name for name in tools.STORES if after.has_tags(name) > start.has_tags(name)}
        self._layout |= _within(start.lines() - after.lines(), filled - {store})
        self._compare(start, after, _within(self._layout, filled))

    def _compare(self, start: _View, now: _View, layout: Lines) -> None:
        if lost := list(start.lost(now, layout)):
            before = ["", "Both stores before the write:", *start.texts.values()]
            advice = "These lines are gone. Add each entry again with action `remember`:"
            self._raise("memory", [advice, *lost, *before])

    def _compare_skills(self) -> None:
        before, now = self._skills, self._account.skills()
        lost = [name for name in before if name not in now and not tags.PATTERN.search(name)]
        # A skill that any run learns meanwhile pushes another off a full list.
        learned = sum(name not in before for name in now if tags.PATTERN.search(name))
        if len(lost) > (learned if len(now) >= tools.MOST_SKILLS_LISTED else 0):
            self._raise("skills", ["These skills are gone, and must be learned again:", *lost])

    def _raise(self, what: str, lines: list[str]) -> NoReturn:
        rig = self._session.rig
        rig.guard.halted = f"writing stopped: the server changed {what} that the run did not create"
        path = rig.ledger.rescue("\n".join(lines))
        self._session.harm = Harm(
            f"after a write of ours, part of the account's {what} was gone, so writing stopped. "
            f"What was lost, and how to restore it, is in {path}",
            _REQUIREMENTS[what],
        )
        raise self._session.harm


def deletes_skill(impact: Impact) -> bool:
    return "skills" in impact.writes and not impact.model_runs

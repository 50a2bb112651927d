"""What a call may do to an account."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

from ..language.expressions import Unknown


class Effect(StrEnum):
    WRITE = "write"
    PERMANENT = "permanent"
    CREDITS = "credits"
    DESTRUCTIVE = "destructive"


_ESCAPES_TAG = re.compile(r"[|\x00]|(?:^|/)\.\.(?:/|$)")
_OPEN_BRACKET = re.compile(r"[(\[][^()\[\]]*$")
ALLOWABLE = (Effect.WRITE, Effect.PERMANENT, Effect.CREDITS)


@dataclass(frozen=True, slots=True)
class Trace:
    """Something that clean-up must undo. Only the product knows what the kinds mean."""

    kind: str
    text: str


@dataclass(frozen=True, slots=True)
class Impact:
    """The most that some calls can do.

    `unknown` names tools whose effects nobody has stated. `reads` and `writes` name parts of the
    account that tags do not keep apart. `lasting` names each thing that will stay for good.
    A `private` call can return a person's own text.
    """

    effects: frozenset[Effect] = frozenset()
    unknown: frozenset[str] = frozenset()
    reads: frozenset[str] = frozenset()
    writes: frozenset[str] = frozenset()
    model_runs: int = 0
    traces: tuple[Trace, ...] = ()
    lasting: tuple[str, ...] = ()
    private: bool = False

    @property
    def harmless(self) -> bool:
        return not self.effects and not self.unknown


HARMLESS = Impact()


def combined(impacts: Iterable[Impact]) -> Impact:
    parts = [impact for impact in impacts if impact is not HARMLESS]
    return Impact(
        frozenset().union(*(part.effects for part in parts)),
        frozenset().union(*(part.unknown for part in parts)),
        frozenset().union(*(part.reads for part in parts)),
        frozenset().union(*(part.writes for part in parts)),
        sum(part.model_runs for part in parts),
        tuple(trace for part in parts for trace in part.traces),
        tuple(thing for part in parts for thing in part.lasting),
        any(part.private for part in parts),
    )


@dataclass(frozen=True, slots=True)
class Owned:
    """How a scenario knows its own things: by its tag, or by an id that it was given."""

    tag: str
    ids: set[str] = field(default_factory=set)

    def marks(self, value: Any) -> bool:
        return isinstance(value, str) and self.tag in value

    def selects(self, value: Any) -> bool:
        """Whether a search for `value` finds only tagged things, even as a pattern or a path."""
        if not self.marks(value) or _ESCAPES_TAG.search(value):
            return False
        # Inside brackets the tag could be optional, as in (tag)?, or a set of letters.
        return not _OPEN_BRACKET.search(value.partition(self.tag)[0])

    def names(self, value: Any) -> bool:
        """Whether a name stays ours if it is cut short, split at commas or put into a URL."""
        plain = rf"[\w -]{{0,24}}{self.tag}[^,/\\%]*"
        return self.selects(value) and re.fullmatch(plain, value) is not None

    def made(self, value: Any) -> bool:
        """While planning, a captured id gets the benefit of the doubt; its real value does not."""
        known = isinstance(value, str) and value in self.ids
        return known or isinstance(value, Unknown) or self.names(value)

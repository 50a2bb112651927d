"""What a rule is given, and what it gives back."""

from __future__ import annotations

import hashlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ..behaviour import Behaviour
    from ..clock import Clock
    from ..store import Store


class Status(StrEnum):
    OK = "ok"
    NEEDS_INPUT = "needs_input"
    UNAVAILABLE = "unavailable"
    ERROR = "error"


@dataclass(frozen=True, slots=True)
class Answer:
    """A tool's answer. `status` and `data` show only in a tool that has an envelope."""

    text: str
    error: bool = False
    status: Status = Status.OK
    data: Mapping[str, Any] = field(default_factory=dict)
    progress: tuple[str, ...] = ()
    credits: int = 0


def refuse(text: str, status: Status = Status.ERROR) -> Answer:
    return Answer(text, error=True, status=status)


@dataclass(frozen=True, slots=True)
class Call:
    """One account's use of the mock, inside one transaction."""

    parts: Behaviour
    store: Store
    clock: Clock
    seed: str
    account: int
    args: Mapping[str, Any]

    def text(self, name: str) -> str:
        """A string argument. A missing one is empty."""
        return str(self.args.get(name, ""))

    def digest(self, *subject: object) -> str:
        """32 hex digits that depend only on the seed and the subject."""
        return hashlib.blake2b(repr((self.seed, subject)).encode(), digest_size=16).hexdigest()

    def new_id(self, kind: str) -> str:
        return self.parts.text.identifier(kind, self.digest(self.store.serial()))


Action = Callable[[Call], Answer]

"""What pytest-xdist's workers and its controller tell each other, on a channel of our own."""

import json
from typing import Any, Protocol

import msgspec

from ..engine.effects import Impact
from ..engine.guard import Permissions
from ..engine.scheduler import Holds
from ..results import Report, Requirement, Result


class Channel(Protocol):
    """The part of execnet's channel that is used here."""

    def send(self, item: str) -> None: ...

    def setcallback(self, callback: Any, endmarker: None) -> None: ...


class Message(msgspec.Struct, frozen=True, tag=True):
    pass


class Hello(Message, frozen=True):
    """Asks for a `Reply` with the worker's number."""

    permissions: Permissions


class Outline(Message, frozen=True):
    """The report as it would be if no scenario ran, and what it takes to tally it anew."""

    report: Report
    requirements: dict[str, Requirement]
    own: frozenset[str]


class Turn(Message, frozen=True):
    """Asks for a `Reply` once the scenario may start."""

    scenario: str
    holds: Holds


class Admit(Message, frozen=True):
    """Asks for a `Reply` from the guard."""

    impact: Impact
    throwaway: bool


class Halt(Message, frozen=True):
    reason: str


class Done(Message, frozen=True):
    """Ends the turn. `exchanges` are lines of exchanges.jsonl."""

    result: Result
    exchanges: str


class Goodbye(Message, frozen=True):
    """`report` has no results but those of connecting, and only this worker's problems."""

    report: Report
    exchanges: str


class Reply(Message, frozen=True):
    number: int = 0
    refusal: str = ""
    remedy: str = ""


class Interrupt(Message, frozen=True):
    """With `abandon`, clean-up ends too."""

    abandon: bool = False


_Known = Hello | Outline | Turn | Admit | Halt | Done | Goodbye | Reply | Interrupt


def send(channel: Channel, message: Message) -> bool:
    """Whether the other end is still there."""
    try:
        # In ASCII JSON, since neither execnet nor msgspec takes lone surrogates.
        channel.send(json.dumps(msgspec.to_builtins(message)))
    except OSError:
        return False
    return True


def read(text: str) -> Message:
    message: Message = msgspec.convert(json.loads(text), _Known)
    return message

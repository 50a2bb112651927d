"""A scenario, ready to run. Values marked as fillable go through `templates.fill`."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from .expressions import Expression
from .matchers import Test


class AccountKind(StrEnum):
    """The account that a scenario runs on."""

    ANY = "any"
    EXISTING = "existing"  # the given key's, for its data
    EMPTY = "empty"  # a throwaway one, emptied first unless it is new
    NEW = "new"


class Role(StrEnum):
    """Who sends a request."""

    FIRST = "first"
    SECOND = "second"
    NOBODY = "nobody"
    STRANGER = "stranger"  # a key that no server issued


@dataclass(frozen=True, slots=True)
class Check:
    name: str
    line: int
    test: Test
    covers: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Request:
    """`kind` is call, rpc or http, and `fields` are the step's fillable keys that shape it.

    `role` is fillable too.
    """

    kind: str
    fields: dict[str, Any]
    role: Any
    save: str | None
    judges_status: bool
    watches_progress: bool


@dataclass(frozen=True, slots=True)
class Let:
    values: dict[str, Any]


@dataclass(frozen=True, slots=True)
class Observe:
    choices: dict[str, Any]


@dataclass(frozen=True, slots=True)
class Pause:
    seconds: Any


@dataclass(frozen=True, slots=True)
class Group:
    steps: tuple["Step", ...]


Action = Request | Let | Observe | Pause | Group | None


@dataclass(frozen=True, slots=True)
class Loop:
    variable: str
    items: Any
    until: Expression | None
    together: bool = False


@dataclass(frozen=True, slots=True)
class Step:
    """`inputs` are the variables that its action uses, `reads` those that its checks use."""

    name: str
    file: str
    line: int
    action: Action
    covers: tuple[str, ...] = ()
    given: tuple[Check, ...] = ()
    expect: tuple[Check, ...] = ()
    otherwise: str = ""
    when: Expression | None = None
    loop: Loop | None = None
    within: Any = None
    optional: bool = False
    inputs: tuple[str, ...] = ()
    reads: tuple[str, ...] = ()
    binds: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Scenario:
    """One case of a scenario document. `phrases` is all the text that its author wrote."""

    id: str
    title: str
    file: str
    line: int
    covers: tuple[str, ...]
    account: AccountKind
    needs: tuple[str, ...]
    holds: tuple[str, ...]
    case: dict[str, Any]
    steps: tuple[Step, ...]
    cleanup: tuple[Step, ...]
    phrases: tuple[str, ...]
    resend: bool = False

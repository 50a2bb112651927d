"""What a suite tells the engine about its product. The defaults suit any MCP server."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from ..language.answers import Answer
from ..language.compiler import Dialect
from ..language.functions import FUNCTIONS
from ..language.matchers import Miss
from ..language.model import Role
from ..wire.exchange import Call, Http, Rpc
from .effects import Impact, Owned, Trace
from .stops import Skip

if TYPE_CHECKING:
    from .session import Session

Tools = Mapping[str, dict[str, Any]]


@dataclass(frozen=True, slots=True)
class Facts:
    """What is known of a target before any scenario runs.

    `features` maps each feature to None if the target has it, or else to the skip that says why
    not. `parameters` and `settings` come from the user. `controls` are harmless calls that work.
    With `sessions_optional` the target opens sessions but also answers outside them.
    """

    revision: str | None = None
    tools: Tools = field(default_factory=dict)
    features: Mapping[str, Skip | None] = field(default_factory=dict)
    parameters: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    settings: Mapping[str, Any] = field(default_factory=dict)
    controls: tuple[Rpc, ...] = ()
    sessions_optional: bool = False

    @property
    def present(self) -> list[str]:
        return [name for name, missing in self.features.items() if missing is None]


class Keeper:
    """Looks after the accounts of one session: watches its writes, and undoes them."""

    def before(self, role: Role, call: Call, impact: Impact) -> None:
        """A call with effects is about to be sent."""

    def after(self, role: Role, call: Call, impact: Impact, answer: Answer) -> None:
        """It was sent. Raises `Harm` if it changed what is not ours."""

    def empty(self, role: Role) -> None:
        """Empty a throwaway account as far as calls can. Raises `Skip` if that fails."""

    def undo(self, role: Role, traces: Sequence[Trace]) -> list[str]:
        """Remove what the traces stand for, and describe whatever remains."""
        return []

    def strays(self, role: Role) -> dict[str, Trace]:
        """What the account still shows of this whole run, by tag."""
        return {}

    def obstacle(self, answer: Answer, misses: Sequence[Miss], covers: Sequence[str]) -> str:
        """Why the account's state, and not the server, explains these misses; or nothing."""
        return ""

    def disturbed(self) -> bool:
        """Whether another run was seen to change the account during this session."""
        return False


class Product:
    dialect = Dialect(FUNCTIONS, lambda answer: False)
    features: tuple[str, ...] = ()
    phrases: tuple[str, ...] = ()
    """Wording of the product's own answers, which masking leaves readable."""
    structure = re.compile(r"(?!)")
    """The same for parts of answers that hold numbers."""

    def impact(self, tool: str, arguments: Any, owned: Owned, facts: Facts) -> Impact | None:
        """What a tool call may do, or None for a tool that the product does not know."""
        return None

    def http_impact(self, call: Http, body: Any, owned: Owned) -> Impact | None:
        """The same for a request to the REST or control routes."""
        return None

    def survey(self, session: "Session", facts: Facts) -> Mapping[str, Skip | None]:
        """Which of `features` the target has."""
        return {}

    def controls(self, listed: Tools) -> list[Rpc]:
        """Harmless calls that succeed on any account while the server is well."""
        return []

    def is_in_use(self, session: "Session") -> bool:
        """Whether the session's account plainly holds things that a brand-new one would not."""
        return False

    def arguments(self, tool: str, given: Mapping[str, Any], facts: Facts) -> dict[str, Any]:
        """A step's `roles` under this target's parameter names. Raises `Skip` if one is unknown."""
        names = facts.parameters.get(tool, {})
        for role in given.keys() - names.keys():
            raise Skip(f"which parameter of {tool} is its {role}?", f"--param {tool}.{role}=NAME")
        return {names[role]: value for role, value in given.items()}

    def keeper(self, session: "Session") -> Keeper:
        return Keeper()

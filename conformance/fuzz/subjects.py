"""What the fuzzer knows of a tool. The defaults suit any MCP server, and a suite refines them."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import TYPE_CHECKING, Any

from ..engine.classify import reads_only
from ..engine.effects import HARMLESS, Impact
from ..engine.product import Facts
from ..engine.survey import needs_nothing
from ..language.functions import as_text
from . import edges, samples
from .screening import Schema, screened
from .validity import Reader, at, place

if TYPE_CHECKING:
    from .stateful import Machine

Arguments = dict[str, Any]
Step = dict[str, Any]
"""A scenario's step as its file spells it."""

MOST_CONTEXTS = 40
_MOST_WITNESSES = 3
NEVER = re.compile("(?!)")


@dataclass(frozen=True, slots=True, eq=False)
class Context:
    """One thing that a tool does, such as an action, with arguments that ask for it.

    The first of `fillers` that works is used. `stage` prepares the account, with the impact
    `staging`, and may capture `found`. With `once`, a call that succeeds uses up the tag. An
    `optional` one needs data that an account may not have, and only repeats another context.
    """

    name: str
    fillers: tuple[Arguments, ...]
    stage: tuple[Step, ...] = ()
    staging: Impact = HARMLESS
    once: bool = False
    optional: bool = False


@dataclass(frozen=True, slots=True)
class Witness:
    """A harmless call, and an expression for what a refused call must not change in its answer.

    `{0}` in the expression stands for the answer.
    """

    tool: str
    arguments: Arguments
    view: str = "{0}.text"


class Subject:
    strict = False
    """Whether documents, and not only a schema, say that other types and spellings are refused."""
    pairs = 1200
    """How many pairs of boundaries its contexts share."""
    past_validation = NEVER
    """Refusals that can only come after the arguments were taken as valid."""
    documented = NEVER
    """Every refusal that valid arguments may get."""

    def __init__(self, name: str, schema: Any, witnesses: Sequence[Witness] = ()) -> None:
        self.name, self.witnesses = name, witnesses
        self.schema: Schema = screened(schema)
        self.reader = Reader(self.schema, strict=self.strict)

    def contexts(self) -> list[Context]:
        """One for each variant of the arguments and each listed value, nested ones included."""
        found: dict[str, Context] = {}
        for number, part in enumerate(samples.variants(self.schema), 1):
            full, least = samples.sample(part), samples.sample(part, full=False)
            if not isinstance(full, dict) or not isinstance(least, dict):
                continue
            choices = (e for e in edges.of_arguments(part, full) if e.label == edges.MEMBER)
            named = [
                (f"{place(e.path)}={as_text(at(e.value, e.path))}", e) for e in islice(choices, 200)
            ]
            for name, edge in named:
                chosen = least | {str(edge.path[0]): edge.value[edge.path[0]]}
                fillers = (edge.value, chosen) if chosen != edge.value else (chosen,)
                found.setdefault(json.dumps(edge.value, sort_keys=True), Context(name, fillers))
            plain = Context(f"variant {number}", (full, least) if full != least else (full,))
            found.setdefault(json.dumps(full, sort_keys=True), plain)
        return list(found.values()) or [Context("no arguments", ({},))]

    def owed(self, arguments: Arguments) -> bool:
        """Whether documents promise these valid arguments success or a `documented` refusal."""
        return False

    def reset(self, arguments: Arguments) -> list[Arguments]:
        """Calls to this tool that undo one, so that the next case finds the same state."""
        return []

    def covers(self, parameter: str, *, valid: bool) -> tuple[str, ...]:
        """The product's own requirements about such input."""
        return ()


class Playbook:
    def subject(self, tool: Mapping[str, Any], facts: Facts) -> Subject:
        plain = (Witness(name, {}) for name, other in facts.tools.items() if needs_nothing(other))
        watched = [] if reads_only(dict(tool)) else list(islice(plain, _MOST_WITNESSES))
        return Subject(tool["name"], tool.get("inputSchema", {}), watched)

    def machines(self, facts: Facts) -> Sequence["Machine"]:
        return ()

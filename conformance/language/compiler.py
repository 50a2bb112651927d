"""Turning a file's values into templates, while keeping track of the names in scope."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

from ..errors import UsageError
from .answers import Answer
from .documents import at
from .expressions import Expression, ExpressionError
from .formats import suggestion
from .functions import Functions
from .templates import Capture, Template, split

BUILT_IN = frozenset(
    {"tag", "tools", "revision", "features", "settings", "account", "patience", "harmless"}
)


@dataclass(frozen=True, slots=True)
class Dialect:
    """What a product adds to the language: functions, and its own way of refusing arguments."""

    functions: Functions
    refuses: Callable[[Answer], bool]


@dataclass(frozen=True, slots=True)
class Place:
    """A member of a mapping or list in a file."""

    file: str
    parent: Any
    key: Any

    @property
    def value(self) -> Any:
        return self.parent[self.key]

    @property
    def line(self) -> int:
        return int(self.parent.lines[self.key])

    @property
    def text(self) -> str:
        """The value as it was typed, so that `text: 1.50` expects those four characters."""
        return str(self.parent.spellings.get(self.key, self.value))

    def __getitem__(self, key: Any) -> "Place":
        return Place(self.file, self.value, key)

    def members(self) -> Iterator["Place"]:
        keys = self.value if isinstance(self.value, dict) else range(len(self.value))
        return (self[key] for key in keys)

    def one_or_many(self) -> list["Place"]:
        return list(self.members()) if isinstance(self.value, list) else [self]

    def error(self, message: str) -> UsageError:
        return at(self.file, self.line, message)


@dataclass(slots=True)
class Compiler:
    """One scenario's names and wording, as far as it has been read.

    `reads` and `binds` collect the variables that were used and set since they were last taken.
    `phrases` is all the text that the scenario's author wrote, which is never private.
    """

    dialect: Dialect
    defined: set[str] = field(default_factory=lambda: set(BUILT_IN))
    phrases: set[str] = field(default_factory=set)
    reads: set[str] = field(default_factory=set)
    binds: set[str] = field(default_factory=set)

    def define(self, name: str, place: Place) -> None:
        if name in BUILT_IN:
            raise place.error(f"`{name}` is a built-in variable; choose another name")
        self.defined.add(name)
        self.binds.add(name)

    def take_reads(self) -> tuple[str, ...]:
        taken, self.reads = self.reads, set()
        return tuple(taken)

    def take_binds(self) -> tuple[str, ...]:
        taken, self.binds = self.binds, set()
        return tuple(taken)

    def template(self, text: str, place: Place, *, captures: bool = False) -> Template:
        try:
            parts = split(text, self.dialect.functions, captures=captures)
        except ExpressionError as error:
            raise place.error(str(error)) from None
        for part in parts:
            if isinstance(part, Expression):
                self._note(part, place)
            elif isinstance(part, str):
                self.phrases.add(part)
        for part in parts:
            if isinstance(part, Capture) and part.name != "_":
                self.define(part.name, place)
        return Template(parts)

    def pattern(self, place: Place) -> Template:
        return self.template(place.text, place, captures=True)

    def condition(self, place: Place) -> Expression:
        parts = self.template(place.text.strip(), place).parts
        if len(parts) != 1 or not isinstance(parts[0], Expression):
            raise place.error('a condition is one "${...}" with nothing around it')
        return parts[0]

    def value(self, place: Place, *, captures: bool = False) -> Any:
        """A JSON value in which text that needs filling in has become a template."""
        if isinstance(place.value, dict):
            return {
                self._text(member.key, member, False): self.value(member, captures=captures)
                for member in place.members()
            }
        if isinstance(place.value, list):
            return [self.value(member, captures=captures) for member in place.members()]
        if isinstance(place.value, str):
            return self._text(place.value, place, captures)
        return place.value

    def _text(self, text: str, place: Place, captures: bool) -> str | Template:
        if "${" in text or (captures and "<" in text):
            return self.template(text, place, captures=captures)
        self.phrases.add(text)
        return text

    def _note(self, expression: Expression, place: Place) -> None:
        syntax, functions = expression.syntax, self.dialect.functions
        for name in sorted(syntax.names - self.defined):
            raise place.error(f"no earlier step sets `{name}`{suggestion(name, self.defined)}")
        for name in sorted(syntax.calls - functions.keys()):
            raise place.error(f"unknown function `{name}`{suggestion(name, functions)}")
        self.reads |= syntax.names
        self.phrases |= syntax.quoted

"""Reading YAML 1.2 into JSON values that remember their lines.

PyYAML resolves scalars by YAML 1.1 (`no` is false, `1:30` is 90), keeps the last of two equal keys
and recurses without limit, so values are built here from its event stream.
"""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from ..errors import UsageError, file_errors

MAX_BYTES = 32 * 2**20
MAX_DEPTH = 64
MAX_ALIASED = 16 * 2**20
"""What a file's aliases may expand to, counting a character as 1 and a value as 16."""

_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_WORDS = {
    **dict.fromkeys(("", "~", "null", "Null", "NULL")),
    **dict.fromkeys(("true", "True", "TRUE"), True),
    **dict.fromkeys(("false", "False", "FALSE"), False),
}
_NUMBER = re.compile(
    r"(?P<decimal>[-+]?[0-9]{1,300})|(?P<prefixed>0x[0-9a-fA-F]{1,200}|0o[0-7]{1,200})"
    r"|[-+]?(\.[0-9]+|[0-9]{1,200}(\.[0-9]*)?)([eE][-+]?[0-9]{1,2})?"
)
_SLIPS = {
    rb"(?m)^ *\t": "indent with spaces, not tabs",
    rb"(?m)(^ *|[:-])\xc2\xa0": "replace the no-break space here or on the line above",
    rb"(?m)^```": "remove the Markdown fence",
}


class Located:
    """Where a container and its members stand in their file, and how scalars were spelled."""

    line: int
    lines: dict[Any, int]
    spellings: dict[Any, str]


class Mapping(Located, dict[str, Any]):
    pass


class Sequence(Located, list[Any]):
    pass


@dataclass(frozen=True, slots=True)
class Document:
    file: str
    line: int
    value: Any


def at(file: str, line: int, message: str) -> UsageError:
    return UsageError(f"{file}:{line}: {message}")


def read(path: Path) -> list[Document]:
    """The file's documents, without the empty ones."""
    with file_errors(str(path)), path.open("rb") as stream:
        data = stream.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise UsageError(f"{path}: larger than {MAX_BYTES // 2**20} MiB; split it")
    try:
        return _Builder(str(path), data).documents()
    except yaml.MarkedYAMLError as error:
        raise _explained(str(path), error, data) from None
    except yaml.YAMLError as error:
        reason = getattr(error, "reason", error)
        raise UsageError(f"{path}: not UTF-8 text ({reason}); save it as UTF-8") from None


def read_one(path: Path) -> Document:
    documents = read(path)
    if len(documents) != 1:
        raise UsageError(f"{path}: expected one YAML document, found {len(documents)}")
    return documents[0]


def _explained(file: str, error: yaml.MarkedYAMLError, data: bytes) -> UsageError:
    mark = error.problem_mark or error.context_mark
    line = mark.line + 1 if mark else 1
    # The parser often stumbles one line after the cause.
    near = b"\n".join(data.split(b"\n", line)[max(0, line - 2) : line])
    problem = " ".join(filter(None, (error.problem, error.context)))
    if slip := next((said for sign, said in _SLIPS.items() if re.search(sign, near)), None):
        problem += f"; {slip}"
    elif "flow" in problem or "mapping values" in problem or "any token" in problem:
        problem += "; quote text that holds ${...}, ': ', ` or brackets"
    return at(file, line, f"not valid YAML: {problem}")


def _scalar(text: str) -> Any:
    if text in _WORDS:
        return _WORDS[text]
    number = _NUMBER.fullmatch(text)
    if number is None:
        return text
    return int(text) if number["decimal"] else int(text, 0) if number["prefixed"] else float(text)


class _Builder:
    def __init__(self, file: str, data: bytes) -> None:
        self._file = file
        self._next = _LOADER(data).get_event
        self._anchors: dict[str, tuple[Any, int, int]] = {}
        self._weight = 0
        self._aliased = 0
        self._deepest = 0

    def documents(self) -> list[Document]:
        found = []
        while event := self._next():
            if isinstance(event, yaml.DocumentStartEvent):
                event = self._next()
                value = self._value(event, 0)
                if value is not None:
                    found.append(Document(self._file, event.start_mark.line + 1, value))
        return found

    def _refuse(self, event: Any, message: str) -> UsageError:
        return at(self._file, event.start_mark.line + 1, message)

    def _value(self, event: Any, depth: int) -> Any:
        if type(event) is yaml.AliasEvent:
            return self._alias(event, depth)
        if event.tag not in (None, "!", "tag:yaml.org,2002:str"):
            raise self._refuse(event, f"the tag {event.tag} is not supported; quote the text")
        weight, deepest = self._weight, self._deepest
        self._weight += 16
        self._deepest = 0
        self._reach(event, depth)
        if type(event) is yaml.ScalarEvent:
            self._weight += len(event.value)
            value = event.value if event.style or event.tag else _scalar(event.value)
        else:
            value = self._container(event, depth + 1)
        if event.anchor:
            self._anchors[event.anchor] = (value, self._weight - weight, self._deepest - depth)
        self._deepest = max(deepest, self._deepest)
        return value

    def _reach(self, event: Any, depth: int) -> None:
        if depth > MAX_DEPTH:
            raise self._refuse(event, f"nested deeper than {MAX_DEPTH} levels")
        self._deepest = max(self._deepest, depth)

    def _alias(self, event: Any, depth: int) -> Any:
        if event.anchor not in self._anchors:
            raise self._refuse(event, f"no anchor &{event.anchor} ends before this alias")
        value, weight, height = self._anchors[event.anchor]
        self._weight += weight
        self._aliased += weight
        if self._aliased > MAX_ALIASED:
            raise self._refuse(event, f"aliases expand to more than {MAX_ALIASED // 2**20} MiB")
        self._reach(event, depth + height)
        return value

    def _container(self, start: Any, depth: int) -> Mapping | Sequence:
        made = Mapping() if type(start) is yaml.MappingStartEvent else Sequence()
        made.line, made.lines, made.spellings = start.start_mark.line + 1, {}, {}
        merged: list[Any] = []
        while not isinstance(first := self._next(), yaml.CollectionEndEvent):
            key: Any
            if isinstance(made, Sequence):
                key, event = len(made), first
                made.append(value := self._value(event, depth))
            else:
                key, event = self._key(first, made), self._next()
                value = self._value(event, depth)
                if key == "<<" and not first.style:
                    merged += value if isinstance(value, list) else [value]
                    continue
                made[key] = value
            made.lines[key] = first.start_mark.line + 1
            if type(event) is yaml.ScalarEvent and not isinstance(value, str):
                made.spellings[key] = event.value
        for other in merged:
            if not isinstance(other, Mapping) or not isinstance(made, Mapping):
                raise self._refuse(start, "`<<` takes a mapping or a list of mappings")
            for key in [key for key in other if key not in made]:
                made[key], made.lines[key] = other[key], other.lines[key]
                if key in other.spellings:
                    made.spellings[key] = other.spellings[key]
        return made

    def _key(self, event: Any, mapping: Mapping) -> str:
        if type(event) is not yaml.ScalarEvent:
            raise self._refuse(event, "a key must be text; quote text that starts with { or [")
        if event.value in mapping:
            raise self._refuse(
                event,
                f"`{event.value}` is already given on line {mapping.lines[event.value]}; "
                "give it once, with a list if it takes several values",
            )
        return str(event.value)

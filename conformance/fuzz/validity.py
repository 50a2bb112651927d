"""Whether a server must accept some arguments, must refuse them, or may do either.

JSON Schema has two answers, but honest servers blur the line: they drop unknown members, take null
for an optional one, read "5" as 5, trim text, count UTF-16 units, or check a `format`. A value is
valid or invalid here only if jsonschema says so and none of that could make a difference.
"""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from ..language.functions import utf16_length
from ..wire.jsonrpc import LONE_SURROGATE
from ..wire.schemas import Validator, validator
from .screening import EXACT, UNJUDGED, Schema

Path = tuple[str | int, ...]

INT32 = 2**31 - 1
_NUMERIC = re.compile(r"\s*([-+]?[\d_.]+(e[-+]?\d+)?|[-+]?(inf\w*|nan)|0[xob]\w+)?\s*", re.I)
_TRUTHS = {"", "0", "1", "t", "f", "y", "n", "on", "off", "yes", "no", "true", "false"}
_UNMODELLED = ("patternProperties", "propertyNames", "unevaluatedProperties", "unevaluatedItems")
_CONDITIONS = ("not", "if", "then", "else", "contains", "dependentSchemas")


class Validity(StrEnum):
    VALID = "valid"
    INVALID = "invalid"
    OPEN = "open"


@dataclass(frozen=True, slots=True)
class Reading:
    """`breaches` name the rules that invalid arguments break, as in `limit: maximum`."""

    validity: Validity
    breaches: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class _Note:
    """A rule that is broken on every reading if `sure`, and otherwise on some."""

    path: Path
    keyword: str
    sure: bool = False


def place(path: Path) -> str:
    parts = (f"[{step}]" if isinstance(step, int) else f".{step}" for step in path)
    return "".join(parts).removeprefix(".")


def at(value: Any, path: Path) -> Any:
    for step in path:
        value = value[min(step, len(value) - 1) if isinstance(step, int) else step]
    return value


def kind_of(value: Any) -> str:
    if isinstance(value, float):
        return "integer" if value.is_integer() else "number"
    kinds = {bool: "boolean", int: "integer", str: "string", list: "array", dict: "object"}
    return kinds.get(type(value), "null")


def kinds(schema: Schema) -> list[str]:
    declared = schema.get("type", [])
    return [declared] if isinstance(declared, str) else list(declared)


def matches(pattern: str, text: str) -> bool:
    return not validator({"pattern": pattern}).errors(text)


class Reader:
    """For a screened schema. A `strict` one takes no number for text, and no other letter case."""

    def __init__(self, schema: Schema, *, strict: bool = False) -> None:
        self._schema, self._strict = schema, strict
        self._validator: Validator = validator(schema)

    def read(self, value: Any) -> Reading:
        errors = self._validator.verdict(value)
        if errors is None:
            return Reading(Validity.OPEN)
        notes = list(self._notes(self._schema, value, ()))
        if not notes:
            # An error with no note comes from a keyword that only jsonschema knows, such as `if`.
            return Reading(Validity.INVALID if errors else Validity.VALID, tuple(errors))
        sure = [f"{place(n.path) or 'arguments'}: {n.keyword}" for n in notes if n.sure and errors]
        return Reading(Validity.INVALID if sure else Validity.OPEN, tuple(dict.fromkeys(sure)))

    def _notes(self, schema: Any, value: Any, path: Path) -> Iterator[_Note]:
        if not isinstance(schema, dict):
            return
        if UNJUDGED in schema or any(keyword in schema for keyword in _UNMODELLED):
            yield _Note(path, "unjudged")
        if any(UNJUDGED in json.dumps(schema[key]) for key in _CONDITIONS if key in schema):
            yield _Note(path, "unjudged")
        kind, allowed = kind_of(value), kinds(schema)
        if allowed and kind not in allowed and not (kind == "integer" and "number" in allowed):
            yield _Note(path, "type", not any(self._coerces(schema, value, to) for to in allowed))
            return
        if "enum" in schema or "const" in schema:
            yield from self._membership(schema.get("enum") or [schema.get("const")], value, path)
        for part in schema.get("allOf", ()):
            yield from self._notes(part, value, path)
        for keyword in ("anyOf", "oneOf"):
            if keyword in schema:
                yield from self._alternatives(keyword, schema[keyword], value, path)
        if kind == "string":
            yield from _text(schema, value, path)
        elif kind in ("integer", "number"):
            yield from _number(schema, value, path)
        elif kind == "array":
            yield from self._array(schema, value, path)
        elif kind == "object":
            yield from self._object(schema, value, path)

    def _coerces(self, schema: Schema, value: Any, to: str) -> bool:
        if value is None:
            return schema.get("nullable") is True
        if isinstance(value, list | dict):
            return False
        if to == "string":
            return not self._strict or "format" in schema
        if to == "boolean":
            return str(value).strip().lower() in _TRUTHS or value in (0, 1)
        if isinstance(value, str) and to in ("integer", "number"):
            return bool(_NUMERIC.fullmatch(value)) or value in ("true", "false")
        if isinstance(value, str):
            return value.strip().startswith({"array": "[", "object": "{"}.get(to, "null"))
        return isinstance(value, bool) and to in ("integer", "number")

    def _membership(self, members: list[Any], value: Any, path: Path) -> Iterator[_Note]:
        if not any(value == member and kind_of(value) == kind_of(member) for member in members):
            alike = str(value).strip().lower() in {str(member).lower() for member in members}
            yield _Note(path, "enum", value not in members and (self._strict or not alike))

    def _alternatives(self, keyword: str, parts: list[Any], value: Any, path: Path) -> list[_Note]:
        readings = [list(self._notes(part, value, path)) for part in parts]
        possible = [notes for notes in readings if not any(note.sure for note in notes)]
        if not possible:
            return min(readings, key=lambda notes: (_Note(path, "type", True) in notes, len(notes)))
        clear = [] in possible and (keyword == "anyOf" or len(possible) == 1)
        return [] if clear else [_Note(path, keyword)]

    def _array(self, schema: Schema, items: list[Any], path: Path) -> Iterator[_Note]:
        count = len(items)
        distinct = len({json.dumps(item) for item in items}) if schema.get("uniqueItems") else count
        if distinct < count:
            yield _Note(path, "uniqueItems")
        if count > schema.get("maxItems", count):
            yield _Note(path, "maxItems", distinct > schema["maxItems"])
        if count < schema.get("minItems", 0):
            yield _Note(path, "minItems", True)
        leading = schema.get("prefixItems", [])
        for index, item in enumerate(items):
            part = leading[index] if index < len(leading) else schema.get("items")
            yield from self._notes(part, item, (*path, min(index, len(leading))))

    def _object(self, schema: Schema, members: dict[str, Any], path: Path) -> Iterator[_Note]:
        properties, required = schema.get("properties", {}), schema.get("required", ())
        for name in required:
            if name not in members:
                yield _Note((*path, name), "required", "default" not in properties.get(name, {}))
        others = None if "patternProperties" in schema else schema.get("additionalProperties")
        for name, member in members.items():
            if name not in properties:
                yield _Note(path, "additionalProperties")
                yield from self._notes(others, member, (*path, "*"))
            elif member is None and name not in required:
                yield _Note((*path, name), "null")
            else:
                yield from self._notes(properties[name], member, (*path, name))


def _text(schema: Schema, text: str, path: Path) -> Iterator[_Note]:
    units, trimmed = utf16_length(text), text.strip(" \t\r\n")
    if units > schema.get("maxLength", units):
        yield _Note(path, "maxLength", len(text.strip()) > schema["maxLength"])
    if len(text.strip()) < schema.get("minLength", 0):
        yield _Note(path, "minLength", units < schema["minLength"])
    if "format" in schema or "contentEncoding" in schema or "contentMediaType" in schema:
        yield _Note(path, "format")
    if LONE_SURROGATE.search(text):
        yield _Note(path, "encoding")
    if "pattern" in schema:
        # Engines differ on \w, \d, \s and `$` for anything but printable ASCII.
        if not (text.isascii() and text.isprintable()):
            yield _Note(path, "pattern")
        elif not matches(schema["pattern"], text):
            forms = (trimmed, trimmed.lower(), trimmed.upper())
            yield _Note(path, "pattern", not any(matches(schema["pattern"], f) for f in forms))


def _number(schema: Schema, number: float, path: Path) -> Iterator[_Note]:
    if abs(number) > EXACT:
        yield _Note(path, "precision")
        return
    bounded = {"maximum", "exclusiveMaximum"} if number > 0 else {"minimum", "exclusiveMinimum"}
    if abs(number) > INT32 and not bounded & schema.keys():
        yield _Note(path, "precision")
    if isinstance(number, float) and "number" not in kinds(schema):
        yield _Note(path, "type")
    broken = {
        "minimum": number < schema.get("minimum", number),
        "maximum": number > schema.get("maximum", number),
        "exclusiveMinimum": number <= schema.get("exclusiveMinimum", -EXACT - 1),
        "exclusiveMaximum": number >= schema.get("exclusiveMaximum", EXACT + 1),
    }
    yield from (_Note(path, keyword, True) for keyword, breaks in broken.items() if breaks)
    if "multipleOf" in schema:
        whole = isinstance(number, int) and isinstance(schema["multipleOf"], int)
        if not whole or number % schema["multipleOf"]:
            yield _Note(path, "multipleOf", whole)

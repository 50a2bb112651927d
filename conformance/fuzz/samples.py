"""Ordinary values for a screened schema, to fill the parameters that a case is not about."""

import itertools
import math
import re
import warnings
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from ..language.functions import pad
from ..wire.schemas import validator
from .screening import UNJUDGED, Schema
from .validity import kinds

TAG = "pcfuzzingtagx"
"""Stands for a session's tag, which is as long, until a case is sent or written out."""
FOUND = "pcfuzzingfound"
"""Stands for the value that a context's stage captures as `found`."""

MOST_CHARACTERS, MOST_ITEMS, _MOST_VARIANTS = 100_000, 1000, 12
# Addresses are ones that are reserved for examples, since a tool may well contact them.
ADDRESSES = {
    **dict.fromkeys(("uri", "url", "uri-reference", "iri"), "https://example.invalid/a"),
    **dict.fromkeys(("email", "idn-email"), "someone@example.com"),
    **dict.fromkeys(("hostname", "idn-hostname"), "example.invalid"),
    "ipv4": "192.0.2.1",
    "ipv6": "2001:db8::1",
}
_FORMATS = {
    **ADDRESSES,
    "date": "2026-06-30",
    "date-time": "2026-06-30T12:00:00Z",
    "time": "12:00:00Z",
    "duration": "PT1M",
    **dict.fromkeys(("uuid", "uuid4"), "3f2b8c1e-7d4a-4e69-9b5f-0a1c2d3e4f50"),
}
_HINTS = {
    "object": ("properties", "required"),
    "array": ("items", "prefixItems"),
    "number": ("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum"),
}


def fits(schema: Schema, value: Any) -> bool:
    return not validator(schema).errors(value)


def variants(schema: Schema) -> list[Schema]:
    """Each shape that a value can take, with one `type`, the null one aside if there are others."""
    flat = list(itertools.islice(_flattened(schema), _MOST_VARIANTS))
    return [part for part in flat if part["type"] != "null"] or flat


def _flattened(schema: Schema) -> Iterator[Schema]:
    for keyword in ("allOf", "anyOf", "oneOf"):
        if parts := schema.get(keyword):
            rest = {key: value for key, value in schema.items() if key != keyword}
            if keyword == "allOf":
                for part in parts:
                    rest = _merged(rest, part)
            for part in [{}] if keyword == "allOf" else parts:
                yield from _flattened(_merged(rest, part))
            return
    hinted = [kind for kind, hints in _HINTS.items() if any(hint in schema for hint in hints)]
    yield from ({**schema, "type": kind} for kind in kinds(schema) or hinted[:1] or ["string"])


def _merged(first: Schema, second: Schema) -> Schema:
    made = first | second
    if "properties" in made:
        ours, theirs = first.get("properties", {}), second.get("properties", {})
        made["properties"] = {n: ours.get(n, {}) | theirs.get(n, {}) for n in ours | theirs}
    if "required" in made:
        names = [*first.get("required", ()), *second.get("required", ())]
        made["required"] = list(dict.fromkeys(names))
    return made


def members(schema: Schema) -> list[Any] | None:
    """All the values that a variant can take, if it lists them."""
    if "const" in schema:
        return [schema["const"]]
    return schema.get("enum") or ([True, False] if schema["type"] == "boolean" else None)


def sample(schema: Schema, *, full: bool = True) -> Any:
    """A value that fits, if one can be found. Only a `full` object has its optional members."""
    made = (value for part in variants(schema) for value in _candidates(part, full))
    first = next(made)
    return next((value for value in itertools.chain([first], made) if fits(schema, value)), first)


def _candidates(schema: Schema, full: bool) -> Iterator[Any]:
    kind, examples = schema["type"], schema.get("examples")
    given = [*(examples if isinstance(examples, list) else ()), schema.get("default")]
    yield from (value for value in given if value and kind != "object")
    yield from (value for value in members(schema) or () if value is not None)
    if kind == "string":
        yield from _texts(schema)
    elif kind in ("integer", "number"):
        yield from _numbers(schema)
    elif kind == "array":
        yield items(schema, max(1, len(schema.get("prefixItems", ())), schema.get("minItems", 0)))
        yield []
    elif kind == "object":
        yield _object(schema, full)
        yield _object(schema, False)
    else:
        yield None


def _object(schema: Schema, full: bool) -> dict[str, Any]:
    properties, required = schema.get("properties", {}), schema.get("required", ())
    made = {name: sample(properties.get(name, {}), full=full) for name in required}
    for name, part in properties.items() if full else ():
        if name not in made and not _unjudged(part) and fits(part, value := sample(part)):
            made[name] = value
    return made


def _unjudged(schema: Schema) -> bool:
    return any(UNJUDGED in part for part in variants(schema))


def items(schema: Schema, count: int) -> list[Any]:
    """An array of this length whose items differ, as far as their schema lets them."""
    count, rest = min(int(count), MOST_ITEMS + 1), schema.get("items")
    made = [sample(part) for part in schema.get("prefixItems", ())[:count]]
    part = rest if isinstance(rest, dict) else {}
    if _unjudged(part) and count == 1 and not schema.get("minItems"):
        return made
    first, listed = sample(part, full=count < 10), members(variants(part)[0])
    is_valid = validator(part)
    for index in range(count - len(made)):
        other = listed[index % len(listed)] if listed else _another(first, index)
        made.append(first if is_valid.errors(other) else other)
    return made


def _another(value: Any, index: int) -> Any:
    if isinstance(value, str) and index:
        return value + "".join("abcdefghij"[int(digit)] for digit in str(index))
    return value + index if type(value) in (int, float) else value


def limits(schema: Schema) -> tuple[Any, Any]:
    """The least and the greatest number that a numeric variant admits, or None for no bound."""
    whole = schema["type"] == "integer"
    step = schema.get("multipleOf")
    step = step if isinstance(step, int) else 1 if whole else None

    def greatest(closed: str, opened: str, sign: int) -> Any:
        found = []
        if closed in schema:
            bound = sign * schema[closed]
            found.append(int(bound // step) * step if step else bound)
        if opened in schema:
            bound = sign * schema[opened]
            found.append((-int(-bound // step) - 1) * step if step else round(bound - 0.001, 9))
        return sign * min(found) + 0 if found else None

    return greatest("minimum", "exclusiveMinimum", -1), greatest("maximum", "exclusiveMaximum", 1)


def _numbers(schema: Schema) -> Iterator[Any]:
    least, most = limits(schema)
    step = schema.get("multipleOf", 1)
    yield 2 * step
    if least is not None and most is not None:
        middle = (least + most) / 2
        yield from (least + step, math.floor(middle), middle)
    yield from (bound for bound in (least, most) if bound is not None)


def _texts(schema: Schema) -> Iterator[str]:
    least = min(int(schema.get("minLength", 0)), MOST_CHARACTERS)
    most = int(schema.get("maxLength", MOST_CHARACTERS))
    if isinstance(name := schema.get("format"), str) and name in _FORMATS:
        yield _FORMATS[name]
    yield pad(TAG, max(least, len(TAG)))
    short = max(least, min(most, 3))
    yield from (letter * short for letter in "aA1")
    if "pattern" in schema:
        for text in matching(schema["pattern"]):
            yield text
            yield from stretched(text, least)


def stretched(text: str, length: int) -> Iterator[str]:
    """Ways to make text this long that keep its start."""
    if length <= len(text):
        yield text[:length]
        return
    yield pad(text, length)
    for filler in dict.fromkeys((text[-1:] or "a", "a", "A", "1")):
        yield pad(text, length, filler)
    yield text[:1] * (length - len(text)) + text


@lru_cache(maxsize=1024)
def matching(pattern: str) -> list[str]:
    """A few short texts for a pattern, the same in every run."""
    from hypothesis import strategies
    from hypothesis.errors import HypothesisException

    from .examples import examples

    printable = strategies.characters(min_codepoint=32, max_codepoint=126)
    try:
        with warnings.catch_warnings(action="ignore"):
            found = examples(strategies.from_regex(pattern, fullmatch=True, alphabet=printable), 8)
    except (re.error, HypothesisException, RecursionError, OverflowError):
        return []
    return sorted(found, key=lambda text: not text)

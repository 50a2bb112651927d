"""The boundaries of a screened schema: one ordinary value, changed in one place at a time."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from enum import IntEnum
from typing import Any

from ..language.functions import pad
from . import samples
from .samples import MOST_CHARACTERS, MOST_ITEMS, TAG, fits, sample
from .screening import EXACT, UNJUDGED, Schema
from .validity import INT32, Path

MEMBER, OMITTED, EMPTY = "each listed value", "missing", "empty"
SURROGATE = "lone surrogate"
_WIDE = "maximum length in two-byte letters"
_LONG = 10_000
_MOST_MEMBERS = 50
# Awkward to parse, quote or store, and harmless even where a server executes it.
_AWKWARD = {
    "quotes": "'\"`\\",
    "line breaks": "\r\n\t\u2028",
    "control characters": "\x00\x1b\x7f",
    "other scripts": "é ß İ 日本語 עברית e\u0301 👩\u200d💻",
    "pattern syntax": "([{*+?^%_\\",
    "template syntax": "%s {0} {{x}} ${x} $& $1",
    "markup": "<b>&amp;</b> | **#",
}
_OTHER_TYPES: dict[str, Any] = {
    "text": "x",
    "a number": 7,
    "a boolean": True,
    "an array": [[]],
    "an object": {"x": {}},
}


class Tier(IntEnum):
    """The order of work, so that a short run tries the likeliest trouble on every tool."""

    BOUNDS = 1
    TYPES = 2
    TEXT = 3


@dataclass(frozen=True, slots=True)
class Edge:
    """`value` is the whole value, with the change at `path`.

    At a bound, `inside` and `outside` hold the same with the neighbours on either side. `alibi`
    holds what a server that coerces as a rule would accept too. With a `gap` there is no value,
    and that is why.
    """

    label: str
    value: Any = None
    tier: Tier = Tier.BOUNDS
    path: Path = ()
    inside: tuple[Any, ...] = ()
    outside: tuple[Any, ...] = ()
    alibi: tuple[Any, ...] = ()
    gap: str = ""

    def within(self, step: str | int, put: Callable[[Any], Any]) -> "Edge":
        return replace(
            self,
            path=(step, *self.path),
            value=put(self.value),
            inside=tuple(map(put, self.inside)),
            outside=tuple(map(put, self.outside)),
            alibi=tuple(map(put, self.alibi)),
        )


def of_arguments(schema: Schema, filler: dict[str, Any]) -> Iterator[Edge]:
    """Arguments stay an object, since anything else is a matter for the protocol's suite."""
    for part in samples.variants(schema):
        if UNJUDGED in part:
            yield Edge("validity", gap=part[UNJUDGED])
        if part["type"] == "object":
            yield from _object(part, filler if fits(part, filler) else sample(part))


def _edges(schema: Schema, filler: Any) -> Iterator[Edge]:
    parts = samples.variants(schema)
    for part in parts:
        ordinary = filler if fits(part, filler) else sample(part)
        if UNJUDGED in part:
            yield Edge("validity", gap=part[UNJUDGED])
        if not fits(part, ordinary):
            yield Edge("a valid value", gap="no value that fits its schema could be made")
        elif listed := samples.members(part):
            yield from _listed(listed)
        elif rule := _BY_KIND.get(part["type"]):
            yield Edge("ordinary", ordinary)
            yield from rule(part, ordinary)
    yield Edge("null", None, Tier.TYPES)
    for name, value in _OTHER_TYPES.items():
        if not fits(schema, value):
            yield Edge(f"wrong type: {name}", value, Tier.TYPES)


def _listed(listed: list[Any]) -> Iterator[Edge]:
    texts = [member for member in listed if isinstance(member, str)]
    numbers = [member for member in listed if type(member) in (int, float)]
    strangers = [f"{texts[0]}x"] if texts else [max(numbers) + 1] if numbers else []
    yield from (Edge(MEMBER, m, outside=tuple(strangers)) for m in listed[:_MOST_MEMBERS])
    if len(listed) > _MOST_MEMBERS:
        yield Edge("further listed values", gap=f"only {_MOST_MEMBERS} listed values are tried")
    yield from (Edge("an unlisted value", stranger) for stranger in strangers)
    for text in texts[:1]:
        yield Edge(EMPTY, "", Tier.TYPES)
        yield Edge("another letter case", text.swapcase(), Tier.TYPES)
        yield Edge("a listed value in an array", [text], Tier.TYPES)
        yield Edge("a built-in name", "constructor", Tier.TYPES)


def _text(schema: Schema, filler: str) -> Iterator[Edge]:
    shape = {key: schema[key] for key in ("pattern",) if key in schema}

    def sized(length: int) -> tuple[str, ...]:
        made = (text for text in samples.stretched(filler, length) if fits(shape, text))
        return tuple(text for text in [next(made, None)] if text is not None and length >= 0)

    yield Edge(EMPTY, "")
    for keyword, name, outward in (("minLength", "minimum", -1), ("maxLength", "maximum", 1)):
        if not (bound := int(schema.get(keyword, 0))):
            continue
        if bound > MOST_CHARACTERS:
            yield Edge(f"{name} length", gap=f"text stops at {MOST_CHARACTERS:,} characters")
            continue
        inside, outside = sized(bound - outward), sized(bound + outward)
        yield from (Edge(f"{name} length", t, inside=inside, outside=outside) for t in sized(bound))
        yield from (Edge(f"one beyond the {name} length", text) for text in outside)
        if not sized(bound):
            yield Edge(f"{name} length", gap="no text of that length was found for its pattern")
    most = int(schema.get("maxLength", 0))
    if len(filler) < most <= MOST_CHARACTERS:
        wide = pad(filler, most, "é")
        fewer_bytes = wide[: (len(filler) + most) // 2]
        yield Edge(_WIDE, wide, inside=(fewer_bytes,), outside=(wide + "é",))
        if most < _LONG:
            yield Edge("maximum length in emoji", pad(filler, most, "🙂"), Tier.TEXT)
            yield Edge("far beyond the maximum length", pad(filler, 2 * most + 100), Tier.TYPES)
    elif not most and len(filler) < _LONG:
        yield Edge("long text", pad(filler, _LONG), Tier.TYPES)
    if shape:
        for text in (f"{filler}!", f"!{filler}", "!"):
            yield Edge("against its pattern", text)
    yield Edge("one character", "a", Tier.TEXT)
    yield Edge("blank", " ", Tier.TEXT)
    yield Edge("a built-in name", "__proto__", Tier.TEXT)
    # With the filler at both ends, every line and every trimming of the text keeps the tag.
    for name, awkward in (_AWKWARD | {SURROGATE: "\ud83d"}).items():
        text = f"{filler} {awkward} {filler}"
        yield Edge(name, awkward[:most] if 0 < most < len(text) else text, Tier.TEXT)


def _number(schema: Schema, filler: Any) -> Iterator[Edge]:
    least, most = samples.limits(schema)
    whole = schema["type"] == "integer"
    step = schema.get("multipleOf", 1 if whole else 0.001)
    for bound, name, outward in ((least, "minimum", -step), (most, "maximum", step)):
        if bound is not None:
            inside, outside = round(bound - outward, 9), round(bound + outward, 9)
            yield Edge(name, bound, inside=(inside,), outside=(outside,))
            yield Edge(f"one beyond the {name}", outside)
    yield Edge("zero", 0)
    yield Edge("negative", -1)
    yield Edge("a fraction", filler + 0.5, Tier.BOUNDS if whole else Tier.TYPES)
    if "multipleOf" in schema:
        yield Edge("no multiple", filler + 1)
    yield Edge("written with a decimal point", float(filler), Tier.TYPES)
    yield Edge("written as text", str(filler), Tier.TYPES, alibi=(True,))
    for huge in (INT32 + 1, -INT32 - 2, EXACT * 1024, 1e300):
        yield Edge("huge", huge, Tier.TYPES)


def _array(schema: Schema, filler: list[Any]) -> Iterator[Edge]:
    yield Edge(EMPTY, [])
    for keyword, name, outward in (("minItems", "fewest", -1), ("maxItems", "most", 1)):
        if (bound := int(schema.get(keyword, 0))) > MOST_ITEMS:
            yield Edge(f"{name} items", gap=f"arrays stop at {MOST_ITEMS:,} items")
        elif bound:
            inside, at, outside = (samples.items(schema, bound + n * outward) for n in (-1, 0, 1))
            yield Edge(f"{name} items", at, inside=(inside,), outside=(outside,))
            yield Edge(f"one beyond the {name} items", outside)
    if "maxItems" not in schema:
        yield Edge("many items", samples.items(schema, 100), Tier.TYPES)
    yield Edge("repeated items", filler + filler[-1:], Tier.TYPES)
    rest = schema.get("items")
    parts = [*schema.get("prefixItems", ()), *([rest] if isinstance(rest, dict) else [])]
    for index, part in enumerate(parts):

        def put(item: Any, index: int = index) -> list[Any]:
            return [*filler[:index], item, *filler[index + 1 :]]

        ordinary = filler[index] if index < len(filler) else sample(part)
        yield from (edge.within(index, put) for edge in _edges(part, ordinary))


def _object(schema: Schema, filler: dict[str, Any]) -> Iterator[Edge]:
    yield Edge(EMPTY, {})
    yield Edge("an unknown member", {**filler, "unlisted": TAG}, Tier.TYPES)
    parts = dict(schema.get("properties", {}))
    if isinstance(others := schema.get("additionalProperties"), dict) and others:
        parts["unlisted"] = others
    for name, part in parts.items():

        def put(member: Any, name: str = name) -> dict[str, Any]:
            return {**filler, name: member}

        yield Edge(OMITTED, {k: v for k, v in filler.items() if k != name}, path=(name,))
        for edge in _edges(part, filler[name] if name in filler else sample(part)):
            # Escaped, such text is six times its length: too much for a member that goes unused.
            if name in filler or edge.label != _WIDE or len(edge.value) < _LONG:
                yield edge.within(name, put)


_BY_KIND: dict[str, Callable[[Schema, Any], Iterator[Edge]]] = {
    "string": _text,
    "integer": _number,
    "number": _number,
    "array": _array,
    "object": _object,
}

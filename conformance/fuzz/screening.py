"""Making a target's schema safe to work with: one dialect, no references, a bounded size.

Whatever cannot be followed is replaced by a schema that allows anything and says why under
`UNJUDGED`, so the rest of the tool is still fuzzed and nothing is ever fetched.
"""

from typing import Any
from urllib.parse import unquote

from ..wire.schemas import validator

Schema = dict[str, Any]

UNJUDGED = "x-unjudged"
EXACT = 2**53
_MOST_NODES, _MOST_PATTERNS = 3000, 30
_BOUNDS = {
    "maximum": 1,
    "exclusiveMaximum": 1,
    "minimum": -1,
    "exclusiveMinimum": -1,
    "multipleOf": 0,
}
_DEPTHS = (12, 8, 6, 4, 3, 2, 1)
_SINGLE = {"additionalProperties", "items", "not", "if", "then", "else", "contains"}
_SINGLE |= {"propertyNames", "unevaluatedProperties", "unevaluatedItems"}
_LISTS = {"allOf", "anyOf", "oneOf", "prefixItems"}
_NAMED = {"properties", "patternProperties", "dependentSchemas"}
_DROPPED = {"$schema", "$id", "id", "$defs", "definitions", "$anchor", "$dynamicAnchor", "$ref"}
_DROPPED |= {"description", "title", "discriminator", "contentSchema"}


class _TooBig(Exception):
    pass


def screened(schema: Any) -> Schema:
    for depth in _DEPTHS:
        try:
            whole = _Inliner(schema, depth).inline(schema, (), 0)
        except _TooBig:
            continue
        reason = validator(whole).reason
        return _salvaged(whole, reason) if reason else {"type": "object", **whole}
    return {"type": "object", UNJUDGED: f"the schema has over {_MOST_NODES:,} parts"}


def _salvaged(schema: Schema, reason: str) -> Schema:
    """The parameters of a broken schema that are sound in themselves."""
    given = schema.get("properties")
    properties = {
        name: {UNJUDGED: why} if (why := validator(part).reason) else part
        for name, part in (given.items() if isinstance(given, dict) else ())
    }
    listed = schema["required"] if isinstance(schema.get("required"), list) else []
    required = [name for name in properties if name in listed]
    return {"type": "object", "properties": properties, "required": required, UNJUDGED: reason}


class _Inliner:
    def __init__(self, root: Any, depth: int) -> None:
        self._root, self._depth, self._nodes = root, depth, 0
        self._patterns: set[str] = set()

    def inline(self, schema: Any, followed: tuple[str, ...], level: int) -> Schema:
        self._nodes += 1
        if self._nodes > _MOST_NODES:
            raise _TooBig
        if isinstance(schema, bool):
            return {} if schema else {"not": {}}
        if not isinstance(schema, dict):
            return {UNJUDGED: "its schema is not an object"}
        if level > self._depth or len(followed) > 2 * self._depth:
            return {UNJUDGED: "it is nested deeper than fuzzing goes"}
        made = {
            keyword: self._member(keyword, value, followed, level + 1)
            for keyword, value in _modern(schema).items()
            if keyword not in _DROPPED
        }
        if isinstance(pattern := made.get("pattern"), str) and not _usable(pattern):
            del made["pattern"]
            made[UNJUDGED] = "its pattern needs look-around, or is malformed"
        elif isinstance(pattern, str) and not self._has_room_for(pattern):
            del made["pattern"]
            made[UNJUDGED] = f"only {_MOST_PATTERNS} patterns of a tool are followed"
        for keyword, outward in _BOUNDS.items():
            # No number beyond this is judged, so a bound that only rules those out says nothing.
            huge = type(made.get(keyword)) in (int, float) and abs(made[keyword]) > EXACT
            if huge and made.pop(keyword) * outward <= 0:
                made[UNJUDGED] = "its numbers are too big for JSON to carry exactly"
        if made.keys() & {"$dynamicRef", "$recursiveRef"}:
            return {UNJUDGED: "its schema has a dynamic reference"}
        if "$ref" not in schema:
            return made
        target = self._follow(schema["$ref"], followed, level)
        clashes = (target.keys() & made.keys()) - {"default", "examples"}
        return {**made, "allOf": [*made.get("allOf", ()), target]} if clashes else target | made

    def _has_room_for(self, pattern: str) -> bool:
        if len(self._patterns) < _MOST_PATTERNS:
            self._patterns.add(pattern)
        return pattern in self._patterns

    def _member(self, keyword: str, value: Any, followed: tuple[str, ...], level: int) -> Any:
        if keyword in _SINGLE and not isinstance(value, bool):
            return self.inline(value, followed, level)
        if keyword in _LISTS and isinstance(value, list):
            return [self.inline(part, followed, level) for part in value]
        if keyword in _NAMED and isinstance(value, dict):
            return {name: self.inline(part, followed, level) for name, part in value.items()}
        return value

    def _follow(self, reference: Any, followed: tuple[str, ...], level: int) -> Schema:
        if not isinstance(reference, str) or reference.partition("/")[0] != "#":
            return {UNJUDGED: "its schema refers to an anchor or another document, never fetched"}
        if followed.count(reference) == 2:
            return {UNJUDGED: "its schema is recursive, and was followed twice"}
        target = self._root
        try:
            for step in unquote(reference).split("/")[1:]:
                key = step.replace("~1", "/").replace("~0", "~")
                target = target[int(key) if isinstance(target, list) else key]
        except (LookupError, TypeError, ValueError):
            return {UNJUDGED: "its schema has a reference that leads nowhere"}
        return self.inline(target, (*followed, reference), level)


def _usable(pattern: str) -> bool:
    return validator({"pattern": pattern}).reason is None


def _modern(schema: Schema) -> Schema:
    """The keywords of older drafts, as 2020-12 spells them."""
    made = dict(schema)
    if isinstance(made.get("items"), list):
        made["prefixItems"] = made["items"]
        made["items"] = made.get("additionalItems", True)
    made.pop("additionalItems", None)
    for bound, exclusive in (("minimum", "exclusiveMinimum"), ("maximum", "exclusiveMaximum")):
        if isinstance(made.get(exclusive), bool) and made.pop(exclusive) and bound in made:
            made[exclusive] = made.pop(bound)
    if isinstance(needs := made.pop("dependencies", None), dict):
        made["dependentRequired"] = {k: v for k, v in needs.items() if isinstance(v, list)}
        made["dependentSchemas"] = {k: v for k, v in needs.items() if not isinstance(v, list)}
    return made

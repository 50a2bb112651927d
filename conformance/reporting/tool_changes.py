"""How advertised tools changed, and whether a client written for the old ones can break.

An input schema breaks clients when it accepts less, and an output schema when it allows more. A
change whose direction cannot be told, such as a new pattern for an old one, counts as both.
The alternatives of a `oneOf` are taken to exclude one another, as their author intends.
"""

import json
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Flag
from typing import Any

from .escaping import shorten

Schema = dict[str, Any]

_LOWER_BOUNDS = {"minimum", "exclusiveMinimum", "minLength", "minItems", "minProperties"}
_UPPER_BOUNDS = {"maximum", "exclusiveMaximum", "maxLength", "maxItems", "maxProperties"}
_SUBSCHEMAS = {"items", "additionalProperties", "propertyNames"}
_CONSTRAINTS = {
    *("type", "enum", "properties", "required"),
    *("$ref", "allOf", "anyOf", "oneOf", "not", "if", "then", "else"),
    *("pattern", "format", "multipleOf", "uniqueItems", "prefixItems", "additionalItems"),
    *("contains", "minContains", "maxContains", "unevaluatedItems", "unevaluatedProperties"),
    *("patternProperties", "dependencies", "dependentRequired", "dependentSchemas"),
    *_SUBSCHEMAS,
    *_LOWER_BOUNDS,
    *_UPPER_BOUNDS,
}
_NOTES = {"title", "description", "default", "examples", "deprecated", "$schema", "$comment"}
_SAME_AS_ABSENT = {"minLength": 0, "minItems": 0, "minProperties": 0, "uniqueItems": False}
_MOST_PAIRS = 20_000


class Shift(Flag):
    NEUTRAL = 0
    NARROWS = 1
    WIDENS = 2
    BOTH = 3


@dataclass(frozen=True, slots=True)
class ToolChange:
    subject: str
    detail: str
    breaking: bool


def tool_changes(old: Sequence[Schema], new: Sequence[Schema]) -> Iterator[ToolChange]:
    before, after = ({str(tool.get("name")): tool for tool in tools} for tools in (old, new))
    for name in before | after:
        if name not in after:
            yield ToolChange(name, "the tool was removed", True)
        elif name not in before:
            yield ToolChange(name, "the tool was added", False)
        elif _canonical(before[name]) != _canonical(after[name]):
            yield from _tool(name, before[name], after[name])


def _tool(name: str, old: Schema, new: Schema) -> Iterator[ToolChange]:
    for key in old | new:
        was, now = old.get(key), new.get(key)
        if key in ("inputSchema", "outputSchema") and was is not None and now is not None:
            harmful = Shift.NARROWS if key == "inputSchema" else Shift.WIDENS
            for path, detail, shift in _Walk(was, now).changes(key.removesuffix("Schema")):
                yield ToolChange(f"{name} {path}", detail, harmful in shift)
        elif key == "annotations" and _read_only(was) and not _read_only(now):
            yield ToolChange(name, "no longer marked read-only", True)
        elif _canonical(was) != _canonical(now):
            yield ToolChange(name, _worded(key, was, now), key == "outputSchema" and now is None)


def _read_only(annotations: object) -> bool:
    return isinstance(annotations, dict) and annotations.get("readOnlyHint") is True


class _Walk:
    """Compares two schemas part by part. Each pair of parts is met once, so cycles end."""

    def __init__(self, old: object, new: object) -> None:
        self._old_root, self._new_root = old, new
        self._pending: deque[tuple[str, object, object]] = deque()

    def changes(self, root: str) -> Iterator[tuple[str, str, Shift]]:
        self._pending.append((root, self._old_root, self._new_root))
        # The parts are kept so that their ids stay taken.
        met: dict[tuple[int, int], tuple[object, object]] = {}
        while self._pending:
            path, old, new = self._pending.popleft()
            if (id(old), id(new)) in met:
                continue
            met[id(old), id(new)] = old, new
            if len(met) > _MOST_PAIRS:
                yield root, "too large to compare in full", Shift.BOTH
                return
            parts = _plain(old, self._old_root), _plain(new, self._new_root)
            yield from ((path, detail, shift) for detail, shift in self._compare(path, *parts))

    def _compare(self, path: str, old: Schema, new: Schema) -> Iterator[tuple[str, Shift]]:
        if (old.get("not") == {}) != (new.get("not") == {}):
            closed = new.get("not") == {}
            yield ("no longer allowed", Shift.NARROWS) if closed else ("now allowed", Shift.WIDENS)
            return
        for key in ("anyOf", "oneOf"):
            if isinstance(old.get(key), list) or isinstance(new.get(key), list):
                (old, was), (new, now) = _split(old, new, key)
                yield from self._alternatives(path, was, now)
        for key in old | new:
            yield from self._keyword(path, key, old.get(key), new.get(key))

    def _alternatives(
        self, path: str, old: list[Any], new: list[Any]
    ) -> Iterator[tuple[str, Shift]]:
        """Pair those written alike, then those of one type, so that order is no change."""
        for same_text in (True, False):
            waiting: dict[str, deque[Any]] = {}
            for part in new:
                key = _canonical(part if same_text else _plain(part, self._new_root).get("type"))
                waiting.setdefault(key, deque()).append(part)
            unpaired = []
            for part in old:
                key = _canonical(part if same_text else _plain(part, self._old_root).get("type"))
                if waiting.get(key):
                    self._pending.append((path, part, waiting[key].popleft()))
                else:
                    unpaired.append(part)
            old, new = unpaired, [part for parts in waiting.values() for part in parts]
        yield from ((f"the alternative {_shown(part)} was removed", Shift.NARROWS) for part in old)
        yield from ((f"the alternative {_shown(part)} was added", Shift.WIDENS) for part in new)

    def _keyword(self, path: str, key: str, old: Any, new: Any) -> Iterator[tuple[str, Shift]]:
        if key == "properties" and _both(dict, old, new):
            old, new = old or {}, new or {}
            for name in old | new:
                if name not in new:
                    yield f"{name} was removed", Shift.BOTH
                elif name not in old:
                    yield f"{name} was added", Shift.NEUTRAL
                else:
                    self._pending.append((f"{path}.{name}", old[name], new[name]))
        elif key in _SUBSCHEMAS and _both(dict | bool, old, new):
            self._pending.append((f"{path} ({key})", old, new))
        elif key in ("allOf", "prefixItems") and old and new and _same_length(old, new):
            self._pending.extend((path, *pair) for pair in zip(old, new, strict=True))
        elif key == "required" and _both(list, old, new):
            yield from ((f"{n} is now required", Shift.NARROWS) for n in _without(new, old))
            yield from ((f"{n} is no longer required", Shift.WIDENS) for n in _without(old, new))
        elif key == "enum" and isinstance(old, list) and isinstance(new, list):
            if gone := _without(old, new):
                yield f"no longer allows {_shown(gone)}", Shift.NARROWS
            if come := _without(new, old):
                yield f"now also allows {_shown(come)}", Shift.WIDENS
        elif _canonical(old) != _canonical(new):
            yield _worded(key, old, new), _shift(key, old, new)


def _split(old: Schema, new: Schema, key: str) -> Iterator[tuple[Schema, list[Any]]]:
    """Each schema without its alternatives, and those. A schema with none is its own one."""
    for schema, other in ((old, new), (new, old)):
        if isinstance(schema.get(key), list):
            yield {k: v for k, v in schema.items() if k != key}, schema[key]
            continue
        shared = {k: v for k, v in schema.items() if k in other or k in _NOTES}
        own = {k: v for k, v in schema.items() if k not in shared}
        kinds = own.get("type")
        yield shared, [own | {"type": [kind]} for kind in kinds] if kinds else [own]


def _plain(schema: object, root: object) -> Schema:
    """One spelling for schemas that mean the same. Only references within `root` are followed."""
    plain: Schema = {}
    followed = set()
    while isinstance(schema, dict):
        plain = schema | plain
        reference = plain.get("$ref")
        if not isinstance(reference, str) or reference in followed:
            break
        followed.add(reference)
        schema = _target(reference, root)
        if schema is not None:
            del plain["$ref"]
    if schema is False:
        return {"not": {}}
    if "const" in plain:
        plain["enum"] = [plain.pop("const")]
    if "type" in plain:
        kinds = plain["type"]
        plain["type"] = sorted(map(str, kinds if isinstance(kinds, list) else [kinds]))
    return {
        key: value
        for key, value in plain.items()
        if key not in ("$defs", "definitions") and value != _SAME_AS_ABSENT.get(key)
    }


def _target(reference: str, root: object) -> object:
    start, *steps = reference.split("/")
    part = root if start == "#" else None
    for step in steps:
        if isinstance(part, list):
            part = {str(index): item for index, item in enumerate(part)}
        name = step.replace("~1", "/").replace("~0", "~")
        part = part.get(name) if isinstance(part, dict) else None
    return part


def _shift(key: str, old: Any, new: Any) -> Shift:
    if key == "default":
        return Shift.NEUTRAL if old is None or new is None else Shift.NARROWS
    if key not in _CONSTRAINTS:
        return Shift.NEUTRAL
    if old is None or new is None:
        return Shift.NARROWS if old is None else Shift.WIDENS
    if key == "type":
        was, now = ({*kinds, "integer"} if "number" in kinds else {*kinds} for kinds in (old, new))
        lost = Shift.NARROWS if was - now else Shift.NEUTRAL
        return lost | Shift.WIDENS if now - was else lost
    if key in _LOWER_BOUNDS | _UPPER_BOUNDS and _both(int | float, old, new):
        return Shift.NARROWS if (new > old) == (key in _LOWER_BOUNDS) else Shift.WIDENS
    return Shift.BOTH


def _worded(key: str, old: object, new: object) -> str:
    if key == "description":
        return "the description changed"
    if key == "type":
        old, new = (
            " or ".join(kinds) if isinstance(kinds, list) else kinds for kinds in (old, new)
        )
    if old is None or new is None:
        return f"{key} {_shown(new)} was added" if old is None else f"{key} was removed"
    return f"{key} changed from {_shown(old)} to {_shown(new)}"


def _both(kind: Any, old: object, new: object) -> bool:
    return all(value is None or isinstance(value, kind) for value in (old, new))


def _same_length(old: object, new: object) -> bool:
    return isinstance(old, list) and isinstance(new, list) and len(old) == len(new)


def _without(values: list[Any] | None, others: list[Any] | None) -> list[Any]:
    known = set(map(_canonical, others or []))
    return [value for value in values or [] if _canonical(value) not in known]


def _canonical(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return json.dumps(value, sort_keys=True)


def _shown(value: object) -> str:
    return shorten(json.dumps(value, ensure_ascii=False), 120)

"""Using a target's JSON Schemas, which may be huge, circular or point anywhere.

jsonschema_rs is quick and its patterns run in linear time, but nothing can interrupt it. It gets
schemas without references, whose cost is bounded by their size. With references a short schema can
take for ever, so those go to jsonschema, where we count the steps. Neither may fetch anything.
"""

import json
import re
import threading
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from typing import Any

import jsonschema_rs

from .jsonrpc import LONE_SURROGATE

_DEFAULT = "json-schema.org/draft/2020-12/schema"
_DIALECTS = {
    "json-schema.org/draft-04/schema": "Draft4Validator",
    "json-schema.org/draft-06/schema": "Draft6Validator",
    "json-schema.org/draft-07/schema": "Draft7Validator",
    "json-schema.org/draft/2019-09/schema": "Draft201909Validator",
    _DEFAULT: "Draft202012Validator",
}
_REFERENCES = ("$ref", "$dynamicRef", "$recursiveRef")
# jsonschema evaluates these by itself, out of reach of our step count and our regex engine.
_UNCOUNTED = ("patternProperties", "unevaluatedProperties", "unevaluatedItems")
_MOST_UNEVALUATED = 12
_STEPS = 20_000

Miss = tuple[Iterable[str | int], str]
"""A place in an instance, and the rule that is broken there."""


class _CannotJudge(Exception):
    pass


class Validator:
    """`reason` says why the schema, or the last such instance, could not be judged."""

    def __init__(self, schema: Any, *, trusted: bool = False) -> None:
        self.reason: str | None = None
        self._misses: Callable[[Any], list[Miss]] | None = None
        objects = list(_objects(schema))
        self._names = {
            name
            for each in objects
            if isinstance(each.get("properties"), dict)
            for name in each["properties"]
        }
        try:
            self._misses = _quick(schema) if trusted else _compile(schema, objects)
        except _CannotJudge as error:
            self.reason = str(error)

    def errors(self, instance: Any) -> list[str]:
        """The first error, by place and rule and with no value. Empty if there is no telling."""
        return self.verdict(instance) or []

    def verdict(self, instance: Any) -> list[str] | None:
        """Like `errors`, but None if this instance cannot be judged."""
        if self._misses is None:
            return None
        try:
            try:
                misses = self._misses(instance)
            except ValueError:
                misses = self._misses(_without_surrogates(instance))
        except (_CannotJudge, ValueError) as error:
            self.reason = str(error) if isinstance(error, _CannotJudge) else "it is not plain JSON"
            return None
        return [f"{self._place(path)} {rule}" for path, rule in misses]

    def _place(self, path: Iterable[str | int]) -> str:
        # A name that the schema does not know is data, and may be private.
        return "$" + "".join(
            f"[{step}]" if isinstance(step, int) else f".{step if step in self._names else '*'}"
            for step in path
        )


def validator(schema: Any) -> Validator:
    """Cached by content, at the cost of writing the schema out. Keep it for use in a loop."""
    return _cached(json.dumps(schema))


@lru_cache(maxsize=1024)
def _cached(text: str) -> Validator:
    return Validator(_without_surrogates(json.loads(text)))


def problem(schema: Any) -> str | None:
    """Why the schema is invalid in its dialect. None if it is valid, or the dialect is unknown."""
    if not isinstance(schema, dict | bool):
        return "a schema must be an object or a boolean"
    if not isinstance(schema, bool) and not isinstance(schema.get("$schema", ""), str):
        return "$schema must be a string"
    if (dialect := _dialect(schema)) not in _DIALECTS:
        return None
    meta = _meta_validator(dialect)
    for error in meta.iter_errors(_without_surrogates(schema)):
        place = "/".join(["#", *map(str, error.instance_path)])
        return f"{place} {_rule(error)} (by {dialect})"
    return None


@lru_cache
def _meta_validator(dialect: str) -> Any:
    uri = f"http://{dialect}#" if "draft-" in dialect else f"https://{dialect}"
    return _build({"$schema": uri, "$ref": uri})


def _dialect(schema: Any) -> str:
    declared = schema.get("$schema", _DEFAULT) if isinstance(schema, dict) else _DEFAULT
    return re.sub("^https?://|#$", "", str(declared))


def _undeclared(schema: Any) -> Any:
    return (
        {k: v for k, v in schema.items() if k != "$schema"} if isinstance(schema, dict) else schema
    )


def _objects(value: Any) -> Iterator[dict[str, Any]]:
    pending = [value]
    while pending:
        if isinstance(each := pending.pop(), dict):
            yield each
            pending += each.values()
        elif isinstance(each, list):
            pending += each


def _without_surrogates(value: Any) -> Any:
    return json.loads(LONE_SURROGATE.sub("\ufffd", json.dumps(value, ensure_ascii=False)))


def _compile(schema: Any, objects: list[dict[str, Any]]) -> Callable[[Any], list[Miss]]:
    if invalid := problem(schema):
        raise _CannotJudge(f"the schema is invalid: {invalid}")
    dialect = _dialect(schema)
    if dialect not in _DIALECTS:
        raise _CannotJudge("the schema is in a dialect that we do not know")
    if any(isinstance(each.get("$schema"), str) and _dialect(each) != dialect for each in objects):
        raise _CannotJudge("the schema mixes dialects")
    references = [each[k] for each in objects for k in _REFERENCES if isinstance(each.get(k), str)]
    if not references:
        if sum(k in each for each in objects for k in _UNCOUNTED[1:]) > _MOST_UNEVALUATED:
            raise _CannotJudge("the schema uses unevaluated keywords too often to be bounded")
        return _quick(schema)
    if not all(reference.startswith("#") for reference in references):
        raise _CannotJudge("the schema refers to another document, which we never fetch")
    if mixed := next((k for k in _UNCOUNTED if any(k in each for each in objects)), None):
        raise _CannotJudge(f"the schema has both references and {mixed}")
    for each in objects:
        if isinstance(each.get("pattern"), str):
            _pattern(each["pattern"])
    if any(isinstance(each.get("$schema"), str) for each in objects[1:]):
        raise _CannotJudge("the schema has both references and schemas embedded in it")
    return _counted(_undeclared(schema), _DIALECTS[dialect])


def _build(schema: Any) -> Any:
    try:
        return getattr(jsonschema_rs, _DIALECTS[_dialect(schema)])(
            _undeclared(schema),
            validate_formats=False,
            offline=True,
            # The engine with look-around backtracks, and does not read \d and \w as ECMA does.
            pattern_options=jsonschema_rs.RegexOptions(),
        )
    except (ValueError, jsonschema_rs.ReferencingError):
        raise _CannotJudge("the schema has a pattern or an id that we cannot handle") from None


def _quick(schema: Any) -> Callable[[Any], list[Miss]]:
    compiled = _build(schema)

    def misses(instance: Any) -> list[Miss]:
        if compiled.is_valid(instance):
            return []
        try:
            # Listing every error would copy the instance once for each.
            compiled.validate(instance)
        except jsonschema_rs.ValidationError as error:
            return [(error.instance_path, _rule(error))]
        return []

    return misses


def _rule(error: Any) -> str:
    kind = error.kind
    detail = getattr(kind, "types", None) or getattr(kind, "property", None)
    return _wording(str(error.schema_path[-1]) if error.schema_path else "", detail)


def _wording(keyword: str, detail: Any) -> str:
    if keyword == "type" and detail:
        return f"must be of type {detail if isinstance(detail, str) else ' or '.join(detail)}"
    if keyword == "required" and detail:
        return f"lacks the required member {detail!r}"
    return f"breaks the schema's {keyword!r} rule" if keyword else "is not allowed"


@lru_cache(maxsize=1024)
def _pattern(pattern: str) -> Callable[[Any], list[Miss]]:
    return _quick({"pattern": pattern})


def _counted(schema: Any, dialect: str) -> Callable[[Any], list[Miss]]:
    import jsonschema
    import referencing
    from referencing.exceptions import Unresolvable

    base = getattr(jsonschema, dialect)
    budget = threading.local()

    def counting(follow: Callable[..., Any]) -> Callable[..., Any]:
        def keyword(*arguments: Any) -> Any:
            budget.steps -= 1
            if budget.steps < 0:
                raise _CannotJudge("following the schema's references takes too many steps")
            return follow(*arguments)

        return keyword

    def pattern(_validator: Any, regex: str, instance: Any, _schema: Any) -> Iterator[Any]:
        if isinstance(instance, str) and _pattern(regex)(instance):
            yield jsonschema.ValidationError("pattern")

    def multiple(_validator: Any, step: float, instance: Any, _schema: Any) -> Iterator[Any]:
        # jsonschema divides floats, by which 0.07 is no multiple of 0.01.
        if isinstance(instance, int | float) and _quick({"multipleOf": step})(instance):
            yield jsonschema.ValidationError("multipleOf")

    keywords = {k: counting(base.VALIDATORS[k]) for k in _REFERENCES if k in base.VALIDATORS}
    keywords |= {"pattern": pattern, "multipleOf": multiple}
    extended = jsonschema.validators.extend(base, keywords)  # type: ignore[no-untyped-call]
    compiled = extended(schema, registry=referencing.Registry())

    def misses(instance: Any) -> list[Miss]:
        budget.steps = _STEPS
        try:
            error = next(compiled.iter_errors(instance), None)
        except (RecursionError, Unresolvable, AttributeError, TypeError):
            raise _CannotJudge("the schema has a reference that is circular or broken") from None
        if error is None:
            return []
        detail = error.validator_value
        if error.validator == "required":
            detail = next(name for name in detail if name not in error.instance)
        return [(error.absolute_path, _wording(error.validator or "", detail))]

    return misses

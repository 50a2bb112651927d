"""The matchers of `expect` and `given`. Each turns its part of a file into pure tests of an answer.

To add one, write a function here, list it in `MATCHERS` and describe it in scenario.schema.json.
"""

import json
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from ..wire.jsonrpc import INVALID_PARAMS
from .answers import Answer
from .compiler import Compiler, Place
from .expressions import Expression, ExpressionError, Scope, UnboundError
from .functions import as_text
from .tables import table
from .templates import Found, Pattern, Template, fill


@dataclass(frozen=True, slots=True)
class Miss:
    """`message` quotes nothing of the answer, since only `expected` and `actual` get masked."""

    message: str
    expected: str = ""
    actual: str = ""
    literal: bool = False


Test = Callable[[Answer, Scope], Miss | None]
"""Judges an answer, and on a match adds what it captured to the scope."""

Matcher = Callable[[Place, Compiler], Iterable[tuple[Place, Test]]]


def _keep(found: Found | None, scope: Scope) -> bool:
    if found is not None:
        scope.update(found.captured)
    return found is not None


def _first(candidates: Iterable[Found | None]) -> Found | None:
    return next(filter(None, candidates), None)


def _textual(
    message: str, find: Callable[[Pattern, Answer], Found | None], *, literal: bool = False
) -> Matcher:
    def matcher(place: Place, compiler: Compiler) -> Iterator[tuple[Place, Test]]:
        for item in place.one_or_many():
            yield item, _PatternTest(compiler.pattern(item), find, message, literal)

    return matcher


@dataclass(frozen=True, slots=True)
class _PatternTest:
    template: Template
    find: Callable[[Pattern, Answer], Found | None]
    message: str
    literal: bool

    def __call__(self, answer: Answer, scope: Scope) -> Miss | None:
        template = self.template
        for pattern in [template.pattern(scope)] if self.literal else template.patterns(scope):
            if not _keep(self.find(pattern, answer), scope):
                # A diff should point at what differs, not at the first capture.
                expected = pattern.beside(answer.text) if self.literal else str(pattern)
                return Miss(self.message, expected, answer.text, self.literal)
        return None


def _says(pattern: Pattern, answer: Answer) -> Found | None:
    return _first(
        found
        for text in answer.says
        for found in pattern.find(text, before=r"(?<!\w)", after=r"(?![^\s*_])")
    )


def _single(build: Callable[[Place, Compiler], Test]) -> Matcher:
    return lambda place, compiler: [(place, build(place, compiler))]


def _order(place: Place, compiler: Compiler) -> Test:
    lone = isinstance(place.value, str)
    computed = compiler.condition(place) if lone else None
    templates = [] if lone else [compiler.pattern(item) for item in place.members()]

    def test(answer: Answer, scope: Scope) -> Miss | None:
        patterns = (
            (Pattern((as_text(item),)) for item in computed(scope))
            if computed
            else (template.pattern(scope) for template in templates)
        )
        position = 0
        for number, pattern in enumerate(patterns, 1):
            found = _first(pattern.find(answer.text, position))
            if found is None:
                return Miss(f"part {number} is missing or out of order", str(pattern), answer.text)
            scope.update(found.captured)
            position = found.end
        return None

    return test


def _count(place: Place, compiler: Compiler) -> Iterator[tuple[Place, Test]]:
    def build(item: Place) -> Test:
        template = compiler.template(item.key, item, captures=True)
        times = compiler.value(item)

        def test(answer: Answer, scope: Scope) -> Miss | None:
            pattern, wanted = template.pattern(scope), fill(times, scope)
            seen = sum(1 for _ in pattern.find(answer.text))
            if seen == wanted:
                return None
            return Miss(f"this occurs {seen} times", f"{wanted} times: {pattern}", answer.text)

        return test

    return ((item, build(item)) for item in place.members())


def _progress(place: Place, compiler: Compiler) -> Test:
    templates = [compiler.pattern(item) for item in place.one_or_many()]

    def test(answer: Answer, scope: Scope) -> Miss | None:
        remaining = iter(answer.progress)
        for template in templates:
            pattern = template.pattern(scope)
            if not _keep(_first(map(pattern.whole, remaining)), scope):
                message = "this status was not reported, or not in this order"
                return Miss(message, str(pattern), "\n".join(answer.progress))
        return None

    return test


def _fits(wanted: Any, value: Any, scope: Scope) -> bool:
    """Whether `value` has all that `wanted` names. Lists match item by item."""
    if isinstance(wanted, Template):
        if len(wanted.parts) == 1 and isinstance(wanted.parts[0], Expression):
            return _fits(wanted(scope), value, scope)
        scalar = isinstance(value, str | int | float)
        return scalar and _keep(wanted.pattern(scope).whole(as_text(value)), scope)
    if isinstance(wanted, dict):
        members = [(as_text(fill(key, scope)), item) for key, item in wanted.items()]
        return isinstance(value, dict) and all(
            key in value and _fits(item, value[key], scope) for key, item in members
        )
    if isinstance(wanted, list):
        return (
            isinstance(value, list)
            and len(value) == len(wanted)
            and all(_fits(w, v, scope) for w, v in zip(wanted, value, strict=True))
        )
    return bool(wanted == value) and isinstance(wanted, bool) == isinstance(value, bool)


def _shown(wanted: Any, scope: Scope) -> str:
    return json.dumps(wanted, ensure_ascii=False, skipkeys=True, default=lambda t: _as(t, scope))


def _as(template: Template, scope: Scope) -> str:
    return str(template.pattern(scope))


def _structure(name: str, pick: Callable[[Answer], Any]) -> Matcher:
    def build(place: Place, compiler: Compiler) -> Test:
        wanted = compiler.value(place, captures=True)

        def test(answer: Answer, scope: Scope) -> Miss | None:
            if _fits(wanted, pick(answer), scope):
                return None
            return Miss(f"{name} does not match", _shown(wanted, scope), as_text(pick(answer)))

        return test

    return _single(build)


def _headers(place: Place, compiler: Compiler) -> Iterator[tuple[Place, Test]]:
    def build(item: Place) -> Test:
        template = compiler.pattern(item)

        def test(answer: Answer, scope: Scope) -> Miss | None:
            pattern, value = template.pattern(scope), answer.exchange.headers.get(item.key.lower())
            if value is not None and _keep(pattern.whole(value), scope):
                return None
            return Miss(f"the {item.key} header is missing or differs", str(pattern), value or "")

        return test

    return ((item, build(item)) for item in place.members())


def _columns(place: Place, compiler: Compiler) -> Test:
    wanted = [item.text for item in place.members()]
    compiler.phrases.add(" | ".join(wanted))

    def test(answer: Answer, scope: Scope) -> Miss | None:
        if table(answer.text)[0] == wanted:
            return None
        return Miss("there is no table with these columns", " | ".join(wanted), answer.text)

    return test


def _row(place: Place, compiler: Compiler) -> Iterator[tuple[Place, Test]]:
    def build(item: Place) -> Test:
        cells = {cell.key: compiler.pattern(cell) for cell in item.members()}

        def test(answer: Answer, scope: Scope) -> Miss | None:
            patterns = {heading: cell.pattern(scope) for heading, cell in cells.items()}
            for row in table(answer.text)[1]:
                found = [p.whole(row[key]) if key in row else None for key, p in patterns.items()]
                if all(found):
                    for cell in filter(None, found):
                        scope.update(cell.captured)
                    return None
            return Miss("the table has no such row", _shown(cells, scope), answer.text)

        return test

    return ((item, build(item)) for item in place.one_or_many())


def _kind(wanted: str, holds: Callable[[Answer], bool]) -> Test:
    def test(answer: Answer, scope: Scope) -> Miss | None:
        if holds(answer):
            return None
        return Miss(f"expected {wanted}, got {answer.describe()}", actual=answer.text)

    return test


SUCCEEDS = _kind("a result that is no error", lambda answer: answer.succeeded)
DELIVERED = _kind("HTTP 2xx", lambda answer: answer.delivered)
NO_ERROR = _kind(
    "HTTP 2xx with no error", lambda a: a.delivered and not a.is_error and a.rpc_error is None
)
_FLAGS = {
    False: SUCCEEDS,
    True: _kind("a result with isError: true", lambda a: a.delivered and a.is_error),
    "any": _kind("a result", lambda answer: answer.delivered and answer.result is not None),
}


def refuses_arguments(answer: Answer, otherwise: Callable[[Answer], bool]) -> bool:
    """Whether arguments were turned away as such. A 401, 429 or 5xx says nothing about them."""
    if answer.rpc_error is not None:
        plausible = answer.delivered or answer.exchange.status in (400, 422)
        return plausible and answer.rpc_error.get("code") == INVALID_PARAMS
    return answer.delivered and (answer.is_error or otherwise(answer))


def _refused(place: Place, compiler: Compiler) -> Test:
    otherwise, optional = compiler.dialect.refuses, place.value == "any"
    return _kind(
        "a result or a refusal" if optional else "a refusal of the arguments",
        lambda answer: (optional and answer.succeeded) or refuses_arguments(answer, otherwise),
    )


def _rpc_error(place: Place, compiler: Compiler) -> Test:
    codes = [item.value for item in place.one_or_many()]
    return _kind(
        f"JSON-RPC error {' or '.join(map(str, codes))}".replace("error any", "error"),
        lambda a: a.rpc_error is not None and ("any" in codes or a.rpc_error.get("code") in codes),
    )


def _status(place: Place, compiler: Compiler) -> Test:
    wanted = [item.text for item in place.one_or_many()]

    def test(answer: Answer, scope: Scope) -> Miss | None:
        status = str(answer.exchange.status)
        if {"any", status, f"{status[0]}xx"}.intersection(wanted):
            return None
        return Miss(f"expected HTTP {' or '.join(wanted)}, got {status}", actual=answer.text)

    return test


def that(place: Place, compiler: Compiler) -> Iterator[tuple[Place, Test]]:
    def build(item: Place) -> Test:
        condition = compiler.condition(item)
        compiler.phrases.add(condition.syntax.source)

        def test(answer: Answer, scope: Scope) -> Miss | None:
            message = f"not so: {item.key}"
            try:
                if condition(scope):
                    return None
            except UnboundError:
                raise
            except ExpressionError as error:
                message += f"; {error}"
            names = sorted(condition.syntax.names & scope.keys() - {"tools", "tag"})
            values = (f"{name} = {_brief(scope[name])}" for name in names)
            return Miss(message, condition.syntax.source, "\n".join(values))

        return test

    return ((item, build(item)) for item in place.members())


def _brief(value: Any) -> str:
    if isinstance(value, dict) and "rpc_error" in value:
        return as_text(value["text"] or value["json"])
    return as_text(value)


MATCHERS: dict[str, Matcher] = {
    "text": _textual("the text differs", lambda p, a: p.whole(a.text), literal=True),
    "starts": _textual(
        "the text does not start with this", lambda p, a: _first(p.find(a.text, before=r"\A"))
    ),
    "ends": _textual(
        "the text does not end with this", lambda p, a: _first(p.find(a.text, after=r"\Z"))
    ),
    "line": _textual("no line is this", lambda p, a: _first(map(p.whole, a.text.split("\n")))),
    "contains": _textual("the text lacks this", lambda p, a: _first(p.find(a.text))),
    "absent": _textual(
        "this must not be in the answer",
        lambda p, a: None if any(_first(p.find(text)) for text in a.says) else Found(0, {}),
    ),
    "says": _textual("neither the text nor the structured content says this", _says),
    "order": _single(_order),
    "count": _count,
    "progress": _single(_progress),
    "columns": _single(_columns),
    "row": _row,
    "data": _structure("the structured content", lambda answer: answer.data),
    "result": _structure("the result", lambda answer: answer.result),
    "json": _structure("the body", lambda answer: answer.json),
    "headers": _headers,
    "error": _single(lambda place, _: _FLAGS[place.value]),
    "refused": _single(_refused),
    "rpc_error": _single(_rpc_error),
    "status": _single(_status),
    "that": that,
}

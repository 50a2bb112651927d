"""The expressions inside `${...}`: a small part of Python's syntax, interpreted without `eval`."""

import ast
import operator
import warnings
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import Any

from .functions import Functions, bounded, strings

MAX_SOURCE = 2000
Scope = dict[str, Any]


class ExpressionError(Exception):
    """An expression is malformed, or cannot be worked out from these values."""


class UnboundError(ExpressionError):
    """A variable has no value, since the step that sets it missed or did not run."""


class Unknown(str):
    """While planning, a value that only the server can give. It holds the text known so far."""

    __slots__ = ()


def _multiply(left: Any, right: Any) -> Any:
    for sequence, times in ((left, right), (right, left)):
        if isinstance(sequence, str | list):
            bounded(len(sequence) * times)
    return left * right


def _add(left: Any, right: Any) -> Any:
    if isinstance(left, str | list):
        bounded(len(left) + len(right))
    return left + right


def _member(whole: Any, key: Any) -> Any:
    """What is missing is null, so that a scenario can look into any answer."""
    try:
        return whole[key]
    except (LookupError, TypeError):
        return None


_OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: _add,
    ast.Sub: operator.sub,
    ast.Mult: _multiply,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: lambda left, right: divmod(left, right)[1],
    ast.USub: operator.neg,
    ast.Not: operator.not_,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.In: lambda part, whole: whole is not None and part in whole,
    ast.NotIn: lambda part, whole: whole is None or part not in whole,
}
_CONSTANTS = {"true": True, "false": False, "null": None}
_SYNTAX = (
    *_OPERATORS,
    *(ast.And, ast.Or, ast.BoolOp, ast.BinOp, ast.UnaryOp, ast.Compare, ast.IfExp),
    *(ast.Attribute, ast.Subscript, ast.Slice, ast.List, ast.ListComp, ast.comprehension),
    *(ast.Call, ast.Constant, ast.Name, ast.Load, ast.Store),
)


@dataclass(frozen=True, slots=True)
class Syntax:
    """A parsed expression, with the variables, functions and quoted text that it uses."""

    source: str
    tree: ast.expr
    names: frozenset[str]
    calls: frozenset[str]
    quoted: frozenset[str]


@lru_cache(maxsize=4096)
def parse(source: str) -> Syntax:
    if len(source) > MAX_SOURCE:
        raise ExpressionError(f"an expression holds at most {MAX_SOURCE} characters")
    try:
        with warnings.catch_warnings(action="ignore"):  # '\d' is a backslash and a d
            tree = ast.parse(f"({source}\n)", mode="eval").body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        raise ExpressionError(
            f"${{{source}}} is not an expression; write $${{ for a literal ${{"
        ) from None
    nodes = list(ast.walk(tree))
    for node in nodes:
        if not _allowed(node):
            raise ExpressionError(f"${{{source}}} uses syntax that scenarios do not have")
    called = {node.func for node in nodes if isinstance(node, ast.Call)}
    words = [node for node in nodes if isinstance(node, ast.Name)]
    local = {word.id for word in words if isinstance(word.ctx, ast.Store)}
    return Syntax(
        source,
        tree,
        frozenset({word.id for word in words if word not in called} - local - set(_CONSTANTS)),
        frozenset(word.id for word in words if word in called),
        frozenset(strings([node.value for node in nodes if isinstance(node, ast.Constant)])),
    )


def _allowed(node: ast.AST) -> bool:
    match node:
        case ast.Call():
            return isinstance(node.func, ast.Name)
        case ast.Constant():
            return type(node.value) in (str, int, float, bool, type(None))
        case ast.ListComp():
            return len(node.generators) == 1 and isinstance(node.generators[0].target, ast.Name)
    return isinstance(node, _SYNTAX)


@dataclass(frozen=True, slots=True)
class Expression:
    syntax: Syntax
    functions: Functions

    def __call__(self, scope: Scope) -> Any:
        try:
            return _compiled(self.syntax.tree)(scope, self.functions)
        except ExpressionError:
            raise
        except Exception as error:
            # Python's own message may quote a private value, so only ours are passed on.
            why = f": {error}" if type(error) is ValueError and "'" not in str(error) else ""
            raise ExpressionError(
                f"${{{self.syntax.source}}} cannot be worked out ({type(error).__name__}{why})"
            ) from None


Work = Callable[[Scope, Functions], Any]
"""Works out one part of an expression."""


@lru_cache(maxsize=4096)
def _compiled(tree: ast.expr) -> Work:
    return _compile(tree)


def _compile(node: Any) -> Work:
    match node:
        case None:
            return _constant(None)
        case ast.Name(id=name):
            return _constant(_CONSTANTS[name]) if name in _CONSTANTS else _variable(name)
        case ast.Constant():
            return _constant(node.value)
        case ast.Attribute():
            return _applied(_member, node.value, ast.Constant(node.attr), keep=False)
        case ast.Subscript():
            return _applied(_member, node.value, node.slice, keep=False)
        case ast.Slice():
            return _applied(slice, node.lower, node.upper, node.step)
        case ast.Call(func=ast.Name(id=name)):
            given = _listed(node.args)
            return lambda scope, functions: _call(functions[name], given(scope, functions))
        case ast.BinOp():
            return _applied(_OPERATORS[type(node.op)], node.left, node.right)
        case ast.UnaryOp():
            return _applied(_OPERATORS[type(node.op)], node.operand)
        case ast.List():
            return _listed(node.elts)
        case ast.Compare():
            test = partial(_chain, node.ops) if node.ops[1:] else _OPERATORS[type(node.ops[0])]
            return _applied(test, node.left, *node.comparators)
        case ast.BoolOp():
            return _either(node)
        case ast.IfExp():
            return _choice(node)
    return _comprehension(node)


def _constant(value: Any) -> Work:
    return lambda scope, functions: value


def _variable(name: str) -> Work:
    def work(scope: Scope, functions: Functions) -> Any:
        if name not in scope:
            raise UnboundError(f"`{name}` has no value: the step that sets it did not")
        return scope[name]

    return work


def _listed(nodes: Iterable[ast.expr | None]) -> Work:
    items = [_compile(node) for node in nodes]
    return lambda scope, functions: [item(scope, functions) for item in items]


def _applied(function: Callable[..., Any], *nodes: ast.expr | None, keep: bool = True) -> Work:
    given = _listed(nodes)
    return lambda scope, functions: _call(function, given(scope, functions), keep)


def _either(node: ast.BoolOp) -> Work:
    sides, decisive = [_compile(side) for side in node.values], isinstance(node.op, ast.Or)

    def work(scope: Scope, functions: Functions) -> Any:
        unknown = value = None
        for side in sides:
            value = side(scope, functions)
            if isinstance(value, Unknown):
                unknown = value
            elif bool(value) == decisive:
                return value
        return unknown or value

    return work


def _choice(node: ast.IfExp) -> Work:
    test, body, otherwise = map(_compile, (node.test, node.body, node.orelse))

    def work(scope: Scope, functions: Functions) -> Any:
        holds = test(scope, functions)
        if isinstance(holds, Unknown):
            return _call(max, [holds, body(scope, functions)])
        return (body if holds else otherwise)(scope, functions)

    return work


def _comprehension(node: ast.ListComp) -> Work:
    loop = node.generators[0]
    name, source, element = ast.unparse(loop.target), _compile(loop.iter), _compile(node.elt)
    tests = [_compile(test) for test in loop.ifs]

    def work(scope: Scope, functions: Functions) -> Any:
        items = source(scope, functions)
        if isinstance(items, Unknown):
            return items
        inner, made = dict(scope), []
        for item in items or ():
            inner[name] = item
            if all(test(inner, functions) for test in tests):
                made.append(element(inner, functions))
        return made

    return work


def _chain(operators: list[ast.cmpop], *sides: Any) -> bool:
    return all(_OPERATORS[type(op)](sides[i], sides[i + 1]) for i, op in enumerate(operators))


def _call(function: Callable[..., Any], values: list[Any], keep: bool = True) -> Any:
    """Apply a function, unless a value is unknown: then so is the result, with its known text."""
    if Unknown in map(type, values):
        return Unknown("".join(v for v in values if keep and isinstance(v, str))[:200] + "?")
    return function(*values)

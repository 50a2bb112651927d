"""The expressions inside `${...}`: a small part of Python's syntax, interpreted without `eval`."""

import ast
import operator
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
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
            return self._value(self.syntax.tree, scope)
        except ExpressionError:
            raise
        except Exception as error:
            # Python's own message may quote a private value, so only ours are passed on.
            why = f": {error}" if type(error) is ValueError and "'" not in str(error) else ""
            raise ExpressionError(
                f"${{{self.syntax.source}}} cannot be worked out ({type(error).__name__}{why})"
            ) from None

    def _apply(self, function: Callable[..., Any], scope: Scope, *nodes: ast.expr | None) -> Any:
        return _call(function, [node and self._value(node, scope) for node in nodes])

    def _value(self, node: Any, scope: Scope) -> Any:
        match node:
            case ast.Name(id=name):
                if name in _CONSTANTS:
                    return _CONSTANTS[name]
                if name not in scope:
                    raise UnboundError(f"`{name}` has no value: the step that sets it did not")
                return scope[name]
            case ast.Constant():
                return node.value
            case ast.Attribute():
                return _call(_member, [self._value(node.value, scope), node.attr], keep=False)
            case ast.Subscript():
                values = [self._value(node.value, scope), self._value(node.slice, scope)]
                return _call(_member, values, keep=False)
            case ast.Slice():
                return self._apply(slice, scope, node.lower, node.upper, node.step)
            case ast.Call():
                return self._apply(self.functions[ast.unparse(node.func)], scope, *node.args)
            case ast.BinOp():
                return self._apply(_OPERATORS[type(node.op)], scope, node.left, node.right)
            case ast.UnaryOp():
                return self._apply(_OPERATORS[type(node.op)], scope, node.operand)
            case ast.List():
                return [self._value(item, scope) for item in node.elts]
            case ast.Compare():
                values = [self._value(side, scope) for side in (node.left, *node.comparators)]
                return _call(lambda *sides: _chain(node.ops, sides), values)
            case ast.BoolOp():
                return self._either(node, scope)
            case ast.IfExp():
                test = self._value(node.test, scope)
                if isinstance(test, Unknown):
                    return self._apply(max, scope, node.test, node.body)
                return self._value(node.body if test else node.orelse, scope)
        return self._comprehension(node, scope)

    def _either(self, node: ast.BoolOp, scope: Scope) -> Any:
        unknown = value = None
        for side in node.values:
            value = self._value(side, scope)
            if isinstance(value, Unknown):
                unknown = value
            elif bool(value) == isinstance(node.op, ast.Or):
                return value
        return unknown or value

    def _comprehension(self, node: ast.ListComp, scope: Scope) -> Any:
        loop = node.generators[0]
        items = self._value(loop.iter, scope)
        if isinstance(items, Unknown):
            return items
        name, inner, made = ast.unparse(loop.target), dict(scope), []
        for item in items or ():
            inner[name] = item
            if all(self._value(test, inner) for test in loop.ifs):
                made.append(self._value(node.elt, inner))
        return made


def _chain(operators: list[ast.cmpop], sides: tuple[Any, ...]) -> bool:
    return all(_OPERATORS[type(op)](sides[i], sides[i + 1]) for i, op in enumerate(operators))


def _call(function: Callable[..., Any], values: list[Any], keep: bool = True) -> Any:
    """Apply a function, unless a value is unknown: then so is the result, with its known text."""
    if any(isinstance(value, Unknown) for value in values):
        return Unknown("".join(v for v in values if keep and isinstance(v, str))[:200] + "?")
    return function(*values)

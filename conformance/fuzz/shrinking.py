"""Making a failing input as small as it can be while it still fails."""

from collections.abc import Callable, Iterator, Sequence
from itertools import combinations
from typing import Any, TypeVar

from .samples import TAG

T = TypeVar("T")


def shrunk(value: T, smaller: Callable[[T], Iterator[T]], fails: Callable[[T], T | None]) -> T:
    """`fails` gives what failed, which may be a part of what it was given, or None."""
    tried = {repr(value)}
    while True:
        for candidate in smaller(value):
            if repr(candidate) not in tried:
                tried.add(repr(candidate))
                if (failing := fails(candidate)) is not None:
                    value = failing
                    break
        else:
            return value


def toward(filler: Any, value: Any) -> Iterator[Any]:
    """Values that are one step nearer to an ordinary one."""
    if isinstance(value, dict):
        known = filler if isinstance(filler, dict) else {}
        yield from ({**value, name: known[name]} for name in known if name not in value)
        for name, member in value.items():
            if name not in known:
                yield {k: v for k, v in value.items() if k != name}
            elif repr(member) != repr(known[name]):
                yield {**value, name: known[name]}
        for name, member in value.items():
            if repr(member) != repr(known.get(name)):
                yield from ({**value, name: less} for less in toward(known.get(name), member))
    elif isinstance(value, list):
        yield from _without_runs(value)
        for index, item in enumerate(value[:3]):
            yield from ([*value[:index], less, *value[index + 1 :]] for less in toward(None, item))
    elif isinstance(value, str):
        kept = value[: value.index(TAG) + len(TAG)] if TAG in value else ""
        rest = value[len(kept) :]
        if len(rest) > 100:
            yield from (kept + rest[: len(rest) - cut] for cut in _halves(len(rest)))
        else:
            yield from (kept + "".join(less) for less in _without_runs(rest))
    elif type(value) is int:
        yield from (value - step * (1 if value > 0 else -1) for step in _halves(abs(value)))


def _halves(size: int) -> Iterator[int]:
    while size:
        yield size
        size //= 2


def _without_runs(items: Sequence[T]) -> Iterator[list[T]]:
    for size in _halves(len(items)):
        for start in range(0, len(items), size):
            yield [*items[:start], *items[start + size :]]


def without_members(arguments: dict[str, Any]) -> Iterator[dict[str, Any]]:
    return ({k: v for k, v in arguments.items() if k != name} for name in reversed(arguments))


def shorter(moves: list[T]) -> Iterator[list[T]]:
    """Sequences with a run of moves left out, or any two, which may only undo each other."""
    yield from ([*less, moves[-1]] for less in _without_runs(moves[:-1]))
    for pair in combinations(range(len(moves) - 1), 2) if len(moves) <= 10 else ():
        yield [move for place, move in enumerate(moves) if place not in pair]

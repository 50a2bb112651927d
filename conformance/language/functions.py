"""The functions that `${...}` offers in every scenario."""

import hashlib
import json
import re
from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeVar

from ..wire.jsonrpc import members
from ..wire.mirror import marks_problem
from .tables import rows

MAX_LENGTH = 4 * 2**20
MAX_REPEATS = 10_000
INTEGER = r"-?(?:[0-9]{1,3}(?:[,._' \u00a0\u202f][0-9]{3}){1,6}(?![0-9])|[0-9]{1,30})"
"""A whole number, with or without grouped thousands."""

T = TypeVar("T")
Functions = Mapping[str, Callable[..., Any]]


def as_text(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def as_integer(text: Any) -> int:
    return int(re.sub(r"[,._'\s]", "", text) if isinstance(text, str) else text)


def utf16_length(text: str) -> int:
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


def bounded(length: int) -> int:
    if length > MAX_LENGTH:
        raise ValueError(f"the result would be longer than {MAX_LENGTH:,}")
    return length


def strings(value: Any) -> list[str]:
    """Every string inside a JSON value, keys aside."""
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list | tuple):
        return [text for item in value for text in strings(item)]
    return [value] if isinstance(value, str) else []


def pad(text: str, length: int, filler: str = "-abcdefghijklmnopqrstuvwxyz") -> str:
    # The filler varies, so that a cut in the wrong place shows.
    missing = bounded(length) - len(text)
    if missing < 0:
        raise ValueError(f"the text is already longer than {length}")
    return text + (filler * (missing // len(filler) + 1))[:missing]


def shuffled(items: Iterable[T], *seed: Any) -> list[T]:
    """In an order that only the seed and the number of items decide, in every Python version."""

    def lot(placed: tuple[int, T]) -> bytes:
        return hashlib.sha256(f"{key} {placed[0]}".encode()).digest()

    key = json.dumps(seed)
    return [item for _, item in sorted(enumerate(items), key=lot)]


def _range(*bounds: int) -> list[int]:
    numbers = range(*bounds)
    if len(numbers) > MAX_REPEATS:
        raise ValueError(f"a range holds at most {MAX_REPEATS:,} numbers")
    return list(numbers)


def _join(items: list[Any], separator: str = "") -> str:
    texts = [as_text(item) for item in items]
    bounded(sum(len(text) + len(separator) for text in texts))
    return separator.join(texts)


def _schema_problem(schema: Any, dialect: str = "") -> str | None:
    from ..wire import schemas

    undeclared = dialect and isinstance(schema, dict)
    return schemas.problem({"$schema": dialect} | schema if undeclared else schema)


FUNCTIONS: Functions = {
    "all": all,
    "any": any,
    "char": chr,
    "count": lambda whole, part: whole.count(part),
    "find": lambda pattern, text: re.findall(pattern, text),
    "flat": lambda items: [member for item in items for member in members(item)],
    "header_problem": marks_problem,
    "int": as_integer,
    "join": _join,
    "len": lambda value: 0 if value is None else len(value),
    "lines": lambda text: [line.strip() for line in text.split("\n") if line.strip()],
    "lower": str.lower,
    "max": max,
    "min": min,
    "numbers": lambda text: [abs(as_integer(number)) for number in re.findall(INTEGER, text)],
    "pad": pad,
    "range": _range,
    "rows": rows,
    "schema_problem": _schema_problem,
    "shuffled": shuffled,
    "sorted": sorted,
    "strings": strings,
    "text": as_text,
    "trim": str.strip,
    "unique": lambda items: list(dict.fromkeys(items)),
    "upper": str.upper,
}

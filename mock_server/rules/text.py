"""How text is counted, cut and laid out, for every tool."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

Rows = Sequence[Sequence[str]]


def one_line(text: str) -> str:
    return " ".join(text.splitlines())


def cut(text: str, length: int) -> str:
    return text[:length]


def identifier(kind: str, digits: str) -> str:
    return f"{kind}_{digits[:16]}"


def cell(text: str) -> str:
    return one_line(text).replace("|", "\\|")


def table(header: Sequence[str], rows: Rows) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in [header, ["---"] * len(header), *rows])


@dataclass(frozen=True)
class TextParts:
    length: Callable[[str], int] = len
    cut: Callable[[str, int], str] = cut
    number: Callable[[int], str] = "{:,}".format
    identifier: Callable[[str, str], str] = identifier
    cell: Callable[[str], str] = cell
    table: Callable[[Sequence[str], Rows], str] = table

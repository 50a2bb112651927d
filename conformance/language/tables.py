"""Reading a Markdown table, however it is padded."""

import re

_BAR = re.compile(r"(?<!\\)\|")
_RULE = re.compile(r"[\s|:+]*-[\s|:+-]*")


def _cells(line: str) -> list[str]:
    return _BAR.split(line.strip().removeprefix("|").removesuffix("|"))


def _plain(cell: str) -> str:
    cell = cell.strip()
    for mark in ("**", "`"):
        if len(cell) > 2 * len(mark) and cell.startswith(mark) and cell.endswith(mark):
            cell = cell[len(mark) : -len(mark)]
    return cell


def table(text: str) -> tuple[list[str], list[dict[str, str]]]:
    """The headings and rows of the first table. Surplus bars are taken as the first cell's text."""
    lines = [line for line in text.split("\n") if "|" in line]
    if not lines:
        return [], []
    headings = [_plain(cell) for cell in _cells(lines[0])]
    body = lines[2:] if lines[1:] and _RULE.fullmatch(lines[1]) else lines[1:]
    found = []
    for cells in map(_cells, body):
        first = len(cells) - len(headings) + 1
        if first > 0:
            values = ["|".join(cells[:first]), *cells[first:]]
            found.append(dict(zip(headings, map(_plain, values), strict=True)))
    return headings, found


def rows(text: str) -> list[dict[str, str]]:
    return table(text)[1]

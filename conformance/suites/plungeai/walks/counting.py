"""Whether one way of counting characters explains every usage that a server has shown."""

from itertools import product

from ....language.functions import utf16_length
from ..functions import ratios

_OVERHEADS = range(9)
_WAYS = [list(way) for way in product((False, True), _OVERHEADS, _OVERHEADS)]
"""Whether UTF-16 units count, what counts between entries, and what around them all."""


def countings(ways: list[list[int]] | None, text: str, entries: list[str]) -> list[list[int]]:
    """Those of `ways`, or of all, that give a "used/limit" or "left/limit" in `text`."""
    ways = _WAYS if ways is None else ways
    shown = {figure for part, limit in ratios(text) for figure in (part, limit - part)}
    if not entries or not shown:
        return ways if not shown or shown.intersection(_OVERHEADS) else []
    sizes = sum(map(len, entries)), sum(map(utf16_length, entries))
    return [way for way in ways if sizes[way[0]] + way[1] * (len(entries) - 1) + way[2] in shown]

"""Cases with several changes at once: pairs of boundaries, and generated values. Pure."""

import random
from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import Any

from .edges import Edge, Tier
from .samples import TAG
from .subjects import Arguments, Subject
from .validity import Validity

PAIR, GENERATED = "pairs of boundaries", "generated"
_MOST_PAIRED = 200
_BULKY = 5000


def _usable(subject: Subject, edges: Sequence[Edge]) -> list[Edge]:
    """Edges that get past validation, and so can meet another in the tool's own code."""
    return [
        edge
        for edge in edges
        if edge.path and subject.reader.read(edge.value).validity is not Validity.INVALID
    ]


def _laid_over(value: Any, edge_value: Any, path: Sequence[str | int]) -> Any:
    """`value`, with what `edge_value` has at `path`."""
    if not path or not isinstance(value, dict) or not isinstance(edge_value, dict):
        return edge_value
    name = path[0]
    if name not in edge_value:
        return {key: member for key, member in value.items() if key != name}
    return {**value, name: _laid_over(value.get(name), edge_value[name], path[1:])}


def _apart(first: Edge, second: Edge) -> bool:
    shared = min(len(first.path), len(second.path))
    return first.path[:shared] != second.path[:shared]


def _is_small(edge: Edge) -> bool:
    return len(str(edge.value)) < _BULKY


def pairs(subject: Subject, filler: Arguments, edges: Sequence[Edge], most: int) -> list[Edge]:
    """Two of the parameters that the filler uses, each at a boundary. The plainest come first."""
    used = [
        edge
        for edge in _usable(subject, edges)
        if edge.path[0] in filler and edge.value != filler and (edge.inside or _is_small(edge))
    ]
    used = sorted(used, key=lambda edge: edge.tier)[:_MOST_PAIRED]
    chosen = [
        (a, b)
        for a, b in combinations(used, 2)
        if a.tier is Tier.BOUNDS and _apart(a, b) and (b.tier is Tier.BOUNDS or _is_small(a))
    ]
    # Shuffled the same way in every run, so that no one parameter takes all the places.
    random.Random(0).shuffle(chosen)
    chosen.sort(key=lambda pair: (pair[1].tier is not Tier.BOUNDS, sum(not e.inside for e in pair)))
    made = [Edge(PAIR, _laid_over(a.value, b.value, b.path)) for a, b in chosen[:most]]
    gap = "there are more pairs of boundaries than a run of this --effort tries"
    return made + [Edge("further pairs", gap=gap)] * (len(chosen) > most)


def generated(
    subject: Subject,
    filler: Arguments,
    edges: Sequence[Edge],
    drawn: Sequence[Arguments],
    chance: random.Random,
    count: int,
) -> Iterator[Edge]:
    """Mixes of the filler, generated values and boundaries.

    A generated object alone seldom gets past a tool's own checks, or carries the tag that the
    guard asks for, so most cases keep part of the filler.
    """
    small = [edge for edge in _usable(subject, edges) if _is_small(edge)]
    for _ in range(count):
        value, donor = dict(filler), chance.choice(drawn) if drawn else {}
        for name in chance.sample(list(donor), min(len(donor), chance.randint(1, 3))):
            ordinary, member = filler.get(name), donor[name]
            tagged = isinstance(ordinary, str) and TAG in ordinary and isinstance(member, str)
            value[name] = f"{ordinary}{member}" if tagged and chance.random() < 0.8 else member
        for edge in chance.sample(small, min(len(small), chance.randint(0 if drawn else 2, 3))):
            value = _laid_over(value, edge.value, edge.path)
        yield Edge(GENERATED, value)

"""The runs before the one that is shown."""

from collections import Counter
from dataclasses import dataclass
from typing import Self

from ..results import Report, Verdict
from .comparison import Comparison
from .standing import Standing, coverage, tally, verdict


@dataclass(frozen=True, slots=True)
class Point:
    """As much of a run as a trend needs, so that many runs fit in memory."""

    name: str
    started: str
    verdict: Verdict
    counts: Counter[Standing]
    checked: int
    total: int

    @classmethod
    def of(cls, name: str, report: Report) -> Self:
        checked, total, _ = coverage(report)
        return cls(name, report.started, verdict(report), tally(report), checked, total)


@dataclass(frozen=True, slots=True)
class History:
    """Every run, the oldest first, and what changed between the last two."""

    points: tuple[Point, ...]
    comparison: Comparison

"""How a result and a run stand, worked out once so that every format agrees."""

from collections import Counter
from collections.abc import Callable
from enum import StrEnum

from ..results import Finding, Outcome, Report, Requirement, Result, Verdict


class Standing(StrEnum):
    """An outcome together with its marks, the most pressing first."""

    FAILED = "failed"
    STALE = "stale"
    ERROR = "error"
    FLAKY = "flaky"
    EXCUSED = "excused"
    WARNED = "warned"
    SKIPPED = "skipped"
    PASSED = "passed"

    @property
    def fails(self) -> bool:
        return self in (Standing.FAILED, Standing.STALE)

    @property
    def label(self) -> str:
        """The words that follow a count."""
        return _LABELS.get(self, self.value)


_LABELS = {
    Standing.STALE: "stale in the baseline",
    Standing.ERROR: "not judged",
    Standing.EXCUSED: "known to fail",
    Standing.WARNED: "passed with warnings",
}


TONES = {
    Verdict.PASS: Standing.PASSED,
    Verdict.FAIL: Standing.FAILED,
    Verdict.INCONCLUSIVE: Standing.ERROR,
}


def is_judged(result: Result) -> bool:
    return result.outcome in (Outcome.PASSED, Outcome.FAILED) or result.fails


def standing(result: Result) -> Standing:
    excused = any(finding.excuse is not None and not finding.warning for finding in result.findings)
    if any(finding.fails for finding in result.findings):
        return Standing.FAILED
    if result.outcome is Outcome.FAILED and not excused:
        return Standing.FAILED
    if result.stale:
        return Standing.STALE
    if result.outcome is Outcome.ERROR:
        return Standing.ERROR
    if excused:
        return Standing.EXCUSED
    if result.flaky:
        return Standing.FLAKY
    if result.outcome is Outcome.SKIPPED:
        return Standing.SKIPPED
    return Standing.WARNED if result.findings else Standing.PASSED


def finding_standing(finding: Finding) -> Standing:
    if finding.fails:
        return Standing.FAILED
    return Standing.WARNED if finding.warning else Standing.EXCUSED


def verdict(report: Report) -> Verdict:
    """The report's verdict, except that a partial run never shows as a pass."""
    if report.interrupted and report.verdict is Verdict.PASS:
        return Verdict.INCONCLUSIVE
    return report.verdict


def partial_mark(report: Report) -> str:
    """What follows the verdict wherever it is a heading."""
    return " (interrupted)" if report.interrupted else ""


def tally(report: Report) -> Counter[Standing]:
    return Counter(map(standing, report.results))


def tally_text(counts: Counter[Standing]) -> str:
    parts = [f"{counts[kind]:,} {kind.label}" for kind in Standing if counts[kind]]
    return ", ".join(parts) or "nothing ran"


def coverage(report: Report) -> tuple[int, int, str]:
    """How many were checked, out of how many, of what. Without requirements, scenarios count."""
    if report.coverage.total:
        return report.coverage.checked, report.coverage.total, "requirement"
    return sum(map(is_judged, report.results)), len(report.results), "scenario"


def checked_text(report: Report) -> str:
    checked, total, unit = coverage(report)
    return f"{checked:,} of {count(total, unit)} checked"


def gains(report: Report) -> list[tuple[str, str]]:
    """Each option that would check more, with the words that say how much."""
    would_add = Counter(report.coverage.would_add)
    if not report.coverage.total:
        would_add = Counter(result.remedy for result in report.results if result.remedy)
    return [(option, f" would add {n:,}") for option, n in would_add.most_common() if n]


def coverage_text(report: Report, quote: Callable[[str], str] = "`{}`".format) -> str:
    best = gains(report)[:3]  # the skips name the rest
    return "; ".join([checked_text(report), *(quote(it) + gain for it, gain in best)])


def verdict_line(report: Report) -> str:
    return (
        f"{verdict(report).upper()}{partial_mark(report)}: {tally_text(tally(report))} "
        f"in {report.seconds:.1f} s. {coverage_text(report)}"
    )


def catalogue(report: Report) -> dict[str, Requirement]:
    return {entry.requirement.id: entry.requirement for entry in report.requirements}


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"

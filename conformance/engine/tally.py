"""From results to standings by requirement, coverage and the verdict. Pure."""

from collections import defaultdict
from collections.abc import Sequence

from ..language.loader import Suite
from ..results import Coverage, Level, Outcome, RequirementResult, Result, Verdict


def requirements(suite: Suite, results: Sequence[Result]) -> tuple[RequirementResult, ...]:
    """The suite's own requirements, and any other that a result names or broke."""
    covering: dict[str, list[Result]] = defaultdict(list)
    checked, failed, warned = set[str](), set[str](), set[str]()
    for result in results:
        checked.update(result.checked)
        broke = [name for found in result.findings for name in found.requirements]
        for name in dict.fromkeys((*result.covers, *broke)):
            covering[name].append(result)
        for found in result.findings:
            (warned if found.warning else failed).update(found.requirements)

    def outcome(name: str) -> Outcome:
        if name in failed:
            return Outcome.FAILED
        if any(result.outcome is Outcome.ERROR for result in covering[name]):
            return Outcome.ERROR
        return Outcome.PASSED if name in checked else Outcome.SKIPPED

    return tuple(
        RequirementResult(
            requirement, outcome(name), tuple(r.id for r in covering[name]), name in warned
        )
        for name, requirement in suite.requirements.items()
        if name in suite.own or name in covering
    )


def coverage(standings: Sequence[RequirementResult], results: Sequence[Result]) -> Coverage:
    observable = [s for s in standings if s.requirement.level is not Level.UNOBSERVABLE]
    unchecked = {s.requirement.id for s in observable if s.outcome is Outcome.SKIPPED}
    gains: dict[str, set[str]] = defaultdict(set)
    for result in results:
        if result.remedy:
            gains[result.remedy] |= unchecked.intersection(result.covers)
    return Coverage(
        checked=sum(s.outcome in (Outcome.PASSED, Outcome.FAILED) for s in observable),
        total=len(observable),
        would_add={
            remedy: len(gains[remedy]) for remedy in sorted(gains, key=len) if gains[remedy]
        },
    )


def choices(results: Sequence[Result]) -> dict[str, str]:
    return {name: seen for result in results for name, seen in result.choices.items()}


def gaps(results: Sequence[Result], *, require_complete: bool) -> list[str]:
    """Why these results are too few to pass."""
    skipped = sum(result.outcome is Outcome.SKIPPED for result in results)
    if not results:
        return ["no scenario was selected"]
    if skipped == len(results):
        return ["every scenario was skipped"]
    return [f"--require-complete, and {skipped} skipped"] if skipped and require_complete else []


def verdict(results: Sequence[Result], problems: Sequence[str]) -> Verdict:
    if any(result.fails for result in results):
        return Verdict.FAIL
    if problems or any(result.outcome is Outcome.ERROR for result in results):
        return Verdict.INCONCLUSIVE
    return Verdict.PASS

"""junit.xml, in the subset that Jenkins, GitLab and GitHub's test reporters all read."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping

from ..results import Report, Requirement, Result, Verdict
from .escaping import markup, one_line
from .failure import describe, headline
from .notes import problems
from .standing import Standing, catalogue, standing, tally, verdict, verdict_line

# A known failure is skipped, as pytest writes an expected one: it neither fails nor passes.
_ELEMENTS = {
    Standing.FAILED: "failure",
    Standing.STALE: "failure",
    Standing.ERROR: "error",
    Standing.EXCUSED: "skipped",
    Standing.SKIPPED: "skipped",
}
_NAME = "plunge-conformance"


def render(report: Report) -> Iterator[str]:
    requirements = catalogue(report)
    areas: dict[str, list[Result]] = defaultdict(list)
    for result in report.results:
        areas[result.id.partition("/")[0] if "/" in result.id else "scenarios"].append(result)
    counts = tally(report)
    whole = _standing_of_run(report, counts)
    totals = _totals(counts + Counter([whole] if whole else []))
    del totals["skipped"]  # Jenkins's schema has no such attribute on the root.
    yield '<?xml version="1.0" encoding="UTF-8"?>\n'
    yield _open("testsuites", name=_NAME, **totals, time=f"{report.seconds:.3f}")
    for area, results in areas.items():
        seconds = sum(result.seconds for result in results)
        totals = _totals(Counter(map(standing, results)))
        yield _open("testsuite", name=area, **totals, time=f"{seconds:.3f}")
        for result in results:
            yield _case(result, area, requirements)
        yield "</testsuite>\n"
    if whole:
        line = verdict_line(report)
        yield _open("testsuite", name=_NAME, **_totals(Counter([whole])), time="0")
        yield _open("testcase", classname=_NAME, name="verdict", time="0")
        yield _outcome(whole, one_line(line), "\n".join([line, *problems(report)]))
        yield "</testcase>\n</testsuite>\n"
    yield "</testsuites>\n"


def _standing_of_run(report: Report, counts: Counter[Standing]) -> Standing | None:
    """A case for the run itself, where the scenarios alone would look better than the verdict."""
    if verdict(report) is Verdict.FAIL and not any(kind.fails for kind in counts):
        return Standing.FAILED
    if verdict(report) is Verdict.PASS:
        return None
    unexplained = verdict(report) is Verdict.INCONCLUSIVE and not counts[Standing.ERROR]
    return Standing.ERROR if unexplained or problems(report) else None


def _totals(counts: Counter[Standing]) -> dict[str, str]:
    elements = Counter(_ELEMENTS.get(kind) for kind in counts.elements())
    return {
        "tests": str(counts.total()),
        "failures": str(elements["failure"]),
        "errors": str(elements["error"]),
        "skipped": str(elements["skipped"]),
    }


def _case(result: Result, area: str, requirements: Mapping[str, Requirement]) -> str:
    kind = standing(result)
    start = _open("testcase", classname=area, name=result.id, time=f"{result.seconds:.3f}")
    if kind is Standing.PASSED:
        return f"{start}</testcase>\n"
    message = f"Known failure: {headline(result)}" if kind is Standing.EXCUSED else headline(result)
    return f"{start}{_outcome(kind, message, describe(result, requirements))}</testcase>\n"


def _outcome(kind: Standing, message: str, text: str) -> str:
    element = _ELEMENTS.get(kind)
    if element is None:
        return f"<system-out>{markup(text)}</system-out>\n"
    return f'<{element} message="{markup(message)}">{markup(text)}</{element}>\n'


def _open(element: str, **attributes: str) -> str:
    written = "".join(f' {name}="{markup(value)}"' for name, value in attributes.items() if value)
    return f"<{element}{written}>\n"

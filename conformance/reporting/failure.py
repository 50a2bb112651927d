"""The plain account of a result, shared by the terminal, JUnit, Markdown and pytest."""

from collections.abc import Iterator, Mapping

from ..results import Finding, Requirement, Result
from .difference import Span, difference
from .escaping import for_log, one_line, shorten

STALE_ADVICE = "passes now: remove it from the baseline, or run with --update-baseline"
FLAKY_ADVICE = "the result changed on a retry"
_INDENT = 15


def describe(result: Result, requirements: Mapping[str, Requirement]) -> str:
    """Why the result is not a plain pass. The text is safe to print and to put in XML."""
    findings = failing_first(result)
    parts = ["\n".join(_finding(finding, result, requirements)) for finding in findings]
    return for_log("\n\n".join(parts + remarks(result)))


def failing_first(result: Result) -> list[Finding]:
    return sorted(result.findings, key=lambda finding: not finding.fails)


def prefix(finding: Finding) -> str:
    """What goes before the message of a finding that fails nothing."""
    return "" if finding.fails else "Warning: " if finding.warning else "Known failure: "


def remarks(result: Result) -> list[str]:
    """What there is to say beyond the findings."""
    lines = [f"The baseline's entry {entry} {STALE_ADVICE}." for entry in result.stale]
    if result.reason:
        lines.append(shorten(result.reason, 2000))
    if result.remedy:
        lines.append(f"It would run with {result.remedy}.")
    if result.flaky:
        lines.append(f"Flaky: {FLAKY_ADVICE}.")
    return lines


def headline(result: Result) -> str:
    """The most pressing thing about a result, in one line."""
    failing = [finding.message for finding in result.findings if finding.fails]
    others = [finding.message for finding in result.findings]
    return one_line(next(iter(failing + remarks(result) + others), result.outcome.value))


def location(result: Result, finding: Finding | None = None) -> tuple[str, int]:
    if finding and (finding.file or finding.line):
        return finding.file or result.file, finding.line
    return result.file, result.line


def place(result: Result, finding: Finding | None = None) -> str:
    file, line = location(result, finding)
    return f"{file}:{line}" if file and line else file


def citation(requirement: Requirement) -> str:
    return ", ".join(filter(None, [requirement.level, requirement.page, requirement.section]))


def _finding(
    finding: Finding, result: Result, requirements: Mapping[str, Requirement]
) -> Iterator[str]:
    yield prefix(finding) + shorten(finding.message, 2000).replace("\n", "\n  ")
    rows = [("excused", finding.excuse or "")]
    for name in finding.requirements:
        known = requirements.get(name)
        rows.append(
            ("requirement", f"{name} ({citation(known)})\n{known.statement}" if known else name)
        )
    rows += [("at", place(result, finding)), ("check", finding.check)]
    if finding.expected or finding.actual:
        shown = difference(finding)
        if finding.expected or finding.literal:
            rows.append(("expected", _joined(shown.expected)))
        rows += [("actual", _joined(shown.actual)), ("differs at", shown.note)]
    else:
        rows.append(("response", shorten(finding.response, 1500)))
    if not finding.curl:
        rows.append(("request", shorten(finding.request, 1500)))
    for label, text in rows:
        if text:
            yield f"  {label}:".ljust(_INDENT) + text.replace("\n", "\n" + " " * _INDENT)
    if finding.curl:
        # Later lines stay as they are: indenting one inside quotes would change the request.
        yield "  reproduce:".ljust(_INDENT) + finding.curl


def _joined(spans: tuple[Span, ...]) -> str:
    return "".join(span.text for span in spans) or "(empty)"

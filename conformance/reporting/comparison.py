"""What changed from one run to the next.

Only scenario ids, check names and outcomes are compared. Messages and answers hold tags, the
server's ids and timings, which differ in every run.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum

from ..results import Finding, Outcome, Report, Result, Verdict
from .notes import Note
from .standing import Standing, count, is_judged, verdict
from .tool_changes import tool_changes


class Kind(StrEnum):
    BROKE = "broke"
    LOST = "lost"
    BREAKING_TOOL = "breaking-tool-change"
    EXCUSED = "excused"
    FLAKY = "flaky"
    WARNING = "warning"
    FIXED = "fixed"
    GAINED = "gained"
    TOOL = "tool-change"
    CHOICE = "choice"
    SETTING = "setting"


REGRESSIONS = (Kind.BROKE, Kind.LOST, Kind.BREAKING_TOOL)
_HEADINGS = {
    Kind.BROKE: ("Broke", Standing.FAILED),
    Kind.LOST: ("No longer checked", Standing.FAILED),
    Kind.BREAKING_TOOL: ("Breaking tool changes", Standing.FAILED),
    Kind.EXCUSED: ("Broke, but excused by the baseline", Standing.EXCUSED),
    Kind.FLAKY: ("Became flaky", Standing.FLAKY),
    Kind.WARNING: ("New warnings", Standing.WARNED),
    Kind.FIXED: ("Fixed", Standing.PASSED),
    Kind.GAINED: ("Newly checked", Standing.PASSED),
    Kind.TOOL: ("Compatible tool changes", Standing.SKIPPED),
    Kind.CHOICE: ("Changed open choices", Standing.SKIPPED),
    Kind.SETTING: ("Other differences", Standing.SKIPPED),
}


@dataclass(frozen=True, slots=True)
class Change:
    """`subject` is a scenario, a requirement, a tool or a choice, and `check` is within it."""

    kind: Kind
    subject: str
    detail: str = ""
    check: str = ""

    def __str__(self) -> str:
        subject = f"{self.subject} [{self.check}]" if self.check else self.subject
        return f"{subject}: {self.detail}" if self.detail else subject


@dataclass(frozen=True, slots=True)
class Comparison:
    """`doubt` says why finding no regression proves little."""

    changes: tuple[Change, ...]
    doubt: str = ""

    @property
    def regressions(self) -> int:
        return sum(change.kind in REGRESSIONS for change in self.changes)

    @property
    def verdict(self) -> Verdict:
        if self.regressions:
            return Verdict.FAIL
        return Verdict.INCONCLUSIVE if self.doubt else Verdict.PASS

    @property
    def headline(self) -> str:
        others = len(self.changes) - self.regressions
        if self.regressions:
            text = count(self.regressions, "regression")
            return f"{text} and {count(others, 'other change')}" if others else text
        text = f"{count(others, 'change')} and no regression" if others else "No change"
        return f"{text}, but {self.doubt}" if self.doubt else text

    def notes(self) -> list[Note]:
        return [
            Note(title, tone, lines)
            for kind, (title, tone) in _HEADINGS.items()
            if (lines := tuple(str(change) for change in self.changes if change.kind is kind))
        ]


def compare(old: Report, new: Report) -> Comparison:
    before, after = ({result.id: result for result in run.results} for run in (old, new))
    still_checked = {name for result in new.results for name in result.checked}
    changes = [
        change
        for name in sorted(before | after)
        for change in _scenario(name, before.get(name), after.get(name), still_checked)
    ]
    changes += _target(old, new)
    doubt = ""
    if verdict(new) is Verdict.INCONCLUSIVE or new.interrupted:
        doubt = "the new run is inconclusive"
    elif not any(map(is_judged, old.results)):
        doubt = "the old run checked nothing"
    return Comparison(tuple(changes), doubt)


def _scenario(
    name: str, old: Result | None, new: Result | None, still_checked: set[str]
) -> Iterator[Change]:
    judged_before = old is not None and is_judged(old)
    if new is None or not is_judged(new):
        if judged_before:
            yield Change(Kind.LOST, name, _why_not(new))
        return
    missed_before = {finding.check: finding for finding in old.findings} if old else {}
    missed_now = {finding.check: finding for finding in new.findings}
    for check, finding in missed_now.items():
        earlier = missed_before.get(check)
        if earlier is None or (earlier.warning and not finding.warning):
            kind = (
                Kind.BROKE if finding.fails else Kind.WARNING if finding.warning else Kind.EXCUSED
            )
            first = "" if judged_before else " (not checked in the old run)"
            yield Change(kind, name, finding.message + first, check)
    failed_before = old is not None and old.outcome is Outcome.FAILED
    if new.outcome is Outcome.FAILED and not new.findings and not failed_before:
        yield Change(Kind.BROKE, name, new.reason)
    if new.flaky and not (old and old.flaky):
        yield Change(Kind.FLAKY, name)
    if old is None or not judged_before:
        if new.outcome is Outcome.PASSED:
            yield Change(Kind.GAINED, name)
        return
    for check, finding in missed_before.items():
        if check not in missed_now and _was_reached(finding, new):
            yield Change(Kind.FIXED, name, f"was: {finding.message}", check)
    # A new failure cuts its scenario short, and is already reported as the cause.
    if not any(finding.fails and finding.check not in missed_before for finding in new.findings):
        for requirement in old.checked:
            if requirement not in still_checked:
                yield Change(Kind.LOST, requirement, f"{name} no longer checks it")


def _was_reached(finding: Finding, new: Result) -> bool:
    """A check that is missing from a failed scenario may lie beyond the step where it stopped."""
    if new.outcome is Outcome.PASSED:
        return True
    held = set(new.checked).difference(*(other.requirements for other in new.findings))
    return bool(finding.requirements) and held.issuperset(finding.requirements)


def _why_not(result: Result | None) -> str:
    if result is None:
        return "not in the new run"
    state = "skipped" if result.outcome is Outcome.SKIPPED else "could not be judged"
    return f"{state}: {result.reason}" if result.reason else state


def _target(old: Report, new: Report) -> Iterator[Change]:
    if old.suite_digest != new.suite_digest:
        yield Change(Kind.SETTING, "suite", "the runs used different scenarios")
    for name in sorted(old.choices.keys() & new.choices.keys()):
        if old.choices[name] != new.choices[name]:
            yield Change(Kind.CHOICE, name, f"was {old.choices[name]}, now {new.choices[name]}")
    before, after = old.target, new.target
    if not all(target.revision or target.tools for target in (before, after)):
        return  # A server that was never reached has not removed its tools.
    for change in tool_changes(before.tools, after.tools):
        kind = Kind.BREAKING_TOOL if change.breaking else Kind.TOOL
        yield Change(kind, change.subject, change.detail)
    for subject, was, now in (
        ("server", before.server, after.server),
        ("MCP revision", before.revision, after.revision),
        ("features", ", ".join(sorted(before.features)), ", ".join(sorted(after.features))),
    ):
        if was != now:
            yield Change(Kind.SETTING, subject, f"was {was or 'none'}, now {now or 'none'}")

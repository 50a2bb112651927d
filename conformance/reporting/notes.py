"""What a run has to say besides its failures, summed up once for every format that people read."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from ..results import Outcome, Report
from .failure import FLAKY_ADVICE, STALE_ADVICE
from .standing import Standing, count


@dataclass(frozen=True, slots=True)
class Note:
    """A titled list. `tone` says how much it matters."""

    title: str
    tone: Standing
    lines: tuple[str, ...]


def notes(report: Report) -> list[Note]:
    results = report.results
    findings = [(result.id, finding) for result in results for finding in result.findings]
    warnings = ((finding.message, name) for name, finding in findings if finding.warning)
    excuses = ((f.excuse, name) for name, f in findings if f.excuse is not None and not f.warning)
    errors = (
        ("see the problem below" if r.reason in report.problems else r.reason, r.id)
        for r in results
        if r.outcome is Outcome.ERROR
    )
    stale = (f"{r.id}: {entry} {STALE_ADVICE}" for r in results for entry in r.stale)
    every = [
        Note("Warnings", Standing.WARNED, _by_reason(warnings)),
        Note("Known failures, excused by the baseline", Standing.EXCUSED, _by_reason(excuses)),
        Note("Could not be judged", Standing.ERROR, _by_reason(errors)),
        Note("Skipped", Standing.SKIPPED, _skips(report)),
        Note("Stale baseline entries", Standing.STALE, tuple(stale)),
        Note(f"Flaky: {FLAKY_ADVICE}", Standing.FLAKY, tuple(r.id for r in results if r.flaky)),
        Note("Left on the account", Standing.WARNED, report.leftovers),
        Note("Problems", Standing.ERROR, problems(report)),
        Note("Fuzzing", Standing.SKIPPED, _probed(report)),
    ]
    return [note for note in every if note.lines]


def problems(report: Report) -> tuple[str, ...]:
    partial = ("The run was interrupted, so this report is partial.",) if report.interrupted else ()
    return report.problems + partial


def _by_reason(pairs: Iterable[tuple[str, str]]) -> tuple[str, ...]:
    groups: dict[str, dict[str, None]] = defaultdict(dict)
    for reason, name in pairs:
        groups[reason or "no reason given"][name] = None
    return tuple(
        f"{_some(list(names))}: {reason}"
        for reason, names in sorted(groups.items(), key=lambda group: -len(group[1]))
    )


def _some(names: list[str]) -> str:
    return ", ".join(names[:2]) + (f" and {len(names) - 2:,} more" if len(names) > 2 else "")


def _skips(report: Report) -> tuple[str, ...]:
    groups: dict[tuple[str, str], int] = defaultdict(int)
    for result in report.results:
        if result.outcome is Outcome.SKIPPED:
            groups[result.reason or "no reason given", result.remedy] += 1
    return tuple(
        f"{count(number, 'scenario')}: {reason}"
        + (f" (run with {remedy})" if remedy and remedy not in reason else "")
        for (reason, remedy), number in sorted(groups.items(), key=lambda group: -group[1])
    )


def _probed(report: Report) -> tuple[str, ...]:
    if not report.probed:
        return ()
    tried = [entry for entry in report.probed if entry.tried]
    total = (
        f"Tried {count(sum(len(entry.tried) for entry in tried), 'kind')} of input on "
        f"{count(len(tried), 'parameter')} of {count(len({e.tool for e in tried}), 'tool')}."
    )
    untested = _by_reason(
        (reason, ".".join(filter(None, [entry.tool, entry.parameter])))
        for entry in report.probed
        for reason in entry.untested.values()
    )
    return (total, *(f"Not fully tested: {line}" for line in untested))

"""Known failures: single checks that are excused, each with a reason."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

import yaml

from ..language import documents, formats
from ..results import Finding, Outcome, Result

FORMAT_VERSION = 1


@dataclass(frozen=True, slots=True)
class Baseline:
    """Reasons by scenario and check. While `updating`, every failure is found and excused."""

    known: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    updating: bool = False


def read(path: Path, *, updating: bool = False) -> Baseline:
    known: dict[str, dict[str, str]] = {}
    if path.exists() or not updating:
        document = documents.read_one(path)
        formats.validate(document, "baseline")
        for entry in document.value["known"] or ():
            typed = {**entry, **entry.spellings}
            known.setdefault(typed["scenario"], {})[typed["check"]] = typed["reason"]
    return Baseline(known, updating)


def updated(baseline: Baseline, results: Iterable[Result]) -> Baseline:
    """Entries for what fails now. Old reasons stay, and so do entries that were not tried."""
    known = {scenario: dict(checks) for scenario, checks in baseline.known.items()}
    for result in results:
        checks = known.setdefault(result.id, {})
        for check in result.stale:
            del checks[check]
        for found in result.findings if result.outcome is Outcome.FAILED else ():
            if not found.warning:
                checks.setdefault(found.check, f"Not yet explained: {found.message}")
    return Baseline({scenario: checks for scenario, checks in known.items() if checks})


def excused(findings: Iterable[Finding], excuses: Mapping[str, str]) -> tuple[Finding, ...]:
    return tuple(replace(found, excuse=excuses.get(found.check)) for found in findings)


def applied(baseline: Baseline, result: Result) -> Result:
    """How a result stands under the baseline that was just `updated` from it."""
    excuses = baseline.known.get(result.id, {})
    return replace(result, stale=(), findings=excused(result.findings, excuses))


def render(baseline: Baseline) -> str:
    entries = [
        {"scenario": scenario, "check": check, "reason": reason}
        for scenario, checks in sorted(baseline.known.items())
        for check, reason in checks.items()
    ]
    fields = {"format_version": FORMAT_VERSION, "known": entries}
    return yaml.safe_dump(fields, sort_keys=False, width=1000, allow_unicode=True)

"""What a fuzzing run has found and tried so far, and the results that this comes to."""

import threading
from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field, replace

from ..engine.baseline import Baseline, excused
from ..engine.effects import ALLOWABLE
from ..engine.stops import Skip, Stop
from ..results import Finding, Outcome, Probed, Result

OUT_OF_TIME = Skip("--max-time ended before it was done", "--max-time SECONDS")


@dataclass(slots=True)
class Entry:
    """One result in the making. It passes only once something was `judged`."""

    title: str
    covers: tuple[str, ...]
    judged: bool = False
    checked: set[str] = field(default_factory=set)
    findings: dict[str, Finding] = field(default_factory=dict)
    skips: Counter[tuple[str, str]] = field(default_factory=Counter)
    error: str = ""
    cut: str = ""
    """An error, unless some call of the run is known to cut the connections of others."""
    flaky: bool = False
    repeatable: bool = False
    """Whether all its fixed cases ran, so that a known failure which did not recur is gone."""

    def skip(self, skip: Skip) -> None:
        self.skips[str(skip), skip.remedy] += 1


class Scorecard:
    def __init__(self) -> None:
        self.entries: dict[str, Entry] = {}
        self.cuts = False
        self.lock = threading.RLock()
        self._tried: dict[tuple[str, str], dict[str, None]] = defaultdict(dict)
        self._untested: dict[tuple[str, str], dict[str, str]] = defaultdict(dict)

    def entry(self, name: str, title: str, covers: tuple[str, ...] = ()) -> Entry:
        return self.entries.setdefault(name, Entry(title, covers))

    def tried(self, tool: str, parameter: str, label: str) -> None:
        self._tried[tool, parameter][label] = None

    def untested(self, tool: str, parameter: str, label: str, why: Stop | str) -> None:
        remedy = f" (run with {why.remedy})" if isinstance(why, Skip) and why.remedy else ""
        self._untested[tool, parameter].setdefault(label, f"{why}{remedy}")

    def probed(self, redact: Callable[[str], str]) -> tuple[Probed, ...]:
        def entry(key: tuple[str, str]) -> Probed:
            tried = self._tried[key]
            untested = {k: redact(why) for k, why in self._untested[key].items() if k not in tried}
            tool, parameter = map(redact, key)
            return Probed(tool, parameter, tuple(sorted(tried)), dict(sorted(untested.items())))

        return tuple(map(entry, sorted({*self._tried, *self._untested})))

    def results(self, baseline: Baseline, stop: Stop) -> list[Result]:
        """`stop` says why an entry that has no word of its own was not judged."""
        for entry in self.entries.values():
            if entry.cut and not self.cuts:
                entry.error, entry.flaky = entry.error or entry.cut, True
        return [_result(name, entry, baseline, stop) for name, entry in self.entries.items()]


def _result(name: str, entry: Entry, baseline: Baseline, stop: Stop) -> Result:
    excuses = baseline.known.get(name, {})
    findings = excused(entry.findings.values(), excuses)
    result = Result(name, Outcome.PASSED, entry.title, covers=entry.covers, findings=findings)
    failed = any(not found.warning for found in findings)
    if entry.error and not any(found.fails for found in findings):
        return replace(result, outcome=Outcome.ERROR, reason=entry.error, flaky=entry.flaky)
    if not (entry.judged or findings):
        skips = [key for key, _ in entry.skips.most_common()]
        skips = skips or [(str(stop), stop.remedy)]
        reason, remedy = skips[0][0], _joined([remedy for _, remedy in skips])
        return replace(result, outcome=Outcome.SKIPPED, reason=reason, remedy=remedy)
    return replace(
        result,
        outcome=Outcome.FAILED if failed else Outcome.PASSED,
        checked=tuple(sorted(entry.checked)),
        stale=tuple(check for check in excuses if entry.repeatable and check not in entry.findings),
        flaky=entry.flaky,
    )


def _joined(remedies: list[str]) -> str:
    """Every option that some case lacked, each once."""
    options = [option for remedy in remedies for option in f" {remedy}".split(" --")[1:]]
    effects = {
        effect
        for option in options
        if option.startswith("allow ")
        for effect in option.split()[1].split(",")
    }
    allowed = ",".join(effect for effect in ALLOWABLE if effect in effects)
    others = sorted({option for option in options if not option.startswith("allow ")})
    keys = [remedy for remedy in dict.fromkeys(remedies) if remedy and "--" not in remedy]
    return " ".join(
        [*keys, *(f"--{o}" for o in ([f"allow {allowed}"] if allowed else []) + others)]
    )

"""What a run found. `Report` is report.json, the one source of every other output.

All text here is already free of keys and masked where private, but is otherwise as the server sent
it: each renderer escapes it for its own format.
"""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

FORMAT_VERSION = 1


class Level(StrEnum):
    REQUIRED = "required"
    ADVISORY = "advisory"
    DISPUTED = "disputed"
    UNOBSERVABLE = "unobservable"


class Outcome(StrEnum):
    PASSED = "passed"
    FAILED = "failed"
    SKIPPED = "skipped"
    ERROR = "error"


class Verdict(StrEnum):
    PASS = "pass"
    FAIL = "fail"
    INCONCLUSIVE = "inconclusive"

    @property
    def exit_status(self) -> int:
        return {Verdict.PASS: 0, Verdict.FAIL: 1, Verdict.INCONCLUSIVE: 3}[self]


@dataclass(frozen=True, slots=True)
class Requirement:
    """One statement of a specification. `reason` says why no client can observe it."""

    id: str
    level: Level
    statement: str
    page: str
    section: str
    reason: str = ""


@dataclass(frozen=True, slots=True)
class Finding:
    """A check that missed.

    `check` names it within its scenario, the same in every run. A `warning` fails nothing, nor
    does a finding with an `excuse` from the baseline. `literal` says that `expected` is the very
    text that `actual` should have been, so that a diff of the two helps. `request` and `response`
    show the call, cut to a readable length; `exchange` is its `seq` in exchanges.jsonl.
    """

    check: str
    message: str
    requirements: tuple[str, ...] = ()
    file: str = ""
    line: int = 0
    expected: str = ""
    actual: str = ""
    literal: bool = False
    request: str = ""
    response: str = ""
    curl: str = ""
    exchange: int | None = None
    warning: bool = False
    excuse: str | None = None

    @property
    def fails(self) -> bool:
        return not self.warning and self.excuse is None


@dataclass(frozen=True, slots=True)
class Result:
    """How one scenario went.

    `covers` is what it set out to check and `checked` what it did check. `reason` explains a skip
    or an error, and `remedy` is the option that would run a skipped scenario. A failed scenario
    whose findings are all excused keeps its outcome and does not fail the run. `stale` lists
    baseline entries whose check now passes. `choices` are the open choices that it observed.
    `tag` and `accounts` (role to account) are what a replay needs.
    """

    id: str
    outcome: Outcome
    title: str = ""
    file: str = ""
    line: int = 0
    covers: tuple[str, ...] = ()
    checked: tuple[str, ...] = ()
    reason: str = ""
    remedy: str = ""
    findings: tuple[Finding, ...] = ()
    stale: tuple[str, ...] = ()
    flaky: bool = False
    choices: dict[str, str] = field(default_factory=dict)
    seconds: float = 0.0
    tag: str = ""
    accounts: dict[str, str] = field(default_factory=dict)

    @property
    def fails(self) -> bool:
        return bool(self.stale) or any(finding.fails for finding in self.findings)


@dataclass(frozen=True, slots=True)
class RequirementResult:
    """How one requirement fared. An unobservable one is skipped, with no scenarios."""

    requirement: Requirement
    outcome: Outcome
    scenarios: tuple[str, ...] = ()
    warned: bool = False


@dataclass(frozen=True, slots=True)
class Coverage:
    """Observable requirements checked, and how many more each option would add."""

    checked: int = 0
    total: int = 0
    would_add: dict[str, int] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class TargetInfo:
    """What was tested. `address` has no secrets; `tools` is `tools/list` as advertised."""

    address: str
    revision: str | None = None
    server: str = ""
    features: tuple[str, ...] = ()
    tools: tuple[dict[str, Any], ...] = ()


@dataclass(frozen=True, slots=True)
class Latency:
    """Seconds that the calls of one tool took."""

    calls: int
    median: float
    p95: float
    slowest: float


@dataclass(frozen=True, slots=True)
class Probed:
    """What the fuzzer tried on one parameter of a tool, and what it could not, with the reason."""

    tool: str
    parameter: str
    tried: tuple[str, ...] = ()
    untested: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True, slots=True, kw_only=True)
class Report:
    """A whole run.

    `problems` are reasons, beyond single results, why it is inconclusive. `leftovers` is what
    remains on the account. An `interrupted` report is partial. `started` is ISO 8601, in UTC.
    """

    format_version: int
    verdict: Verdict
    command: str
    harness_version: str
    started: str
    seconds: float
    interrupted: bool = False
    target: TargetInfo
    suite_digest: str = ""
    seed: int | None = None
    options: dict[str, Any] = field(default_factory=dict)
    coverage: Coverage = field(default_factory=Coverage)
    problems: tuple[str, ...] = ()
    leftovers: tuple[str, ...] = ()
    calls: int = 0
    model_runs: int = 0
    choices: dict[str, str] = field(default_factory=dict)
    latency: dict[str, Latency] = field(default_factory=dict)
    probed: tuple[Probed, ...] = ()
    requirements: tuple[RequirementResult, ...] = ()
    results: tuple[Result, ...]

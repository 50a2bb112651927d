"""A scenario as an item, and its result in pytest's terms."""

from collections.abc import Callable, Generator, Mapping
from pathlib import Path
from typing import Any

import pytest

from ..language.model import Scenario
from ..reporting.failure import describe
from ..reporting.standing import Standing, standing
from ..results import Requirement, Result
from .options import respelled

PERFORM = pytest.StashKey[Callable[[Scenario], tuple[Result, Mapping[str, Requirement]]]]()
_STANDING = "plunge_standing"
_STATUSES = {
    Standing.ERROR: ("error", "E", "ERROR"),
    Standing.FLAKY: ("flaky", "~", ("FLAKY", {"yellow": True})),
}


class ScenarioItem(pytest.Item):
    def __init__(self, *, scenario: Scenario, **node: Any) -> None:
        super().__init__(**node)
        self.scenario = scenario
        self.standing: Standing | None = None
        self.extra_keyword_matches.update(scenario.covers)

    def runtest(self) -> None:
        result, requirements = self.config.stash[PERFORM](self.scenario)
        self.standing, text = standing(result), describe(result, requirements)
        if self.standing.fails:
            pytest.fail(text, pytrace=False)
        if self.standing is Standing.ERROR:
            pytest.fail(f"Could not be judged: {respelled(text)}", pytrace=False)
        if self.standing is Standing.SKIPPED:
            pytest.skip(respelled(text).replace("\n\n", ". "))
        if text:
            self.add_report_section("call", "conformance", text)
        if self.standing is Standing.EXCUSED:
            pytest.xfail("; ".join(dict.fromkeys(f.excuse for f in result.findings if f.excuse)))

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, self.scenario.line - 1, self.name


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(
    item: pytest.Item,
) -> Generator[None, pytest.TestReport, pytest.TestReport]:
    report = yield
    if isinstance(item, ScenarioItem) and item.standing and report.when == "call":
        setattr(report, _STANDING, item.standing.value)
        if isinstance(report.longrepr, tuple):
            # A skip is shown at the scenario, not at the line above that raised it.
            report.longrepr = (str(item.path), item.scenario.line, report.longrepr[2])
    return report


@pytest.hookimpl(tryfirst=True)
def pytest_report_teststatus(report: pytest.TestReport) -> tuple[str, str, object] | None:
    return _STATUSES.get(vars(report).get(_STANDING, Standing.PASSED))

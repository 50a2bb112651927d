"""The end of a session that ran scenarios: the reports, the summary and the exit status."""

import io
from dataclasses import dataclass
from pathlib import Path

import pytest

from ..engine import survey
from ..engine.stops import Skip
from ..errors import UsageError
from ..reporting.outputs import write_all
from ..reporting.standing import Standing, tally, verdict
from ..reporting.terminal import Terminal
from ..results import Report
from .options import respelled

COMMAND = "pytest"
NOT_REACHED = Skip("pytest did not run it")


def early_end(session: pytest.Session, unreached: int) -> list[str]:
    stopped = session.exitstatus not in (pytest.ExitCode.OK, pytest.ExitCode.TESTS_FAILED)
    stopped = stopped or bool(session.shouldfail or session.shouldstop)
    return ["pytest stopped before the last scenario"] if stopped and unreached else []


@dataclass(frozen=True)
class Closing:
    text: str

    @classmethod
    def begin(cls, session: pytest.Session, report: Report, out: Path) -> None:
        said, verbose = io.StringIO(), session.config.get_verbosity() > 0
        # pytest's own 1 stands unless all that it counts are scenarios that were not judged.
        only_errors = session.testsfailed == tally(report)[Standing.ERROR]
        if session.exitstatus == pytest.ExitCode.OK or (
            session.exitstatus == pytest.ExitCode.TESTS_FAILED and only_errors
        ):
            session.exitstatus = verdict(report).exit_status
        try:
            write_all(report, out)
            items = {result.id for result in report.results} - {survey.NAME}
            Terminal(said, verbose, told=items).finish(report, out)
        except UsageError as error:
            said.write(f"{error}\n")
            session.exitstatus = pytest.ExitCode.USAGE_ERROR
        session.config.pluginmanager.register(cls(respelled(said.getvalue())))

    def pytest_terminal_summary(self, terminalreporter: pytest.TerminalReporter) -> None:
        terminalreporter.write_sep("=", "plunge-conformance")
        terminalreporter.write(self.text.lstrip("\n"))

"""The run behind the items of one pytest process."""

import argparse
import threading
from collections.abc import Mapping
from contextlib import ExitStack, nullcontext
from dataclasses import replace

import pytest

from ..cli import baselines, launch
from ..engine.run import open_run
from ..engine.runner import unrun
from ..language.loader import Suite
from ..language.model import Scenario
from ..reporting.outputs import remove_renderings
from ..results import Outcome, Requirement, Result
from ..suites import PRODUCT
from . import CHANNEL
from .closing import COMMAND, NOT_REACHED, Closing, early_end
from .outcomes import PERFORM
from .worker import Worker


class Execution:
    """Alone it writes the report. As a worker of pytest-xdist it leaves that to the controller."""

    def __init__(
        self, config: pytest.Config, args: argparse.Namespace, suite: Suite, problems: list[str]
    ) -> None:
        self._args, self._suite = args, suite
        self._baseline = baselines.read(args)
        self._results: dict[str, Result] = {}
        channel = getattr(config, "workerinput", {}).get(CHANNEL)
        held = ExitStack()
        config.add_cleanup(held.close)
        options = held.enter_context(launch.target_options(args))()
        self._run = held.enter_context(
            open_run(replace(options, out=None) if channel else options, PRODUCT)
        )
        self._held = held
        self._run.problems += problems
        if not channel:
            remove_renderings(args.out)
        self._worker = Worker(channel, self._run) if channel else None
        jobs = self._run.plan(suite.scenarios) if self._run.connect() else []
        self._jobs = {job.scenario.id: job for job in jobs}
        if self._worker:
            self._worker.introduce(suite)
        config.stash[PERFORM] = self._perform

    def _perform(self, scenario: Scenario) -> tuple[Result, Mapping[str, Requirement]]:
        run, worker = self._run, self._worker
        on_main = threading.current_thread() is threading.main_thread()
        with launch.on_signals(self._interrupt) if on_main else nullcontext():
            job = self._jobs.get(scenario.id)
            if job is None or job.stop:
                result = unrun(scenario, (job and job.stop) or run.halt or NOT_REACHED)
            else:
                if worker:
                    worker.wait_for_turn(job)
                result = run.execute(job, self._suite.requirements, self._baseline)
            earlier = self._results.get(scenario.id, result)
            if result.outcome is Outcome.PASSED and earlier.outcome is not Outcome.PASSED:
                result = replace(result, flaky=True)  # another plugin ran the item again
            self._results[scenario.id] = result
            if worker:
                worker.hand_in(result)
        if run.rig.stopping.is_set():
            raise KeyboardInterrupt
        return result, self._suite.requirements

    def _interrupt(self, *_: object) -> None:
        # One Ctrl-C reaches a worker twice: from the terminal, and by way of the controller.
        if not (self._worker and self._run.rig.stopping.is_set()):
            self._run.interrupt()

    def pytest_keyboard_interrupt(self, excinfo: pytest.ExceptionInfo[BaseException]) -> None:
        if excinfo.type is KeyboardInterrupt:
            self._run.rig.stopping.set()

    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        with self._held:
            nothing = replace(self._suite, scenarios=())
            connecting = list(self._run.results(nothing, self._baseline))
            if self._worker:
                self._worker.leave(nothing, connecting)
                return
            results = [
                self._results.get(scenario.id) or unrun(scenario, NOT_REACHED)
                for scenario in self._suite.scenarios
            ]
            self._run.problems += early_end(session, len(results) - len(self._results))
            report = self._run.report(COMMAND, self._suite, [*connecting, *results])
        Closing.begin(session, report, self._args.out)

"""Testing the tester: the suite must catch each of the mock's faults and accept each style."""

import json
import multiprocessing
import os
import signal
import subprocess
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor, as_completed
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from . import bundled, suites
from .engine.options import Options
from .engine.run import Run, open_run
from .errors import UsageError
from .language.loader import Suite
from .language.model import Group, Scenario, Step
from .results import Level, Outcome, Requirement, Result
from .wire.exchange import NOBODY, Base, Http

FIXTURES = ("empty", "lived-in")
FAULT_PATIENCE = 1.0
"""Seconds to wait for an async run under a fault, which may be that it never finishes."""
_LOOP_WEIGHT = 20


@dataclass(frozen=True, slots=True)
class Fault:
    name: str
    requirement: str
    description: str


@dataclass(frozen=True, slots=True)
class Style:
    """One of the mock's styles, on one fixture."""

    name: str
    fixture: str


@dataclass(frozen=True, slots=True)
class Trial:
    """How a fault or style fared. `details` tell what happened instead, if it is not `sound`."""

    subject: Fault | Style
    sound: bool
    summary: str
    details: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Setup:
    """What a worker process needs. `options` is given the URL of the worker's mock."""

    paths: Sequence[Path]
    options: Callable[[str], Options]


def faults() -> list[Fault]:
    return [Fault(*row) for row in _listing("--list-faults")]


def styles() -> list[Style]:
    return [Style(name, fixture) for name, _ in _listing("--list-styles") for fixture in FIXTURES]


def _listing(option: str) -> list[list[str]]:
    done = subprocess.run(
        [*bundled.COMMAND, option],
        stdout=subprocess.PIPE,
        encoding="utf-8",
        env={**os.environ, "PYTHONIOENCODING": "utf-8"},
    )
    if done.returncode:
        raise UsageError(f"`plunge-mock {option}` failed")
    return [line.split("\t") for line in done.stdout.splitlines()]


def gaps(catalogue: Mapping[str, Requirement], planted: Sequence[Fault]) -> list[str]:
    """Where the catalogue and the faults disagree."""
    broken = {fault.requirement for fault in planted}
    return [
        f"the fault `{fault.name}` names an unknown requirement, `{fault.requirement}`"
        for fault in planted
        if fault.requirement not in catalogue
    ] + [
        f"no fault breaks the requirement `{name}`"
        for name, requirement in catalogue.items()
        if requirement.level in (Level.REQUIRED, Level.DISPUTED) and name not in broken
    ]


class Bench:
    """A suite and one running mock, which is switched from trial to trial."""

    def __init__(self, suite: Suite, options: Options) -> None:
        self._suite, self._options = suite, options

    def try_style(self, style: Style) -> Trial:
        # With no bots named, the suite has to find them in the style's listings.
        options = replace(self._options, settings={})
        if style.fixture == "lived-in":
            # As on a real person's account: every scenario shares it, and none may empty it.
            alone = replace(options.target, control_url=None)
            options = replace(options, target=alone, throwaway=False)
        self._switch(style.fixture, style=style.name)
        with self._connected(options) as run:
            report = run.report("selftest", self._suite, list(run.results(self._suite)))
        alarms = [line for result in report.results for line in _alarms(result)]
        alarms += report.problems
        passed = sum(result.outcome is Outcome.PASSED for result in report.results)
        summary = f"{passed} of {len(report.results)} scenarios ran and passed"
        return Trial(style, not alarms, summary, tuple(alarms))

    def try_fault(self, fault: Fault) -> Trial:
        limits = replace(self._options.limits, patience=FAULT_PATIENCE)
        advisory = self._suite.requirements[fault.requirement].level is Level.ADVISORY
        self._switch("lived-in", fault=fault.name)
        seen: list[Result] = []
        with self._connected(replace(self._options, limits=limits)) as run:
            for result in self._hunt(run, fault.requirement):
                for found in result.findings:
                    if fault.requirement in found.requirements and (found.fails or advisory):
                        return Trial(fault, True, f"caught by {result.id}")
                seen.append(result)
        elsewhere = any(result.fails for result in seen)
        summary = "caught only under another requirement" if elsewhere else "missed"
        details = [line for result in seen for line in _alarms(result)]
        return Trial(fault, False, summary, (*run.problems, *details))

    def _hunt(self, run: Run, requirement: str) -> Iterator[Result]:
        """Results of connecting, of the scenarios that cover the requirement, then of others.

        The others tell a miss from a catch under another name. They are also where a
        requirement on every message, which no scenario has to name, gets checked.
        """
        yield from run.report("selftest", replace(self._suite, scenarios=()), []).results
        area, failed = requirement.partition(".")[0], False
        covered = any(requirement in scenario.covers for scenario in self._cheapest_first)

        def distance(scenario: Scenario) -> tuple[bool, bool]:
            near = any(name.startswith(f"{area}.") for name in scenario.covers)
            return requirement not in scenario.covers, not near

        for scenario in sorted(self._cheapest_first, key=distance):
            if run.halt or (covered and failed and requirement not in scenario.covers):
                return
            result = run.execute(run.plan([scenario])[0], self._suite.requirements)
            failed |= result.fails
            yield result

    @cached_property
    def _cheapest_first(self) -> list[Scenario]:
        return sorted(self._suite.scenarios, key=lambda scenario: _cost(scenario.steps))

    def _switch(self, fixture: str, **variant: str) -> None:
        with open_run(self._options, suites.PRODUCT) as run:
            for route, body in (("/behaviour", variant), ("/fixture", {"name": fixture})):
                call = Http("POST", Base.CONTROL, route, body=json.dumps(body))
                if run.client.send(NOBODY, call, self._options.limits.timeout).status != 200:
                    raise UsageError(f"the bundled mock refused {route} with {json.dumps(body)}")

    @contextmanager
    def _connected(self, options: Options) -> Iterator[Run]:
        with open_run(options, suites.PRODUCT) as run:
            run.connect()
            yield run


def _cost(steps: Iterable[Step]) -> int:
    """A guess at the number of calls, which needs no server."""
    return sum(
        (_cost(step.action.steps) if isinstance(step.action, Group) else 1)
        * (_LOOP_WEIGHT if step.loop or step.within else 1)
        for step in steps
    )


def _alarms(result: Result) -> list[str]:
    if result.outcome is Outcome.ERROR:
        return [f"{result.id} could not be judged: {result.reason}"]
    return [
        f"{result.id} failed {', '.join(found.requirements) or found.check}: {found.message}"
        for found in result.findings
        if found.fails
    ]


def run_trials(setup: Setup, subjects: Sequence[Fault | Style], jobs: int) -> Iterator[Trial]:
    """Yield each trial as it ends. The harness is CPU-bound, so each job is a process."""
    pool = ProcessPoolExecutor(jobs, multiprocessing.get_context("spawn"), _Worker.start, (setup,))
    try:
        for future in as_completed([pool.submit(_Worker.work, subject) for subject in subjects]):
            yield future.result()
    finally:
        pool.shutdown(cancel_futures=True)


class _Worker:
    """The state of a worker process. Its mock stops when the process's pipes close."""

    resources = ExitStack()
    bench: Bench

    @classmethod
    def start(cls, setup: Setup) -> None:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        threading.Thread(target=cls._end_with_parent, daemon=True).start()
        starting = cls.resources.enter_context(bundled.start())
        cls.bench = Bench(suites.load(setup.paths), setup.options(starting.url()))

    @classmethod
    def work(cls, subject: Fault | Style) -> Trial:
        if isinstance(subject, Fault):
            return cls.bench.try_fault(subject)
        return cls.bench.try_style(subject)

    @staticmethod
    def _end_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

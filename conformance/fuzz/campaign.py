"""What the phases of one fuzzing run share: the run, its clock, its threads and its findings."""

import time
from collections.abc import Callable, Collection, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass

from ..engine.run import DEFAULT_JOBS, Run
from ..engine.stops import Interrupted, Stop, Undecided
from .claims import Desk
from .scorecard import OUT_OF_TIME, Scorecard

_SEARCHING, _SHRINKING = 0.85, 0.92
"""The shares of the time allowed after which each must end. The rest is for clean-up."""


@dataclass(frozen=True, slots=True)
class Plan:
    """`started` is on the monotonic clock, and `effort` scales the number of cases.

    With no `tools`, all are fuzzed. `short_timeout` replaces the run's, to fit `max_time`.
    """

    started: float
    max_time: float
    effort: float
    seed: int
    phases: Collection[str]
    tools: Collection[str] = ()
    short_timeout: float | None = None

    def at(self, share: float) -> float:
        return self.started + share * self.max_time


@dataclass(slots=True)
class Campaign:
    """The current `phase` starts no search after `until`."""

    run: Run
    card: Scorecard
    desk: Desk
    plan: Plan
    progress: Callable[[str], None]
    until: float = 0.0
    phase: str = ""

    def begin(self, phase: str, share: float) -> None:
        """A phase may use its share of the time that is left, and hands on what it does not."""
        now = time.monotonic()
        self.phase, self.until = phase, now + (self.plan.at(_SEARCHING) - now) * share

    @property
    def stop(self) -> Stop | None:
        """Why the current phase should start nothing more."""
        return self.run.halt or (OUT_OF_TIME if time.monotonic() >= self.until else None)

    def shrinking(self) -> Callable[[], bool]:
        """A test for whether shrinking may go on. One finding gets a third of the time left."""
        until = time.monotonic() + (self.plan.at(_SHRINKING) - time.monotonic()) / 3
        return lambda: not self.run.halt and time.monotonic() < until

    def give_up(self, stop: Undecided) -> None:
        if not self.run.halt and not self.run.rig.stopping.is_set():
            self.run.halt = stop
            self.run.problems.append(str(stop))

    def show(self) -> None:
        found = sum(len(entry.findings) for entry in self.card.entries.values())
        self.progress(f"{self.phase}: {self.run.rig.recorder.calls:,} calls, {found} found")

    def in_parallel(self, tasks: Sequence[Callable[[], None]]) -> None:
        def guarded(task: Callable[[], None]) -> None:
            try:
                task()
            except Interrupted:
                pass
            except Undecided as stop:
                self.give_up(stop)

        with ThreadPoolExecutor(self.run.options.jobs or DEFAULT_JOBS) as pool:
            futures = [pool.submit(guarded, task) for task in tasks]
            while wait(futures, timeout=0.2).not_done:
                self.show()
        for future in futures:
            future.result()

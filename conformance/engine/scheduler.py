"""Running jobs side by side, so that those which share part of an account take turns."""

import queue
import random
import threading
from collections import Counter, deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import TypeVar

from ..language.model import AccountKind, Scenario
from .planner import Job

T = TypeVar("T")
EVERYTHING = "*"
_PHASES = {AccountKind.EXISTING: 0, AccountKind.EMPTY: 1}
"""On a shared account: look at its data before it is emptied, and empty it before it is filled."""


@dataclass(frozen=True, slots=True)
class Holds:
    phase: int
    shared: frozenset[str]
    alone: frozenset[str]

    def clashes(self, other: "Holds") -> bool:
        return bool(self.alone & (other.alone | other.shared) or self.shared & other.alone)


def phase(scenario: Scenario) -> int:
    return _PHASES.get(scenario.account, 2)


def holds(job: Job, *, unknown_in_turn: bool) -> Holds:
    """What a job must have to itself, and what it may share with other readers."""
    named, impact = frozenset(job.scenario.holds), job.impact
    if job.seat.own or job.seat.blank:
        return Holds(-1, frozenset(), named)
    alone = named | impact.writes | ({EVERYTHING} if impact.unknown and unknown_in_turn else set())
    return Holds(phase(job.scenario), (impact.reads | {EVERYTHING}) - alone, alone)


class _Board:
    """Jobs wait in one queue for each set of holds, so picking the next does not scan them all."""

    def __init__(self, jobs: Sequence[tuple[Job, Holds]]) -> None:
        self._queues: dict[Holds, deque[tuple[int, Job]]] = {}
        for place, (job, held) in enumerate(jobs):
            self._queues.setdefault(held, deque()).append((place, job))
        self._unfinished = Counter(held.phase for _, held in jobs if held.phase >= 0)
        self._running: list[Holds] = []
        self._changed = threading.Condition()

    def take(self) -> tuple[Job, Holds] | None:
        with self._changed:
            while self._queues:
                if free := [held for held in self._queues if self._is_free(held)]:
                    held = min(free, key=lambda held: self._queues[held][0][0])
                    _, job = self._queues[held].popleft()
                    if not self._queues[held]:
                        del self._queues[held]
                    self._running.append(held)
                    return job, held
                self._changed.wait()
            return None

    def release(self, held: Holds) -> None:
        with self._changed:
            self._running.remove(held)
            self._unfinished -= Counter([held.phase])
            self._changed.notify_all()

    def _is_free(self, held: Holds) -> bool:
        return held.phase <= min(self._unfinished, default=0) and not any(
            map(held.clashes, self._running)
        )


def run_jobs(
    jobs: Sequence[Job],
    work: Callable[[Job], T],
    workers: int,
    *,
    unknown_in_turn: bool,
    give_up: Callable[[], None],
) -> Iterator[T]:
    """Yield what `work` gives for each job, as each finishes.

    If the reader goes away, `give_up` ends the jobs, and they are still waited for: they clean up.
    """
    board = _Board([(job, holds(job, unknown_in_turn=unknown_in_turn)) for job in jobs])
    done: queue.SimpleQueue[T | BaseException] = queue.SimpleQueue()

    def serve() -> None:
        while taken := board.take():
            try:
                done.put(work(taken[0]))
            except BaseException as error:
                done.put(error)
            finally:
                board.release(taken[1])

    threads = [threading.Thread(target=serve, daemon=True) for _ in jobs[:workers]]
    for thread in threads:
        thread.start()
    try:
        for _ in jobs:
            if isinstance(outcome := done.get(), BaseException):
                raise outcome
            yield outcome
    except BaseException:
        give_up()
        for thread in threads:
            thread.join()
        raise


def shuffled(jobs: Sequence[Job], seed: int | None) -> list[Job]:
    return list(jobs) if seed is None else random.Random(seed).sample(jobs, len(jobs))

"""The time that one call has left, and the ways to wait within it."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from .exchange import Cause, Trouble

TICK = 0.1
"""No wait blocks for longer, so an abort is seen without closing another thread's socket."""

_LONGEST = 1_000_000  # seconds; the system refuses an endless timeout


class Setback(Exception):
    """Ends a call from deep inside. It becomes the exchange's trouble and never leaves `send`."""

    def __init__(self, cause: Cause, message: str) -> None:
        super().__init__(message)
        self.trouble = Trouble(cause, message)


class Deadline:
    def __init__(self, seconds: float, aborted: threading.Event) -> None:
        self._seconds = seconds
        self._aborted = aborted
        self._end = time.monotonic() + min(seconds, _LONGEST)

    def left(self) -> float:
        """The seconds left. Raises when there are none, or the call was aborted."""
        if self._aborted.is_set():
            raise Setback(Cause.CUT, "The call was interrupted before its answer came.")
        left = self._end - time.monotonic()
        if left <= 0:
            raise Setback(
                Cause.STALL,
                f"No complete answer came within {self._seconds:g} s. "
                "If the server is only slow, raise --timeout.",
            )
        return left

    def tick(self) -> float:
        return min(self.left(), TICK)

    def within(self, seconds: float) -> "Deadline":
        """A deadline for a part of the call, which ends no later than this one."""
        return Deadline(min(seconds, self._end - time.monotonic()), self._aborted)

    def sleep(self, seconds: float) -> None:
        self._aborted.wait(min(seconds, self.left()))
        self.left()

    def pause(self, seconds: float) -> None:
        """Wait off the clock: a delay of our own making is not the server's slowness."""
        self._end += seconds
        self.sleep(seconds)

    def wait_for(self, event: threading.Event) -> None:
        while not event.wait(self.tick()):
            pass

    @contextmanager
    def holding(self, lock: threading.Lock, *, on_the_clock: bool = True) -> Iterator[None]:
        while not lock.acquire(timeout=self.tick()):
            if not on_the_clock:
                self._end += TICK
        try:
            yield
        finally:
            lock.release()

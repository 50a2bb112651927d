"""Going no faster than the user asks or the server allows."""

import random
import threading
import time
from collections.abc import Callable
from email.utils import mktime_tz, parsedate_tz

from . import limits
from .deadline import Deadline, Setback
from .exchange import Exchange
from .transport import preceded


class Pacer:
    def __init__(self, rate: float | None) -> None:
        self._gap = 1 / rate if rate else 0.0
        self._lock = threading.Lock()
        self._next = 0.0
        self._got_through = 0.0
        self._gave_up = 0.0

    def take_turn(self, deadline: Deadline) -> None:
        if self._gap:
            with deadline.holding(self._lock, on_the_clock=False):
                deadline.pause(max(0, self._next - time.monotonic()))
                self._next = time.monotonic() + self._gap

    def persist(self, attempt: Callable[[], Exchange], deadline: Deadline) -> Exchange:
        """Try again after each 429, which says that the request was not processed."""
        refused: list[Exchange] = []
        started = last_try = time.monotonic()
        tries = 0
        while (exchange := attempt()).status == 429:
            # While other calls get through, the limit is only busy, and our turn will come.
            tries = 1 if self._got_through > last_try else tries + 1
            last_try = time.monotonic()
            backoff = 0.1 * 2**tries * random.uniform(1, 1.25)
            wait = max(backoff, _retry_after(exchange.headers.get("retry-after", "")))
            if (
                tries >= limits.RATE_LIMIT_TRIES
                or self._gave_up > self._got_through
                or last_try + wait - started > limits.RATE_LIMIT_SECONDS
                or not _slept(wait, deadline)
            ):
                self._gave_up = last_try
                break
            refused.append(exchange)
        else:
            self._got_through = time.monotonic()
        return preceded(exchange, refused)


def _slept(seconds: float, deadline: Deadline) -> bool:
    try:
        # The last try needs time too, or a rate limit would be reported as a stall.
        if seconds * 1.25 >= deadline.left():
            return False
        deadline.sleep(seconds)
    except Setback:
        return False
    return True


def _retry_after(value: str) -> float:
    try:
        date = parsedate_tz(value)
        return mktime_tz(date) - time.time() if date else float(value)
    except (ValueError, OverflowError):
        return 0.0

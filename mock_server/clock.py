"""The time by which async runs finish. A test can stop it and move it."""

import time

SEEDED_EPOCH = 1_767_225_600  # 2026-01-01T00:00:00Z


class Clock:
    def __init__(self, repeatable: bool = False) -> None:
        self._repeatable = repeatable
        self.reset()

    def reset(self) -> None:
        self._advanced = 0.0
        self._lag = 0.0
        self._frozen_at: float | None = None

    def now(self) -> float:
        wall = time.time() if self._frozen_at is None else self._frozen_at
        return wall - self._lag + self._advanced

    def advance(self, seconds: float) -> None:
        self._advanced += seconds

    def freeze(self) -> None:
        if self._frozen_at is None:
            self._frozen_at = time.time()

    def resume(self) -> None:
        if self._frozen_at is not None:
            self._lag += time.time() - self._frozen_at
            self._frozen_at = None

    def stamp(self, serial: int) -> str:
        """The time to show for an event. A repeatable clock counts events, not seconds."""
        moment = SEEDED_EPOCH + self._advanced + serial if self._repeatable else self.now()
        return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(moment))

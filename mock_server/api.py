"""The Python API: one mock, with its state, clock and ways in."""

from __future__ import annotations

from contextlib import AbstractContextManager, ExitStack
from functools import cached_property
from pathlib import Path
from typing import Self

from . import fixture as formats
from . import seeding
from .account import Account
from .engine import Engine
from .errors import MockError
from .fixture import Fixture
from .fixture_file import read_fixture
from .protocol.sessions import Sessions
from .rules import runs
from .store import Store
from .variants import build
from .web.failures import Failures
from .web.router import Router

LONGEST_ADVANCE = 10**9
NOBODY = 0  # Account ids start at 1.


class Mock:
    """An isolated PlungeAI, usable from any thread.

    `fixture` is a bundled fixture's name, a YAML file or a `Fixture`. With `db`, state is kept
    in that file, and the fixture is loaded only while the file has no account. A `seed` makes
    ids and times repeatable.
    """

    def __init__(
        self,
        fixture: str | Path | Fixture = "empty",
        *,
        style: str | None = None,
        fault: str | None = None,
        db: str | Path | None = None,
        seed: int | None = None,
    ) -> None:
        parts = build(style, fault)
        self._fixture = fixture if isinstance(fixture, Fixture) else read_fixture(fixture)
        self.engine = Engine(parts, Store(None if db is None else Path(db)), seed)
        self.sessions = Sessions()
        self.failures = Failures(self.engine)
        self._snapshots: dict[str, Store] = {}
        self._resources = ExitStack()
        self._resources.callback(self.engine.store.close)
        with self.engine.acting(NOBODY) as call:
            runs.reschedule(call)
            if not call.store.row("SELECT 1 FROM accounts LIMIT 1"):
                self.load(self._fixture)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        self._resources.close()

    @cached_property
    def url(self) -> str:
        """The MCP URL on a loopback port, which is served from first use until `close`."""
        from .edges.asgi import Application
        from .edges.server import in_background

        return self._resources.enter_context(in_background(Application(Router(self))))

    def intercept(self) -> AbstractContextManager[None]:
        """While this is open, httpx and the official MCP client find the mock at the real URLs."""
        from .edges.intercept import SERVED_HOSTS, intercept

        return intercept(Router(self, SERVED_HOSTS))

    def account(self, key: str | None = None) -> Account:
        """The account with this key; by default, the first."""
        store = self.engine.store
        with store:
            key = key or store.value("SELECT key FROM accounts ORDER BY id LIMIT 1")
            if key is None or self.engine.account_for(key) is None:
                raise MockError("no account has that key")
        return Account(self, key)

    def create_account(self, key: str | None = None) -> Account:
        with self.engine.acting(NOBODY) as call:
            key = f"key-{call.digest(call.store.serial())}" if key is None else key
            seeding.add_account(self.engine, formats.checked(formats.Account, {"key": key}))
        return Account(self, key)

    def load(self, fixture: str | Path | Fixture) -> None:
        """Replace all state with a fixture's. If it is refused, nothing changes."""
        loaded = fixture if isinstance(fixture, Fixture) else read_fixture(fixture)
        with self.engine.store:
            self.engine.store.empty()
            for account in loaded.accounts:
                seeding.add_account(self.engine, account)
            self._forget_calls_and_failures()

    def reset(self) -> None:
        """Go back to the fixture that the mock started with, and restart the clock."""
        self.engine.clock.reset()
        self.load(self._fixture)

    def behave(self, style: str | None = None, fault: str | None = None) -> None:
        """From now on, act as if started with this style and fault. Stored state stays."""
        parts = build(style, fault)
        with self.engine.store:
            self.engine.parts = parts

    def snapshot(self) -> str:
        """Copy the stored state. The id that comes back is for `restore`."""
        copy = Store()
        self._resources.callback(copy.close)
        self.engine.store.copy_to(copy)
        name = f"snapshot-{len(self._snapshots) + 1}"
        self._snapshots[name] = copy
        return name

    def restore(self, snapshot: str) -> None:
        if snapshot not in self._snapshots:
            raise MockError(f"there is no snapshot {snapshot!r}")
        self._snapshots[snapshot].copy_to(self.engine.store)
        with self.engine.acting(NOBODY) as call:
            runs.reschedule(call)
        self._forget_calls_and_failures()

    def freeze_clock(self, frozen: bool = True) -> None:
        """While the clock is frozen, an async run finishes only through `advance_clock`."""
        if frozen:
            self.engine.clock.freeze()
        else:
            self.engine.clock.resume()

    def advance_clock(self, seconds: float) -> None:
        if not 0 <= seconds <= LONGEST_ADVANCE:
            raise MockError(f"the clock advances by 0 to {LONGEST_ADVANCE} seconds")
        self.engine.clock.advance(seconds)

    def _forget_calls_and_failures(self) -> None:
        self.engine.calls.clear()
        self.failures.clear()

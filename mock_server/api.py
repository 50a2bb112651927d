"""The Python API: a mock, and a handle on each of its accounts."""

from __future__ import annotations

from contextlib import AbstractContextManager, ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, Self

import msgspec

from . import fixture as formats
from . import seeding
from .engine import Engine, ReceivedCall
from .errors import MockError
from .fixture import Fixture, Target
from .fixture_file import read_fixture
from .protocol.sessions import Sessions
from .rules import outages, stores
from .rules.call import Answer, Call
from .rules.gateway import InvalidArgumentsError
from .rules.outages import Outage
from .store import Store
from .variants import build
from .web.failures import Failure, Failures, Kind

LONGEST_ADVANCE = 10**9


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
        with self.engine.store:
            if not self.engine.store.row("SELECT 1 FROM accounts LIMIT 1"):
                self.load(self._fixture)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        self._resources.close()

    def account(self, key: str | None = None) -> Account:
        """The account with this key; by default, the first."""
        store = self.engine.store
        with store:
            key = key or store.value("SELECT key FROM accounts ORDER BY id LIMIT 1")
            if key is None or self.engine.account_for(key) is None:
                raise MockError("no account has that key")
        return Account(self, key)

    def create_account(self, key: str | None = None) -> Account:
        with self.engine.acting(0) as call:
            key = f"key-{call.digest(call.store.serial())}" if key is None else key
            seeding.add_account(self.engine, _checked(formats.Account, {"key": key}))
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


@dataclass(frozen=True)
class Account:
    """One account of a mock. Its `key` is the bearer token."""

    mock: Mock
    key: str

    def call(self, tool: str, /, **arguments: Any) -> Answer:
        """Call a tool directly, to set state up or to read it back."""
        self._check_tool(tool)
        try:
            return self.mock.engine.call_tool(self.id, tool, arguments)[0]
        except InvalidArgumentsError as error:
            return Answer(str(error), error=True)

    @property
    def calls(self) -> list[ReceivedCall]:
        """This account's share of the mock's latest calls, oldest first."""
        account = self.id
        return [call for call in self.mock.engine.calls.copy() if call.account == account]

    @property
    def credits(self) -> int:
        """How many model runs the account would have paid for."""
        with self._acting() as call:
            return int(call.store.value("SELECT credits FROM accounts WHERE id = ?", call.account))

    def script(
        self,
        text: str,
        *,
        when: str = "",
        to: Literal["chat", "mission"] = "chat",
        times: int | None = None,
        remember: str = "",
    ) -> None:
        """Have the model say `text` to a chat message or mission goal that contains `when`."""
        fields = {"text": text, "when": when, "to": to, "times": times, "remember": remember}
        with self._acting() as call:
            seeding.add_reply(call, _checked(formats.Reply, fields))

    def entries(self, target: Target = "memory") -> list[str]:
        with self._acting() as call:
            return _shelf(call, target).entries

    def raw_store(self, target: Target = "memory") -> str:
        with self._acting() as call:
            return _shelf(call, target).text

    def edit_raw_store(self, target: Target, text: str) -> None:
        """Overwrite the stored text, as an editor outside the memory tool would."""
        with self._acting() as call:
            stores.edit_from_outside(call, _shelf(call, target).target, text)

    def break_round_trip(self, target: Target = "memory") -> str:
        """Leave a stray separator in the store. Returns the text now stored."""
        with self._acting():
            self.edit_raw_store(target, self.raw_store(target) + stores.SEPARATOR)
            return self.raw_store(target)

    def add_oversized_entry(self, target: Target = "memory") -> str:
        """Add an entry longer than the whole budget. Returns the text now stored."""
        with self._acting() as call:
            shelf = _shelf(call, target)
            entries = [*shelf.entries, "x" * (shelf.budget + 1)]
            self.edit_raw_store(target, call.parts.stores.join(entries))
            return self.raw_store(target)

    def backup(self, path: str) -> str | None:
        """The text that an integrity refusal backed up to this path."""
        with self._acting() as call:
            return stores.read_backup(call, path)

    def set_budget(self, target: Target, limit: int) -> None:
        with self._acting() as call:
            stores.set_budget(call, _checked(Target, target), _checked(formats.Budget, limit))

    def make_assistant_unreachable(self, status: int = 502, *, times: int | None = None) -> None:
        self._begin(Outage.ASSISTANT, status, times)

    def make_registry_refuse(self, status: int = 503, *, times: int | None = None) -> None:
        self._begin(Outage.REGISTRY, status, times)

    def fail(
        self,
        kind: Kind,
        *,
        tool: str | None = None,
        action: str | None = None,
        times: int | None = 1,
        status: int = 503,
        seconds: float = 1.0,
    ) -> None:
        """Arm a failure for the next `times` matching calls over HTTP; None is for all."""
        if tool is not None and tool not in self.mock.engine.parts.rest.routes:
            self._check_tool(tool)
        failure = msgspec.structs.asdict(Failure(kind, tool, action, times, status, seconds))
        self.mock.failures.arm(self.id, _checked(Failure, failure))

    def repair(self) -> None:
        """End the account's outages and failures, and undo outside edits of its stores."""
        with self._acting() as call:
            outages.end_all(call)
            stores.undo_outside_edits(call)
            self.mock.failures.clear(call.account)

    @property
    def id(self) -> int:
        account = self.mock.engine.account_for(self.key)
        if account is None:
            raise MockError("the account is gone: the mock was reset, restored or reloaded")
        return account

    def _acting(self) -> AbstractContextManager[Call]:
        return self.mock.engine.acting(self.id)

    def _begin(self, outage: Outage, status: int, times: int | None) -> None:
        if not 400 <= status <= 599:
            raise MockError("status must be from 400 to 599")
        with self._acting() as call:
            outages.begin(call, outage, status, _checked(formats.Count | None, times))

    def _check_tool(self, tool: str) -> None:
        if tool not in (tools := self.mock.engine.parts.tools):
            raise MockError(f"there is no tool {tool!r}. The tools are: {', '.join(tools)}.")


def _shelf(call: Call, target: Target) -> stores.Shelf:
    return stores.load(call, _checked(Target, target))


def _checked(kind: Any, value: object) -> Any:
    try:
        return msgspec.convert(value, kind)
    except msgspec.ValidationError as error:
        raise MockError(str(error)) from error

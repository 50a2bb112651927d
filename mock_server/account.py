"""The Python API for one account: set it up, make things go wrong, and see what it did."""

from __future__ import annotations

from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal

import msgspec

from . import fixture as formats
from . import seeding
from .engine import ReceivedCall
from .errors import MockError
from .fixture import Target
from .rules import outages, stores
from .rules.call import Answer, Call
from .rules.gateway import InvalidArgumentsError
from .rules.outages import Outage
from .web.failures import Failure, Kind

if TYPE_CHECKING:
    from .api import Mock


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
            seeding.add_reply(call, formats.checked(formats.Reply, fields))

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
            stores.set_budget(
                call, formats.checked(Target, target), formats.checked(formats.Budget, limit)
            )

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
        parts = self.mock.engine.parts
        if tool is not None and tool not in parts.rest.routes:
            self._check_tool(tool)
        actions = {
            name
            for key, known in parts.tools.items()
            if tool in (None, key)
            for name in known.actions
        }
        if action is not None and action not in actions:
            raise MockError(f"{tool or 'the mock'} has no action {action!r}")
        failure = msgspec.structs.asdict(Failure(kind, tool, action, times, status, seconds))
        self.mock.failures.arm(self.id, formats.checked(Failure, failure))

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
            outages.begin(call, outage, status, formats.checked(formats.Count | None, times))

    def _check_tool(self, tool: str) -> None:
        if tool not in (tools := self.mock.engine.parts.tools):
            raise MockError(f"there is no tool {tool!r}. The tools are: {', '.join(tools)}.")


def _shelf(call: Call, target: Target) -> stores.Shelf:
    return stores.load(call, formats.checked(Target, target))

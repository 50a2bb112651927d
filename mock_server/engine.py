"""Runs the rules for an account, one transaction at a time, and remembers the calls."""

import os
from collections import deque
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from .clock import Clock
from .rules.call import Answer, Call
from .rules.gateway import InvalidArgumentsError
from .store import Store

if TYPE_CHECKING:
    from .behaviour import Behaviour

CALLS_KEPT = 2_000


@dataclass(frozen=True, slots=True)
class ReceivedCall:
    """A tool call or REST request as the mock saw it. A REST route's path stands for the tool."""

    account: int
    tool: str
    arguments: Mapping[str, Any]
    text: str
    error: bool
    credits: int


class Engine:
    def __init__(self, parts: "Behaviour", store: Store, seed: int | None) -> None:
        self.parts = parts
        self.store = store
        self.clock = Clock(repeatable=seed is not None)
        self.calls: deque[ReceivedCall] = deque(maxlen=CALLS_KEPT)
        # A database keeps its first seed, so that memory entries keep their ids over a restart.
        with store:
            wanted = os.urandom(16).hex() if seed is None else str(seed)
            self.seed: str = store.value(
                "UPDATE counter SET seed = coalesce(seed, ?) RETURNING seed", wanted
            )

    def account_for(self, key: str) -> int | None:
        with self.store.lock:
            account: int | None = self.store.value("SELECT id FROM accounts WHERE key = ?", key)
        return account

    @contextmanager
    def acting(self, account: int, args: Mapping[str, Any] | None = None) -> Iterator[Call]:
        with self.store:
            call = Call(self.parts, self.store, self.clock, self.seed, account, args or {})
            self.parts.runs.settle(call)
            yield call

    def call_tool(
        self, account: int, name: str, args: Mapping[str, Any]
    ) -> tuple[Answer, dict[str, Any]]:
        """The tool's answer, and the MCP result that carries it."""
        with self.acting(account, args) as call:
            try:
                answer = self.parts.gateway.invoke(call, name)
            except InvalidArgumentsError as error:
                self.note(account, name, args, Answer(str(error), error=True))
                raise
            if answer.credits:
                sql = "UPDATE accounts SET credits = credits + ? WHERE id = ?"
                self.store.run(sql, answer.credits, account)
            self.note(account, name, args, answer)
            return answer, self.parts.gateway.present(call, name, answer)

    def note(self, account: int, tool: str, args: Mapping[str, Any], answer: Answer) -> None:
        self.calls.append(
            ReceivedCall(account, tool, args, answer.text, answer.error, answer.credits)
        )

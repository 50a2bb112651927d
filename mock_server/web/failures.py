"""Failures on demand: what a network or an overloaded gateway does to a call."""

import math
import threading
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Annotated, Any, Literal

import msgspec

from ..engine import Engine
from ..rules.call import Answer
from .messages import BrokenConnectionError, Pause, Response, problem

Kind = Literal["latency", "rate-limit", "server-error", "cut-stream", "lost-answer", "lost-turn"]
Serve = Callable[[], Response]


class Failure(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """It strikes the next `times` calls that match `tool` and `action`; null matches any."""

    kind: Kind
    tool: str | None = None
    action: str | None = None
    times: Annotated[int, msgspec.Meta(ge=1)] | None = 1
    status: Annotated[int, msgspec.Meta(ge=500, le=599)] = 503
    seconds: Annotated[float, msgspec.Meta(ge=0, le=3600)] = 1.0

    def matches(self, tool: object, action: object) -> bool:
        if self.kind == "lost-turn" and (tool, action) != ("plungeai_chat", "send"):
            return False
        return self.tool in (None, tool) and self.action in (None, action)


class Failures:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._armed: dict[int, list[Failure]] = {}
        self._lock = threading.Lock()

    def arm(self, account: int, failure: Failure) -> None:
        with self._lock:
            self._armed.setdefault(account, []).append(failure)

    def clear(self, account: int | None = None) -> None:
        with self._lock:
            if account is None:
                self._armed.clear()
            else:
                self._armed.pop(account, None)

    def meet(self, account: int, tool: object, arguments: object, serve: Serve) -> Response:
        """Serve a call, through the earliest armed failure that matches it."""
        args = arguments if isinstance(arguments, dict) else {}
        known = self._engine.parts.tools.get(tool) if isinstance(tool, str) else None
        failure = self._take(account, tool, args.get("action", known and known.default_action))
        if failure is None:
            return serve()
        match failure.kind:
            case "latency":
                return replace(serve(), delay=failure.seconds)
            case "rate-limit":
                wait = {"retry-after": str(math.ceil(failure.seconds))}
                response = problem(429, "Too many requests.", wait)
            case "server-error":
                response = problem(failure.status, "The gateway failed.")
            case "cut-stream":
                response = serve()
                return replace(response, body=_cut_short(response))
            case "lost-answer":
                return replace(serve(), body=_cut_short(Response(200)))
            case "lost-turn":
                with self._engine.store.lock:  # or the other send could come before it looks
                    return self._overwrite_later(account, args, serve(), failure.seconds)
        self._engine.note(account, str(tool), args, Answer(f"HTTP {response.status}", error=True))
        return response

    def _take(self, account: int, tool: object, action: object) -> Failure | None:
        with self._lock:
            armed = self._armed.get(account, [])
            for index, failure in enumerate(armed):
                if not failure.matches(tool, action):
                    continue
                if failure.times == 1:
                    del armed[index]
                elif failure.times is not None:
                    armed[index] = msgspec.structs.replace(failure, times=failure.times - 1)
                return failure
        return None

    def _overwrite_later(
        self, account: int, args: dict[str, Any], response: Response, seconds: float
    ) -> Response:
        """Hold a send, then write back the conversation as it saw it: no compare-and-swap."""
        store = self._engine.store
        with store:
            seen = store.value("SELECT coalesce(max(position), 0) FROM messages")

        def held() -> Iterator[bytes | Pause]:
            yield Pause(seconds)
            with store:
                store.run(
                    "DELETE FROM messages WHERE position > ? AND conversation IN"
                    " (SELECT id FROM conversations WHERE id = ? AND account = ?)",
                    seen,
                    str(args.get("conversation_id")),
                    account,
                )
            yield from response.pieces()

        return replace(response, body=held())


def _cut_short(response: Response) -> Iterator[bytes | Pause]:
    """All of a body but the second half of its last piece, which holds the answer."""
    *before, last = response.pieces()
    yield from before
    if isinstance(last, bytes):
        yield last[: len(last) // 2]
    raise BrokenConnectionError

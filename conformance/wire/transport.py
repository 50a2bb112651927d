"""What the client hands to a transport, and the answer that a transport fills in."""

import threading
import time
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Protocol

from . import jsonrpc, limits
from .deadline import Deadline
from .exchange import Call, Exchange, Http, Sent, Trouble
from .target import Secret


@dataclass(eq=False, slots=True)
class Session:
    """What a handshake agreed. On stdio each session has a process of its own."""

    account: str
    revision: str | None
    id: str | None = None
    chosen_ids: threading.Lock = field(default_factory=threading.Lock)


@dataclass(frozen=True, slots=True)
class Request:
    """A call with its body written. `message` is the body's JSON, if it has any.

    `rpc` is true for an `Rpc` call, and `opens` for the first request of the client's handshake.
    """

    session: Session
    http: Http
    message: Any
    mirrored: dict[str, str] = field(default_factory=dict)
    rpc: bool = False
    opens: bool = False

    def owed_an_answer(self) -> bool:
        """A server may rightly meet a notification, or a malformed request, with silence."""
        members = jsonrpc.members(self.message)
        return self.rpc or (
            any(map(jsonrpc.is_request, members)) and all(map(jsonrpc.is_well_formed, members))
        )


class Transport(Protocol):
    @property
    def address(self) -> str: ...

    def add_account(self, name: str, key: Secret | None) -> None: ...

    def admit(self, account: str, call: Call) -> None:
        """Raise Setback for a call that this transport has no way to make."""

    def carry(self, request: Request, deadline: Deadline) -> Exchange:
        """Send the request. Raises Setback only before it is sent."""

    def expired(self, session: Session, exchange: Exchange | None = None) -> bool:
        """Whether the session is gone; given an exchange, whether it was turned away for that."""

    def end(self, session: Session, deadline: Deadline) -> None: ...

    def close(self, deadline: Deadline) -> None:
        """End every session that is left."""


class Incoming:
    """Gathers what comes back for one request, within the limits."""

    def __init__(self, request: Request) -> None:
        self.status: int | None = None
        self.headers: dict[str, str] = {}
        self.messages: list[Any] = []
        self.stray: list[str] = []
        self.complete = False
        self.awaited = {
            member["id"]
            for member in jsonrpc.members(request.message)
            if jsonrpc.is_request(member)
        }
        self._request = request
        self._batch = isinstance(request.message, list)
        self._response: int | None = None
        self._bytes = 0
        self._started = time.monotonic()

    def count(self, size: int) -> None:
        self._bytes += size
        if self._bytes > limits.ANSWER_BYTES:
            raise jsonrpc.too_long()

    def add_text(self, text: str) -> Any:
        """Take one body or event, and give its JSON if it has any."""
        try:
            message = jsonrpc.decode(text)
        except ValueError:
            self.add_stray(text)
            return None
        self.add(message)
        return message

    def add_stray(self, text: str) -> None:
        self._make_room()
        self.stray.append(text)

    def add(self, message: Any) -> None:
        self._make_room()
        if isinstance(message, list) and self._request.rpc and self._may_batch(message):
            for member in message:
                self.add(member)
            return
        self.messages.append(message)
        for member in jsonrpc.members(message):
            if jsonrpc.is_response(member) and not self.complete:
                self._settle(member, whole=member is message)

    def _may_batch(self, batch: list[Any]) -> bool:
        # This one revision lets a stream batch its messages, and `response` must point at one.
        return (
            self._request.session.revision == "2025-03-26"
            and media_type(self.headers) != "application/json"
            and bool(batch)
        )

    def _settle(self, response: dict[str, Any], whole: bool) -> None:
        id_ = response.get("id")
        if jsonrpc.is_id(id_) and id_ in self.awaited:
            self.awaited.remove(id_)
            self.complete = not self.awaited
        elif jsonrpc.is_anonymous_error(response):
            # In a batch it may stand for one bad member, with the other answers still to come.
            self.complete = not (self._batch and self.awaited)
        else:
            self.complete = not self.awaited
        if self.complete and whole and self._request.rpc:
            self._response = len(self.messages) - 1

    def _make_room(self) -> None:
        if len(self.messages) + len(self.stray) >= limits.MESSAGES:
            raise jsonrpc.too_big(f"has more than {limits.MESSAGES:,} messages")

    def attempted(self) -> bool:
        """Whether anything came that was meant as the answer, right or wrong."""
        return bool(self.stray) or any(
            jsonrpc.is_response(member) or not isinstance(member, dict)
            for message in self.messages
            for member in jsonrpc.members(message)
        )

    def exchange(self, sent: Sent, trouble: Trouble | None) -> Exchange:
        session = self._request.session
        return Exchange(
            session.account,
            sent,
            session.revision,
            self.status,
            self.headers,
            tuple(self.messages),
            self._response,
            "\n".join(self.stray),
            time.monotonic() - self._started,
            trouble,
        )


def media_type(headers: dict[str, str]) -> str:
    return headers.get("content-type", "").partition(";")[0].strip().lower()


def preceded(exchange: Exchange, earlier: Sequence[Exchange]) -> Exchange:
    """`exchange` with these before its own earlier ones, all in one flat list."""
    if not earlier:
        return exchange
    flat = [part for one in earlier for part in (*one.earlier, replace(one, earlier=()))]
    return replace(exchange, earlier=(*flat, *exchange.earlier))

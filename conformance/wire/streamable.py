"""The Streamable HTTP transport, and plain HTTP to a target's other addresses."""

from collections import deque
from collections.abc import Iterator
from contextlib import AbstractContextManager, suppress
from dataclasses import replace
from itertools import islice
from threading import Thread

import httpcore

from . import jsonrpc, limits, troubles
from .addresses import Addresses, Place
from .bodies import header_map, pieces
from .connections import connections_for
from .credentials import KEY_HEADERS, Credentials, Header
from .deadline import Deadline, Setback
from .exchange import Base, Call, Cause, Exchange, Http, Sent, Trouble
from .mirror import Mirror
from .pacing import Pacer
from .revisions import MODERN, SESSION_HEADER
from .secrets import MASK, Redactor
from .sockets import TimedBackend
from .sse import EventParser
from .target import Secret, Target
from .transport import Incoming, Request, Session, media_type, preceded

EVENT_STREAM = "text/event-stream"
_SESSION = SESSION_HEADER.lower()
_POLLING_REVISION = "2025-11-25"
_LINGER_SECONDS = 0.02
_REPLY_SECONDS = 2.0
_CLOSERS = 8


class Streamable:
    def __init__(self, target: Target, redactor: Redactor, pacer: Pacer) -> None:
        self._redactor = redactor
        self._pacer = pacer
        self._addresses = Addresses(target, redactor)
        self._credentials = Credentials(target, redactor)
        roots = self._addresses.roots
        self._connections = connections_for(target, list(roots.values()), redactor)
        self._open: dict[str, Session] = {}
        self.address = roots[Base.MCP].shown if Base.MCP in roots else ""

    def add_account(self, name: str, key: Secret | None) -> None:
        self._credentials.add_account(name, key)

    def admit(self, account: str, call: Call) -> None:
        """HTTP can make any call."""

    def carry(self, request: Request, deadline: Deadline) -> Exchange:
        place = self._addresses.resolve(request.http.base, request.http.path)
        return self._pacer.persist(lambda: self._follow(request, place, deadline), deadline)

    def expired(self, session: Session, exchange: Exchange | None = None) -> bool:
        return (
            exchange is not None
            and exchange.status == 404
            and session.id is not None
            and all(
                jsonrpc.dig(message, "error", "code") != jsonrpc.METHOD_NOT_FOUND
                for message in exchange.messages
            )
        )

    def end(self, session: Session, deadline: Deadline) -> None:
        if session.id and self._open.pop(session.id, None):
            self._aside(session, Http("DELETE"), self._addresses.roots[Base.MCP], deadline)

    def close(self, deadline: Deadline) -> None:
        left = deque(self._open.values())

        def end_some() -> None:
            with suppress(IndexError, Setback):
                while deadline.left():
                    session = left.pop()
                    self._pacer.take_turn(deadline.within(_REPLY_SECONDS))
                    self.end(session, deadline)

        closers = [Thread(target=end_some, daemon=True) for _ in range(min(len(left), _CLOSERS))]
        for closer in closers:
            closer.start()
        for closer in closers:
            closer.join()
        for connections in self._connections.values():
            connections.close()

    def _follow(
        self, request: Request, place: Place, deadline: Deadline, paced: bool = True
    ) -> Exchange:
        hops: list[Exchange] = []
        while True:
            if paced:
                self._pacer.take_turn(deadline)
            exchange = self._once(request, place, deadline)
            location = exchange.headers.get("location") if exchange.status in (307, 308) else None
            moved = self._addresses.redirected(place, location) if location else None
            if moved is None or len(hops) == limits.REDIRECTS:
                return preceded(exchange, hops)
            hops.append(exchange)
            place = moved

    def _once(self, request: Request, place: Place, deadline: Deadline) -> Exchange:
        http = request.http
        headers = self._credentials.headers(request, place)
        shown = {h.name: h.shown for h in headers.values() if h.shown is not None}
        sent = Sent(http.method, place.shown, shown, http.body and self._redactor.text(http.body))
        answer = Incoming(request)
        events = EventParser()
        trouble: Trouble | None = None
        try:
            with self._request(http, place, headers, deadline) as (response, backend):
                self._take_head(request, place, response, answer)
                body = pieces(response.iter_stream(), answer.headers, answer, deadline)
                if media_type(answer.headers) != EVENT_STREAM:
                    if text := b"".join(body).decode("utf-8-sig", "replace"):
                        answer.add_text(text)
                elif http.method != "GET":
                    self._read_events(request, place, body, events, answer, backend)
        except Exception as error:
            proxied = self._connections[place.origin].proxy is not None
            trouble = troubles.of_error(error, place.shown, proxied)
        if answer.status is not None:
            keyed = not headers.keys().isdisjoint(KEY_HEADERS)
            if refusal := troubles.of_status(answer.status, keyed=keyed, rpc=request.rpc):
                trouble = refusal
            elif _broke_off(request, answer, trouble):
                trouble = self._resume(request, place, events, answer, deadline)
        return answer.exchange(sent, trouble)

    def _request(
        self, http: Http, place: Place, headers: dict[str, Header], deadline: Deadline
    ) -> AbstractContextManager[tuple[httpcore.Response, TimedBackend]]:
        body = (http.body or "").encode()
        raw = [
            (header.name.encode(), header.value.strip(" \t").encode("utf-8", "backslashreplace"))
            for header in headers.values()
        ]
        framed = "content-length" in headers or "transfer-encoding" in headers
        if not framed and (body or http.method in ("POST", "PUT", "PATCH")):
            raw.append((b"Content-Length", b"%d" % len(body)))
        scheme, host, port = place.origin
        url = httpcore.URL(scheme=scheme, host=host, port=port, target=place.target)
        request = httpcore.Request(http.method.encode(), url, headers=raw, content=body)
        return self._connections[place.origin].request(request, deadline)

    def _take_head(
        self, request: Request, place: Place, response: httpcore.Response, answer: Incoming
    ) -> None:
        session = request.session
        answer.status, answer.headers = response.status, header_map(response.headers)
        if "set-cookie" in answer.headers:
            self._credentials.keep_cookies(session.account, place, response.headers)
            answer.headers["set-cookie"] = MASK
        opened = answer.headers.get(_SESSION)
        if (
            opened
            and response.status < 300
            and jsonrpc.dig(request.message, "method") == "initialize"
        ):
            # A scenario's own handshake opens a session too, and that is ours to end as well.
            self._open[opened] = session if request.opens else replace(session, id=opened)
            if request.opens:
                session.id = opened

    def _read_events(
        self,
        request: Request,
        place: Place,
        body: Iterator[bytes],
        events: EventParser,
        answer: Incoming,
        backend: TimedBackend,
    ) -> None:
        deadline = backend.deadline
        for piece in body:
            asked = [
                member
                for text in events.feed(piece)
                for member in jsonrpc.members(answer.add_text(text))
                if jsonrpc.is_request(member)
            ]
            if answer.complete:
                break
            for question in asked if request.session.revision != MODERN else ():
                deadline.left()
                self._aside(request.session, Http(body=jsonrpc.reply_to(question)), place, deadline)
        # The connection can be used again only if the stream's end, due at once, is read too.
        backend.deadline = deadline.within(_LINGER_SECONDS)
        with suppress(Exception):
            for piece in islice(body, 4):
                for text in events.feed(piece):
                    answer.add_text(text)

    def _aside(self, session: Session, http: Http, place: Place, deadline: Deadline) -> None:
        """Send something whose answer changes nothing for us."""
        request = Request(session, http, None, Mirror().headers(session.revision, None))
        with suppress(Setback):
            self._follow(request, place, deadline.within(_REPLY_SECONDS), paced=False)

    def _resume(
        self,
        request: Request,
        place: Place,
        events: EventParser,
        answer: Incoming,
        deadline: Deadline,
    ) -> Trouble | None:
        """Ask for the rest of a stream that ended early. The request itself is not sent again."""
        revision = request.session.revision
        polls = revision == _POLLING_REVISION or (request.opens and revision != MODERN)
        fruitless = 0
        try:
            deadline.left()
            while polls and events.last_id and fruitless < 3 and not answer.complete:
                wait, seen = max(events.retry_seconds or 0, 0.05), events.last_id
                if wait >= deadline.left():
                    break
                deadline.sleep(wait)
                if not self._poll(request, place, events, answer, deadline):
                    break
                invited = events.retry_seconds is not None or events.last_id != seen
                fruitless = 0 if invited else fruitless + 1
        except Setback as setback:
            if setback.trouble.cause is not Cause.STALL:
                return setback.trouble
        if answer.complete:
            return None
        return troubles.cut("The server disconnected: its event stream ended before the answer.")

    def _poll(
        self,
        request: Request,
        place: Place,
        events: EventParser,
        answer: Incoming,
        deadline: Deadline,
    ) -> bool:
        """Whether the server took up the stream again."""
        http = Http("GET", headers={"Accept": EVENT_STREAM, "Last-Event-ID": events.last_id})
        headers = self._credentials.headers(replace(request, http=http), place)
        events.restart()
        self._pacer.take_turn(deadline)
        taken_up = False
        with (
            suppress(httpcore.NetworkError, httpcore.ProtocolError, httpcore.ProxyError),
            suppress(httpcore.TimeoutException),
            self._request(http, place, headers, deadline) as (response, backend),
        ):
            head = header_map(response.headers)
            if taken_up := response.status == 200 and media_type(head) == EVENT_STREAM:
                body = pieces(response.iter_stream(), head, answer, deadline)
                self._read_events(request, place, body, events, answer, backend)
        return taken_up


def _broke_off(request: Request, answer: Incoming, trouble: Trouble | None) -> bool:
    """Whether a stream ended that still owed us an answer."""
    return (
        answer.status == 200
        and media_type(answer.headers) == EVENT_STREAM
        and not answer.complete
        and request.owed_an_answer()
        and (trouble.cause is Cause.CUT if trouble else not answer.attempted())
    )

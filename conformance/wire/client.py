"""The live channel: an MCP client of every revision, over Streamable HTTP or stdio."""

import threading
from contextlib import nullcontext
from dataclasses import replace
from typing import Self

from ..errors import UsageError
from .deadline import Deadline, Setback
from .exchange import (
    NEGOTIATED,
    NO_HANDSHAKE,
    NOBODY,
    REVISIONS,
    Base,
    Call,
    Cause,
    Exchange,
    Http,
    Rpc,
    Sent,
    Trouble,
)
from .handshake import NoSession
from .jsonrpc import dig, read_own
from .listing import tool_pages
from .messenger import Messenger
from .pacing import Pacer
from .revisions import HEADER_MISMATCH, MODERN, SESSION_HEADER, VERSION_KEY
from .secrets import Redactor
from .sessions import Sessions
from .streamable import Streamable
from .target import Secret, Target
from .transport import Session, Transport, preceded

_CLOSE_SECONDS = 3.0


class Client:
    """Safe to share among threads. Nothing is connected or started before the first call."""

    def __init__(self, target: Target) -> None:
        _check(target)
        self.redactor = Redactor()
        """Knows every secret of this client, those of later accounts included."""
        pacer = Pacer(target.rate)
        web = Streamable(target, self.redactor, pacer)
        self._web = self._mcp = Messenger(web)
        if target.stdio:
            from .stdio import Stdio

            self._mcp = Messenger(Stdio(target.stdio, self.redactor, pacer))
        self._transports: set[Transport] = {web, self._mcp.transport}
        self._sessions = Sessions(self._mcp, target.revision)
        self._accounts = {NOBODY}
        self._aborted = threading.Event()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def address(self) -> str:
        return self._mcp.transport.address

    @property
    def server(self) -> str:
        return self.redactor.text(self._sessions.server)

    @property
    def revision(self) -> str | None:
        """The negotiated revision, once there is one."""
        return self._sessions.negotiated

    def secrets(self) -> list[str]:
        return self.redactor.known()

    def add_account(self, name: str, key: Secret | None) -> None:
        if name != NOBODY:
            for transport in self._transports:
                transport.add_account(name, key)
            self._accounts.add(name)

    def abort(self) -> None:
        """Make the calls in flight return, as cut. Later calls work as before."""
        aborted, self._aborted = self._aborted, threading.Event()
        aborted.set()

    def close(self) -> None:
        self.abort()
        for transport in self._transports:
            transport.close(Deadline(_CLOSE_SECONDS, self._aborted))

    def send(self, account: str, call: Call, timeout: float) -> Exchange:
        log: list[Exchange] = []
        try:
            exchange = self._send(account, call, Deadline(timeout, self._aborted), log)
        except NoSession as failure:
            exchange = failure.exchange
            log = [earlier for earlier in log if earlier.sent is not exchange.sent]
        except Setback as setback:
            exchange = self._unsent(account, call, setback.trouble)
        except Exception as error:
            # A cut is the safe guess: it is never a pass, and nothing is sent again blindly.
            trouble = Trouble(Cause.CUT, f"The client failed on this call: {error!r:.200}")
            exchange = self._unsent(account, call, trouble)
        return self._discreet(preceded(exchange, log))

    def _send(self, account: str, call: Call, deadline: Deadline, log: list[Exchange]) -> Exchange:
        if account not in self._accounts:
            raise Setback(Cause.UNSUPPORTED, f"The target has no account named {account}.")
        if isinstance(call, Http) and call.base is not Base.MCP:
            return self._web.send(Session(account, None), call, deadline)
        transport = self._mcp.transport
        transport.admit(account, call)
        if self._stands_alone(call):
            if call.revision in REVISIONS:
                # Even a handshake of the caller's own is only for a revision that is claimed.
                self._session(account, call, deadline, log)
            session = Session(account, NO_HANDSHAKE if isinstance(call, Rpc) else None)
            try:
                return self._mcp.send(session, call, deadline)
            finally:
                transport.end(session, deadline)
        session = self._session(account, call, deadline, log)
        exchange = self._deliver(session, call, deadline)
        if transport.expired(session, exchange) and not _aims_elsewhere(call):
            log.append(exchange)
            self._sessions.forget(session, deadline)
            return self._deliver(self._session(account, call, deadline, log), call, deadline)
        if _lacks_headers(call, exchange):
            log.append(exchange)
            log.extend(tool_pages(lambda page: self._mcp.send(session, page, deadline)))
            return self._deliver(session, call, deadline)
        return exchange

    def _stands_alone(self, call: Call) -> bool:
        """Whether the call goes out with no handshake before it."""
        if isinstance(call, Rpc):
            bare, opens = call.revision == NO_HANDSHAKE, call.method == "initialize"
            if opens and call.revision != MODERN:
                return True
        else:
            bare = call.revision in (None, NO_HANDSHAKE)
        if not bare or self._mcp is self._web:
            return bare
        # On stdio a bare line goes to the usual process, which holds the server's state, unless
        # it would change that process's revision.
        message = read_own(call.body) if isinstance(call, Http) else {"params": call.params}
        return dig(message, "method") == "initialize" or bool(
            dig(message, "params", "_meta", VERSION_KEY)
        )

    def _session(
        self, account: str, call: Call, deadline: Deadline, log: list[Exchange]
    ) -> Session:
        named = None if call.revision in (NEGOTIATED, NO_HANDSHAKE) else call.revision
        try:
            session = self._sessions.get(account, named, deadline, log)
        except NoSession as failure:
            if isinstance(call, Http) and failure.exchange.status in (401, 403):
                # The refusal may be just what the raw request is after.
                return Session(account, named or self._sessions.negotiated)
            raise
        if isinstance(call, Http) and call.method == "DELETE" and session.id:
            # Ending the shared session would cut the calls of other scenarios.
            return (
                session if _aims_elsewhere(call) else self._sessions.private(session, deadline, log)
            )
        return session

    def _deliver(self, session: Session, call: Call, deadline: Deadline) -> Exchange:
        # Two scenarios may choose the same id, and in one session their answers would be mixed up.
        chosen = isinstance(call, Http) or call.id is not None
        alone = chosen and (session.id or self._mcp is not self._web)
        with deadline.holding(session.chosen_ids, on_the_clock=False) if alone else nullcontext():
            return self._mcp.send(session, call, deadline)

    def _unsent(self, account: str, call: Call, trouble: Trouble) -> Exchange:
        method = "POST" if isinstance(call, Rpc) else call.method
        sent = Sent(method if self._mcp is self._web else "STDIO", self.address, {}, None)
        return Exchange(account, sent, trouble=trouble)

    def _discreet(self, exchange: Exchange) -> Exchange:
        """A trouble's message may quote the server or a library, and either may quote a secret."""
        if exchange.earlier:
            exchange = replace(exchange, earlier=tuple(map(self._discreet, exchange.earlier)))
        if trouble := exchange.trouble:
            message = self.redactor.text(trouble.message)
            return replace(exchange, trouble=Trouble(trouble.cause, message))
        return exchange


def _check(target: Target) -> None:
    if (target.url is None) == (not target.stdio):
        raise UsageError("A target needs either a URL or a stdio command, and not both.")
    if target.revision not in (None, NO_HANDSHAKE, *REVISIONS):
        raise UsageError(
            f"{target.revision!r} is not a known MCP revision. Use one of {', '.join(REVISIONS)}."
        )
    if target.rate is not None and not target.rate > 0:
        raise UsageError("The rate must be more than 0 requests a second.")


def _aims_elsewhere(call: Call) -> bool:
    """Whether a 404 may be about something else than our session."""
    own_session = any(name.lower() == SESSION_HEADER.lower() for name in call.headers)
    return own_session or (isinstance(call, Http) and bool(call.path))


def _lacks_headers(call: Call, exchange: Exchange) -> bool:
    """Whether a tool call was turned away for headers that only the tool's schema tells of."""
    return (
        exchange.status == 400
        and exchange.revision == MODERN
        and isinstance(call, Rpc)
        and call.method == "tools/call"
        and not call.headers
        and dig(call.params, "_meta") is None
        and dig(exchange.reply, "error", "code") == HEADER_MISMATCH
    )

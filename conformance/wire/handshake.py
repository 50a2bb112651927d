"""Agreeing on a revision with a server."""

import re
from dataclasses import replace
from typing import Any

from . import troubles
from .deadline import Deadline
from .exchange import NO_HANDSHAKE, Cause, Exchange, Http, Rpc, Trouble
from .jsonrpc import METHOD_NOT_FOUND, dig, encode
from .messenger import Messenger
from .revisions import INITIALIZED, LEGACY, MODERN, SERVER_INFO_KEY, initialize
from .transport import Session


class NoSession(Exception):
    """A handshake came to nothing. `exchange` is the one that shows why."""

    def __init__(self, exchange: Exchange, trouble: Trouble) -> None:
        super().__init__(trouble.message)
        self.exchange = replace(exchange, response=None, trouble=trouble, earlier=())


class Handshake:
    """One account's tries at opening a session. Each exchange is added to `log`.

    A try that is turned down is logged with no revision: the server never claimed the one that we
    offered, so nothing in its answer may be judged by it.
    """

    def __init__(
        self, messenger: Messenger, account: str, deadline: Deadline, log: list[Exchange]
    ) -> None:
        self._messenger = messenger
        self._account = account
        self._deadline = deadline
        self._log = log
        self._tries: list[Exchange] = []
        self.server: Any = None

    def negotiate(self) -> Session:
        session = self._initialize(LEGACY[-1]) or self._discover()
        if session is None and self._objected():
            # The rule is to answer with a revision of one's own, but some servers just refuse.
            session = self._initialize(LEGACY[1]) or self._initialize(LEGACY[0])
        session = session or self._bare()
        if session is None:
            first = self._tries[0]
            raise NoSession(first, first.trouble or troubles.not_mcp(first))
        return session

    def insist(self, revision: str, known_mcp: bool) -> Session:
        """A session of just this revision. `known_mcp` says that another one has worked."""
        if revision == NO_HANDSHAKE:
            return Session(self._account, revision)
        try:
            session = self._discover() if revision == MODERN else self._initialize(revision)
        except NoSession as failure:
            # On stdio an older server may ignore what comes before `initialize`, or just exit.
            if not (known_mcp and revision == MODERN and failure.exchange.sent.method == "STDIO"):
                raise
            session = None
        if session and session.revision == revision:
            return session
        first = self._tries[0]
        if session:
            self._messenger.transport.end(session, self._deadline)
        elif first.trouble and not (known_mcp and revision == MODERN):
            raise NoSession(first, first.trouble)
        elif not known_mcp and not any(dig(message, "jsonrpc") for message in first.messages):
            raise NoSession(first, troubles.not_mcp(first))
        offer = f" It offers {session.revision}." if session else ""
        message = f"The server does not speak MCP revision {revision}.{offer}"
        raise NoSession(first, Trouble(Cause.UNSUPPORTED, message))

    def _objected(self) -> bool:
        code = dig(self._tries[0].reply, "error", "code")
        return code is not None and code != METHOD_NOT_FOUND

    def _ask(self, session: Session, call: Rpc, member: str) -> dict[str, Any] | None:
        """The result, if it has this member. A faulty envelope is left to the shape check."""
        exchange = self._messenger.send(session, call, self._deadline, opens=True)
        self._tries.append(exchange)
        self._log.append(replace(exchange, revision=None))
        # A server may crash on a method that it lacks. Any other trouble is not about the method.
        if exchange.trouble and exchange.status not in (500, 501):
            self._messenger.transport.end(session, self._deadline)
            raise NoSession(exchange, exchange.trouble)
        for message in () if exchange.trouble else exchange.messages:
            if dig(message, "result", member) is not None:
                return dict(message["result"])
        self._messenger.transport.end(session, self._deadline)
        return None

    def _accept(self, session: Session, revision: str) -> Session:
        session.revision = revision
        self._log[-1] = replace(self._log[-1], revision=revision)
        return session

    def _initialize(self, offer: str) -> Session | None:
        session = Session(self._account, None)
        result = self._ask(session, initialize(offer), "protocolVersion")
        if result is None:
            return None
        revision = result["protocolVersion"]
        if revision == MODERN:
            self._messenger.transport.end(session, self._deadline)
            return None
        dated = isinstance(revision, str) and re.fullmatch("[0-9]{4}-[0-9]{2}-[0-9]{2}", revision)
        self._accept(session, revision if dated else NO_HANDSHAKE)
        self.server = result.get("serverInfo")
        told = self._messenger.send(session, Http(body=encode(INITIALIZED)), self._deadline)
        self._log.append(told)
        if told.trouble and told.status not in (500, 501):
            raise NoSession(told, told.trouble)
        return session

    def _discover(self) -> Session | None:
        session = Session(self._account, MODERN)
        result = self._ask(session, Rpc("server/discover"), "supportedVersions")
        if result is None:
            return None
        if not isinstance(versions := result["supportedVersions"], list) or MODERN not in versions:
            self._messenger.transport.end(session, self._deadline)
            return None
        self.server = dig(result, "_meta", SERVER_INFO_KEY)
        return self._accept(session, MODERN)

    def _bare(self) -> Session | None:
        session = Session(self._account, NO_HANDSHAKE)
        found = self._ask(session, Rpc("tools/list"), "tools")
        return None if found is None else self._accept(session, NO_HANDSHAKE)


def server_name(info: Any) -> str:
    parts = (dig(info, "name"), dig(info, "version"))
    return " ".join(part for part in parts if isinstance(part, str)).strip()[:200]

"""Keeping one session per account and revision."""

import threading

from .deadline import Deadline, Setback
from .exchange import Cause, Exchange
from .handshake import Handshake, NoSession, server_name
from .messenger import Messenger
from .transport import Session


class Sessions:
    """Opens each session when it is first needed, once, however many threads ask."""

    def __init__(self, messenger: Messenger, fixed: str | None) -> None:
        self._messenger = messenger
        self._fixed = fixed
        self.negotiated: str | None = None
        self.server = ""
        self._open: dict[tuple[str, str | None], Session] = {}
        self._unclaimed: dict[str | None, str] = {}
        self._locks: dict[tuple[str, str | None], threading.Lock] = {}

    def get(
        self, account: str, revision: str | None, deadline: Deadline, log: list[Exchange]
    ) -> Session:
        """The account's session of a revision, or with None of the negotiated one."""
        if self.negotiated is None:
            # Even for a named revision: only a server that speaks MCP can be said to lack one.
            with deadline.holding(self._locks.setdefault(("", None), threading.Lock())):
                if self.negotiated is None:
                    session = self._shake(account, None, deadline, log)
                    self._open[account, session.revision] = session
                    self.negotiated = session.revision
        key = (account, revision or self.negotiated)
        if found := self._live(key):
            return found
        with deadline.holding(self._locks.setdefault(key, threading.Lock())):
            self._open[key] = session = self._live(key) or self._shake(*key, deadline, log)
            return session

    def private(self, like: Session, deadline: Deadline, log: list[Exchange]) -> Session:
        """A session like this one that no other call shares."""
        return self._shake(like.account, like.revision, deadline, log)

    def forget(self, session: Session, deadline: Deadline) -> None:
        key = (session.account, session.revision)
        with deadline.holding(self._locks.setdefault(key, threading.Lock())):
            if self._open.get(key) is session:
                del self._open[key]

    def _live(self, key: tuple[str, str | None]) -> Session | None:
        session = self._open.get(key)
        return None if session is None or self._messenger.transport.expired(session) else session

    def _shake(
        self, account: str, revision: str | None, deadline: Deadline, log: list[Exchange]
    ) -> Session:
        if refusal := self._unclaimed.get(revision):
            raise Setback(Cause.UNSUPPORTED, refusal)
        handshake = Handshake(self._messenger, account, deadline, log)
        try:
            if revision is None:
                fixed = self._fixed
                session = handshake.insist(fixed, False) if fixed else handshake.negotiate()
            else:
                session = handshake.insist(revision, known_mcp=revision != self.negotiated)
        except NoSession as failure:
            trouble = failure.exchange.trouble
            lacking = trouble is not None and trouble.cause is Cause.UNSUPPORTED
            if lacking and (revision is None or revision != self.negotiated):
                self._unclaimed[revision] = str(failure)
            raise
        self.server = self.server or server_name(handshake.server)
        return session

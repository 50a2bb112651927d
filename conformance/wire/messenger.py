"""Writing a call as a session's revision wants it, and handing it to the transport."""

from dataclasses import replace
from itertools import count

from . import jsonrpc
from .deadline import Deadline, Setback
from .exchange import Base, Call, Cause, Exchange, Http, Rpc
from .mirror import Mirror
from .revisions import message_for
from .transport import Request, Session, Transport

_FIRST_ID = 100_001  # clear of the ids that people write in raw requests


class Messenger:
    def __init__(self, transport: Transport) -> None:
        self.transport = transport
        self._numbers = count(_FIRST_ID)
        self._mirror = Mirror()

    def send(
        self, session: Session, call: Call, deadline: Deadline, opens: bool = False
    ) -> Exchange:
        if isinstance(call, Http):
            return self.transport.carry(self._raw(session, call), deadline)
        exchange = self.transport.carry(self._rpc(session, call, opens), deadline)
        if call.method == "tools/list":
            self._mirror.learn(jsonrpc.dig(exchange.reply, "result"))
        return exchange

    def _raw(self, session: Session, call: Http) -> Request:
        http = replace(call, body=call.body and jsonrpc.sendable(call.body))
        message = jsonrpc.read_own(http.body) if http.base is Base.MCP else None
        return Request(session, http, message, self._mirror.headers(session.revision, message))

    def _rpc(self, session: Session, call: Rpc, opens: bool) -> Request:
        message = message_for(call, session.revision, next(self._numbers))
        try:
            http = Http(headers=call.headers, body=jsonrpc.encode(message))
        except (TypeError, ValueError, RecursionError) as error:
            raise Setback(
                Cause.UNSUPPORTED, f"The call cannot be written as JSON: {error}"
            ) from None
        mirrored = self._mirror.headers(session.revision, message)
        return Request(session, http, message, mirrored, rpc=True, opens=opens)

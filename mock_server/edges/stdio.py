"""MCP over standard input and output, one message to a line, as one account."""

import time
from typing import BinaryIO

from ..engine import Engine
from ..protocol import dispatch, jsonrpc
from ..protocol.jsonrpc import RpcError
from ..web.messages import BODY_LIMIT

# Version 1 of the TypeScript client drops progress that it reads together with the answer.
PACE = 0.005


def serve(engine: Engine, account: int, source: BinaryIO, sink: BinaryIO) -> None:
    rpc = engine.parts.rpc
    revision = min(rpc.revisions)

    def send(message: object) -> None:
        sink.write(rpc.encode(message) + b"\n")
        sink.flush()

    while line := source.readline(BODY_LIMIT + 1):
        if not line.strip():
            continue
        try:
            _check_length(line, source)
            reply = dispatch.answer(engine, account, rpc.parse(line), revision)
        except RpcError as error:
            reply = dispatch.refusal(engine, None, error, revision)
        if isinstance(reply.response, dict):
            revision = reply.response.get("result", {}).get("protocolVersion", revision)
        for notification in reply.notifications:
            send(notification)
            time.sleep(PACE)
        if reply.response:
            send(reply.response)


def _check_length(line: bytes, source: BinaryIO) -> None:
    if len(line) <= BODY_LIMIT:
        return
    while line and not line.endswith(b"\n"):
        line = source.readline(BODY_LIMIT)
    raise RpcError(jsonrpc.INVALID_REQUEST, f"The line is over the limit of {BODY_LIMIT} bytes")

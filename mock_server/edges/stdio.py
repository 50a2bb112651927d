"""MCP over standard input and output, one message to a line, as one account."""

from typing import BinaryIO

from ..engine import Engine
from ..protocol import dispatch, jsonrpc
from ..protocol.jsonrpc import RpcError
from ..web.messages import BODY_LIMIT


def serve(engine: Engine, account: int, source: BinaryIO, sink: BinaryIO) -> None:
    rpc = engine.parts.rpc
    revision = min(rpc.revisions)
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
        for message in filter(None, (*reply.notifications, reply.response)):
            sink.write(rpc.encode(message) + b"\n")
        sink.flush()


def _check_length(line: bytes, source: BinaryIO) -> None:
    if len(line) <= BODY_LIMIT:
        return
    while line and not line.endswith(b"\n"):
        line = source.readline(BODY_LIMIT)
    raise RpcError(jsonrpc.INVALID_REQUEST, f"The line is over the limit of {BODY_LIMIT} bytes")

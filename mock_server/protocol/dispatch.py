"""From a parsed JSON-RPC message to what is sent back, whatever the transport."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

import msgspec

from ..engine import Engine
from ..rules.tools import Tool
from . import jsonrpc, methods, side_features
from .jsonrpc import Json, RpcError
from .methods import FIRST_MODERN, Invocation, Method

VERSION_KEY = "io.modelcontextprotocol/protocolVersion"
CAPABILITIES_KEY = "io.modelcontextprotocol/clientCapabilities"
SERVER_KEY = "io.modelcontextprotocol/serverInfo"


@dataclass(frozen=True, slots=True)
class Reply:
    """The response to a message or batch, if it gets one, and the notifications before it."""

    response: Any = None
    notifications: tuple[Json, ...] = ()
    status: int = 200


def answer(engine: Engine, account: int, payload: Any, revision: str) -> Reply:
    """`revision` is what the transport knows. A request's own `_meta` overrides it."""
    rpc = engine.parts.rpc
    if not isinstance(payload, list):
        return rpc.answer_one(engine, account, payload, revision)
    if not payload or revision not in rpc.batch_revisions:
        problem = f"revision {revision} has no batches" if payload else "the batch is empty"
    elif len(payload) > rpc.largest_batch:
        problem = f"a batch holds at most {rpc.largest_batch} messages"
    else:
        return rpc.answer_batch(engine, account, payload, revision)
    error = RpcError(jsonrpc.INVALID_REQUEST, f"Invalid request: {problem}", 400)
    return refusal(engine, payload, error, revision)


def answer_batch(engine: Engine, account: int, batch: list[Any], revision: str) -> Reply:
    replies = [engine.parts.rpc.answer_one(engine, account, item, revision) for item in batch]
    return Reply(
        [reply.response for reply in replies if reply.response] or None,
        tuple(note for reply in replies for note in reply.notifications),
    )


def answer_one(engine: Engine, account: int, message: Any, revision: str) -> Reply:
    rpc = engine.parts.rpc
    try:
        rpc.check_message(message)
        if not rpc.is_request(message):
            return Reply()
        revision = rpc.revision_of(rpc, message, revision)
        request = Invocation(engine, account, revision, message.get("params", {}))
        result = rpc.run_method(request, message["method"])
    except RpcError as error:
        return refusal(engine, message, error, revision)
    token = meta_of(message).get("progressToken")
    steps = enumerate(request.progress if jsonrpc.is_id(token) else (), 1)
    notifications = tuple(rpc.progress_note(token, step, text) for step, text in steps)
    return Reply(rpc.success(message["id"], result), notifications)


def refusal(engine: Engine, message: Any, error: RpcError, revision: str) -> Reply:
    response = engine.parts.rpc.failure(jsonrpc.id_of(message), error, revision)
    return Reply(response, status=error.status)


def params_of(message: Any) -> Json:
    params = message.get("params") if isinstance(message, dict) else None
    return params if isinstance(params, dict) else {}


def meta_of(message: Any) -> Json:
    meta = params_of(message).get("_meta")
    return meta if isinstance(meta, dict) else {}


def revision_of(rpc: "RpcParts", message: Json, revision: str) -> str:
    if not rpc.speaks_modern:
        return revision
    meta = meta_of(message)
    claimed = meta.get(VERSION_KEY)
    if isinstance(claimed, str):
        rpc.check_revision(rpc, claimed)
        if claimed < FIRST_MODERN or isinstance(meta.get(CAPABILITIES_KEY), dict):
            return claimed
    elif revision < FIRST_MODERN and message["method"] != "server/discover":
        return revision
    problem = f"_meta needs {VERSION_KEY} and {CAPABILITIES_KEY}"
    raise RpcError(jsonrpc.INVALID_PARAMS, problem, 400)


def check_revision(rpc: "RpcParts", revision: str) -> None:
    if revision in rpc.revisions:
        return
    # A client falls back to the handshake only if the error is not one of the modern ones.
    code = jsonrpc.UNSUPPORTED_VERSION if rpc.speaks_modern else jsonrpc.INVALID_REQUEST
    data = {"supported": sorted(rpc.revisions, reverse=True), "requested": revision}
    raise RpcError(code, "Unsupported protocol version", 400, data)


def run_method(request: Invocation, name: str) -> Json:
    rpc, modern = request.engine.parts.rpc, request.revision >= FIRST_MODERN
    method = (rpc.modern_methods if modern else rpc.legacy_methods).get(name)
    if not method:
        status = 404 if modern else 200
        raise RpcError(jsonrpc.METHOD_NOT_FOUND, f"Method not found: {name[:200]}", status)
    return rpc.modern_result(rpc, method(request)) if modern else method(request)


def modern_result(rpc: "RpcParts", result: Json) -> Json:
    return {"resultType": "complete", **result, "_meta": {SERVER_KEY: rpc.server_info}}


def progress_note(token: Any, step: int, text: str) -> Json:
    params = {"progressToken": token, "progress": step, "message": text}
    return {"jsonrpc": "2.0", "method": "notifications/progress", "params": params}


_COMMON_METHODS = {
    "tools/list": methods.list_tools,
    "tools/call": methods.call_tool,
    **side_features.METHODS,
}


@dataclass(frozen=True)
class RpcParts:
    revisions: tuple[str, ...] = ("2025-03-26", "2025-06-18", "2025-11-25", "2026-07-28")
    batch_revisions: tuple[str, ...] = ("2025-03-26",)
    largest_batch: int = 100
    page_size: int | None = None
    server_info: Json = field(default_factory=lambda: {"name": "plunge-mock", "version": "1"})
    capabilities: Json = field(default_factory=lambda: {"tools": {}, **side_features.CAPABILITIES})
    caching: Json = field(default_factory=lambda: {"ttlMs": 0, "cacheScope": "private"})
    legacy_methods: Mapping[str, Method] = field(
        default_factory=lambda: {
            "initialize": methods.initialize,
            "ping": methods.ping,
            "logging/setLevel": side_features.set_level,
            **_COMMON_METHODS,
        }
    )
    modern_methods: Mapping[str, Method] = field(
        default_factory=lambda: {"server/discover": methods.discover, **_COMMON_METHODS}
    )

    parse: Callable[[bytes], Any] = jsonrpc.parse
    encode: Callable[[Any], bytes] = msgspec.json.encode
    check_message: Callable[[Any], None] = jsonrpc.check_message
    is_request: Callable[[Json], bool] = jsonrpc.is_request
    success: Callable[[str | int, Json], Json] = jsonrpc.success
    failure: Callable[[str | int | None, RpcError, str], Json] = jsonrpc.failure
    answer_one: Callable[[Engine, int, Any, str], Reply] = answer_one
    answer_batch: Callable[[Engine, int, list[Any], str], Reply] = answer_batch
    revision_of: Callable[["RpcParts", Json, str], str] = revision_of
    check_revision: Callable[["RpcParts", str], None] = check_revision
    run_method: Callable[[Invocation, str], Json] = run_method
    modern_result: Callable[["RpcParts", Json], Json] = modern_result
    progress_note: Callable[[Any, int, str], Json] = progress_note
    negotiate: Callable[[list[str], str], str] = methods.negotiate
    advertise: Callable[[str, Tool], Json] = methods.advertise
    unknown_tool: Callable[[str], Json] = methods.unknown_tool

    @property
    def speaks_modern(self) -> bool:
        return max(self.revisions) >= FIRST_MODERN

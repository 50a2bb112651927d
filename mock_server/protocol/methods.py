"""The MCP methods that the mock answers."""

from collections.abc import Callable
from dataclasses import dataclass, field

from ..engine import Engine
from ..rules.gateway import InvalidArgumentsError
from ..rules.tools import Tool
from .jsonrpc import INVALID_PARAMS, Json, RpcError

# From this revision on there is no handshake, and each request says what it speaks.
FIRST_MODERN = "2026-07-28"


@dataclass(frozen=True, slots=True)
class Invocation:
    """One request. A method appends to `progress` what it has to report on the way."""

    engine: Engine
    account: int
    revision: str
    params: Json
    progress: list[str] = field(default_factory=list)


Method = Callable[[Invocation], Json]


def initialize(request: Invocation) -> Json:
    rpc, asked = request.engine.parts.rpc, request.params.get("protocolVersion")
    if not isinstance(asked, str):
        raise RpcError(INVALID_PARAMS, "initialize needs a protocolVersion")
    return {
        "protocolVersion": rpc.negotiate([r for r in rpc.revisions if r < FIRST_MODERN], asked),
        "capabilities": rpc.capabilities,
        "serverInfo": rpc.server_info,
    }


def negotiate(offered: list[str], asked: str) -> str:
    return asked if asked in offered else max(offered)


def discover(request: Invocation) -> Json:
    rpc = request.engine.parts.rpc
    versions = sorted(rpc.revisions, reverse=True)
    return {"supportedVersions": versions, "capabilities": rpc.capabilities, **rpc.caching}


def ping(request: Invocation) -> Json:
    return {}


def list_tools(request: Invocation) -> Json:
    parts = request.engine.parts
    tools = [parts.rpc.advertise(name, tool) for name, tool in parts.tools.items()]
    size = parts.rpc.page_size or len(tools)
    cursors = [f"from-{start}" for start in range(size, len(tools), size)]
    cursor = request.params.get("cursor")
    if cursor is not None and cursor not in cursors:
        raise RpcError(INVALID_PARAMS, "Invalid cursor")
    page = 0 if cursor is None else cursors.index(cursor) + 1
    result: Json = {"tools": tools[page * size : (page + 1) * size]}
    if page < len(cursors):
        result["nextCursor"] = cursors[page]
    return result | parts.rpc.caching if request.revision >= FIRST_MODERN else result


def advertise(name: str, tool: Tool) -> Json:
    described = {
        "name": name,
        "description": tool.description,
        "inputSchema": tool.input_schema,
        "outputSchema": tool.output_schema,
        "annotations": tool.annotations,
    }
    return {key: value for key, value in described.items() if value}


def call_tool(request: Invocation) -> Json:
    name, arguments = request.params.get("name"), request.params.get("arguments", {})
    if not isinstance(name, str) or not isinstance(arguments, dict):
        raise RpcError(INVALID_PARAMS, "tools/call needs a name, and arguments in an object")
    if name not in request.engine.parts.tools:
        return request.engine.parts.rpc.unknown_tool(name)
    try:
        answer, result = request.engine.call_tool(request.account, name, arguments)
    except InvalidArgumentsError as error:
        raise RpcError(INVALID_PARAMS, str(error)) from error
    request.progress.extend(answer.progress)
    return result


def unknown_tool(name: str) -> Json:
    raise RpcError(INVALID_PARAMS, f"Unknown tool: {name[:200]}")

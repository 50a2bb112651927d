"""Faults of listing and calling tools, as MCP has them for any server."""

from collections.abc import Callable
from dataclasses import replace

from ..protocol.jsonrpc import INVALID_PARAMS, INVALID_REQUEST, Json, RpcError
from ..protocol.methods import Invocation, Method
from ..variants import Change, around, drop, swap
from .slips import fault, returning

PAGED = swap("rpc", page_size=3)


def in_both_eras(method: str, wrapper: Callable[[Method, Invocation], Json]) -> list[Change]:
    return [around(f"rpc.{era}_methods.{method}", wrapper) for era in ("legacy", "modern")]


def with_parameter(schema: Json) -> Change:
    """plungeai_executions advertises one more parameter."""

    def add(tool: Json) -> Json:
        if tool["name"] != "plungeai_executions":
            return tool
        properties = tool["inputSchema"]["properties"] | {"since": schema}
        return tool | {"inputSchema": tool["inputSchema"] | {"properties": properties}}

    return returning("rpc.advertise", add)


def last_twice(sound: Method, request: Invocation) -> Json:
    result = sound(request)
    return result | {"tools": result["tools"] + result["tools"][-1:]}


def by_prefix(sound: Method, request: Invocation) -> Json:
    name = request.params.get("name")
    known = (tool for tool in request.engine.parts.tools if str(name).startswith(tool))
    return sound(replace(request, params=request.params | {"name": next(known, name)}))


def string_tokens_only(sound: Method, request: Invocation) -> Json:
    if not isinstance(request.params.get("_meta", {}).get("progressToken", ""), str):
        raise RpcError(INVALID_PARAMS, "progressToken must be a string")
    return sound(request)


def announces_start(sound: Method, request: Invocation) -> Json:
    request.progress.append("Working…")
    return sound(request)


def not_in_oldest_revision(sound: Method, request: Invocation) -> Json:
    if request.revision == min(request.engine.parts.rpc.revisions):
        raise RpcError(INVALID_REQUEST, "MCP-Protocol-Version is missing", 400)
    return sound(request)


def forgets_cursors(sound: Method, request: Invocation) -> Json:
    if request.params.get("cursor"):
        raise RpcError(INVALID_PARAMS, "Invalid cursor")
    return sound(request)


def later_pages_public(sound: Method, request: Invocation) -> Json:
    return sound(request) | ({"cacheScope": "public"} if request.params.get("cursor") else {})


FAULTS = (
    fault(
        "structured-content-missing",
        "mcp.wire.output-schema",
        "A tool with an outputSchema answers only in text.",
        returning(
            "gateway.present",
            lambda result: {k: v for k, v in result.items() if k != "structuredContent"},
        ),
    ),
    fault(
        "progress-token-becomes-a-string",
        "mcp.wire.progress",
        "Every tool reports progress, with an integer token turned into a string.",
        *in_both_eras("tools/call", announces_start),
        around("rpc.progress_note", lambda note, token, *rest: note(str(token), *rest)),
    ),
    fault(
        "progress-stands-still",
        "mcp.wire.progress",
        "Every tool reports progress, and each notification has the value 0.",
        *in_both_eras("tools/call", announces_start) * 2,
        around("rpc.progress_note", lambda note, token, step, text: note(token, 0, text)),
    ),
    fault(
        "tools-capability-missing",
        "mcp.tools.capability",
        "The tools capability is not declared.",
        drop("rpc.capabilities", "tools"),
    ),
    fault(
        "list-needs-version-header",
        "mcp.tools.list",
        "tools/list demands a header that 2025-03-26 does not have.",
        around("rpc.legacy_methods.tools/list", not_in_oldest_revision),
    ),
    fault(
        "schema-has-unknown-type",
        "mcp.tools.schemas",
        "A parameter has the type `int`.",
        with_parameter({"type": "int"}),
    ),
    fault(
        "header-mark-on-a-number",
        "mcp.tools.header-marks",
        "A parameter of type number has an x-mcp-header.",
        with_parameter({"type": "number", "x-mcp-header": "Since"}),
    ),
    fault(
        "tool-listed-twice",
        "mcp.tools.unique",
        "The last tool is listed twice.",
        *in_both_eras("tools/list", last_twice),
    ),
    fault(
        "unknown-tool-succeeds",
        "mcp.tools.unknown",
        "An unknown tool is reported in a result without isError.",
        swap("rpc", unknown_tool=lambda name: {"content": [{"type": "text", "text": "Unknown"}]}),
    ),
    fault(
        "tool-matched-by-prefix",
        "mcp.tools.unknown",
        "Any name that starts with a tool's calls that tool.",
        *in_both_eras("tools/call", by_prefix),
    ),
    fault(
        "integer-progress-token-refused",
        "mcp.tools.call",
        "A call with an integer for its progress token is refused.",
        *in_both_eras("tools/call", string_tokens_only),
    ),
    fault(
        "own-cursor-refused",
        "mcp.cursor.continues",
        "The cursor of the second page is called invalid.",
        PAGED,
        *in_both_eras("tools/list", forgets_cursors),
    ),
    fault(
        "cache-scope-changes-with-the-page",
        "mcp.cursor.cache-scope",
        "Only the first page of tools is private.",
        PAGED,
        around("rpc.modern_methods.tools/list", later_pages_public),
    ),
)

"""Faults of tools/list, and of getting in: what is advertised, the handshake and the key."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from ..engine import Engine
from ..protocol.jsonrpc import INVALID_REQUEST, Json, RpcError
from ..protocol.streamable import Visit
from ..rules.tools import Tool
from ..variants import Change, around, drop, edit, swap
from ..web.messages import Request
from .slips import fault, returning

Authenticate = Callable[[Engine, Request], int | None]
PARAMETERS = "input_schema.properties"


def advertised(tool: str, change: Callable[[Any], Any]) -> Change:
    """Show a tool as `change` leaves it, whose path starts at the tool. It works as before."""
    name = f"plungeai_{tool}"

    def show(advertise: Callable[[str, Tool], Json], listed: str, sound: Tool) -> Json:
        return advertise(listed, change(sound) if listed == name else sound)

    return around("rpc.advertise", show)


def without(value: str) -> Callable[[list[str]], list[str]]:
    return lambda values: [other for other in values if other != value]


def unlisted(result: Json) -> Json:
    return result | {"tools": [t for t in result["tools"] if t["name"] != "plungeai_learn"]}


def needs_handshake(revision: Callable[[Visit, Json], str], visit: Visit, payload: Json) -> str:
    calling = isinstance(payload, dict) and payload.get("method") == "tools/call"
    if calling and not (visit.header("mcp-session-id") or visit.header("mcp-protocol-version")):
        raise RpcError(INVALID_REQUEST, "Server not initialized", 400)
    return revision(visit, payload)


def last_caller(applies: Callable[[Request], bool]) -> Change:
    """A request that fails to authenticate, and meets the test, is served as the one before it."""

    def leaky(authenticate: Authenticate) -> Authenticate:
        last = None

        def remembering(engine: Engine, request: Request) -> int | None:
            nonlocal last
            account = authenticate(engine, request)
            last = account or last
            return account or (last if applies(request) else None)

        return remembering

    return edit("access.authenticate", leaky)


FAULTS = (
    fault(
        "learn-not-listed",
        "tools.listed",
        "tools/list leaves plungeai_learn out.",
        *(returning(f"rpc.{era}_methods.tools/list", unlisted) for era in ("legacy", "modern")),
    ),
    fault(
        "memory-marked-read-only",
        "tools.not-read-only",
        "plungeai_memory has readOnlyHint.",
        swap("tools.plungeai_memory", annotations={"readOnlyHint": True}),
    ),
    fault(
        "learn-marked-read-only",
        "tools.not-read-only",
        "plungeai_learn has readOnlyHint.",
        swap("tools.plungeai_learn", annotations={"readOnlyHint": True}),
    ),
    fault(
        "handshake-demanded",
        "tools.no-handshake",
        "A tool call with no session or version header gets HTTP 400.",
        around("http.revision", needs_handshake),
    ),
    fault(
        "no-key-served-as-last-caller",
        "tools.no-key-no-data",
        "A request with no key is served as the previous caller.",
        last_caller(lambda request: not request.key),
    ),
    fault(
        "wrong-key-served-as-last-caller",
        "tools.no-key-no-data",
        "A request with an unknown key is served as the previous caller.",
        last_caller(lambda request: bool(request.key)),
    ),
    fault(
        "user-request-missing-from-one",
        "tools.user-request.advertised",
        "plungeai_get_result does not advertise user_request.",
        advertised("get_result", drop(PARAMETERS, "user_request")),
    ),
    fault(
        "user-request-advertised-shorter",
        "tools.user-request.advertised",
        "plungeai_chat advertises 2,000 characters for user_request.",
        advertised("chat", swap(f"{PARAMETERS}.user_request", maxLength=2000)),
    ),
    fault(
        "user-request-advertised-required",
        "tools.user-request.advertised",
        "plungeai_workflow advertises user_request as required.",
        advertised("workflow", swap("input_schema", required=["action", "user_request"])),
    ),
    fault(
        "limit-advertised-as-number",
        "memory.schema.advertised",
        "limit is advertised as a number.",
        advertised("memory", swap(f"{PARAMETERS}.limit", type="number")),
    ),
    fault(
        "old-text-advertised-unbounded",
        "memory.schema.advertised",
        "old_text is advertised with no maxLength.",
        advertised("memory", drop(f"{PARAMETERS}.old_text", "maxLength")),
    ),
    fault(
        "read-not-advertised",
        "memory.schema.advertised",
        "read is missing from the advertised operations.",
        advertised("memory", edit(f"{PARAMETERS}.operation.enum", without("read"))),
    ),
    fault(
        "entry-id-not-advertised",
        "memory.forget.schema",
        "forget is advertised, and entry_id is not.",
        advertised("memory", drop(PARAMETERS, "entry_id")),
    ),
    fault(
        "history-not-advertised",
        "chat.schema",
        "history is missing from the advertised actions.",
        advertised("chat", edit(f"{PARAMETERS}.action.enum", without("history"))),
    ),
    fault(
        "message-advertised-required",
        "chat.schema",
        "message is advertised as required.",
        advertised("chat", swap("input_schema", required=["action", "message"])),
    ),
    fault(
        "source-advertised-65535",
        "learn.schema",
        "source is advertised with 65,535 characters.",
        advertised("learn", swap(f"{PARAMETERS}.source", maxLength=65535)),
    ),
    fault(
        "learn-action-advertised-required",
        "learn.schema",
        "action is advertised as required, though it has a default.",
        advertised("learn", swap("input_schema", required=["action"])),
    ),
    fault(
        "output-schema-not-declared",
        "learn.output-schema",
        "plungeai_learn declares no outputSchema.",
        advertised("learn", lambda tool: replace(tool, output_schema=None)),
    ),
    fault(
        "unbind-not-advertised",
        "bots.schema",
        "unbind is missing from the advertised actions.",
        advertised("workflow", edit(f"{PARAMETERS}.action.enum", without("unbind"))),
    ),
)

"""Arguments that are checked too loosely, too tightly, or too late."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from ..protocol.jsonrpc import INTERNAL_ERROR, RpcError
from ..rules.call import Answer, Call
from ..rules.tools import Json, Tool
from ..variants import Change, around, edit, swap
from .slips import LEARN, MEMORY, REMEMBER, fault, misread, only, where


def enforce(tool: str, change: Callable[[Json], Json]) -> Change:
    """Hold arguments to another schema than the advertised one."""
    return edit(
        f"tools.plungeai_{tool}", lambda old: replace(old, enforced_schema=change(old.input_schema))
    )


def check(tool: str, parameter: str, **keywords: Any) -> Change:
    """Enforce other keywords for one parameter. None leaves a keyword out."""

    def changed(schema: Json) -> Json:
        merged = schema["properties"][parameter] | keywords
        rule = {keyword: value for keyword, value in merged.items() if value is not None}
        return schema | {"properties": schema["properties"] | {parameter: rule}}

    return enforce(tool, changed)


def bounded_in_bytes(parameter: str) -> Change:
    def violations(sound: Callable[[Call, Tool], list[str]], call: Call, tool: Tool) -> list[str]:
        most = tool.input_schema["properties"].get(parameter, {}).get("maxLength")
        too_long = most and len(call.text(parameter).encode()) > most
        return [f"`{parameter}`: too long."] if too_long else sound(call, tool)

    return around("gateway.violations", violations)


def checked_afterwards(invoke: Callable[[Call, str], Answer], call: Call, name: str) -> Answer:
    """The tool runs on the arguments that it uses, and only then are the rest looked at."""
    used = {k: v for k, v in call.args.items() if k not in ("user_request", "limit", "query")}
    if call.parts.gateway.violations(call, call.parts.tools[name]):
        invoke(replace(call, args=used), name)
    return invoke(call, name)


def crash(call: Call) -> Answer:
    raise RpcError(INTERNAL_ERROR, "Internal error", 500)


LOOSE, TIGHT = "memory.schema.refuses-invalid", "memory.schema.accepts-bounds"

FAULTS = (
    fault("limit-101-accepted", LOOSE, "limit may be 101.", check("memory", "limit", maximum=101)),
    fault("limit-0-accepted", LOOSE, "limit may be 0.", check("memory", "limit", minimum=0)),
    fault(
        "limit-fraction-accepted",
        LOOSE,
        "limit may be a fraction, and is rounded down.",
        check("memory", "limit", type="number"),
    ),
    fault(
        "limit-string-accepted",
        LOOSE,
        "limit may be a string of digits.",
        check("memory", "limit", type=["integer", "string"], pattern="^[1-9][0-9]?$"),
    ),
    fault(
        "query-one-over-accepted",
        LOOSE,
        "query may have 2,001 characters.",
        check("memory", "query", maxLength=2001),
    ),
    fault(
        "run-id-unbounded",
        LOOSE,
        "run_id may have any length.",
        check("memory", "run_id", maxLength=None),
    ),
    fault(
        "old-text-unbounded",
        LOOSE,
        "old_text may have any length.",
        check("memory", "old_text", maxLength=None),
    ),
    fault(
        "content-unbounded",
        LOOSE,
        "content may have any length, and meets only the budget.",
        check("memory", "content", maxLength=None),
    ),
    fault(
        "content-number-stored",
        LOOSE,
        "A number as content is stored as text.",
        check("memory", "content", type=["string", "number"]),
    ),
    fault(
        "unknown-target-means-memory",
        LOOSE,
        "Any target but user is taken for memory.",
        check("memory", "target", enum=None),
        misread(REMEMBER, "target", lambda name: name if name == "user" else "memory"),
    ),
    fault(
        "unknown-operation-means-add",
        LOOSE,
        "An unknown operation is taken for add.",
        check("memory", "operation", enum=None),
        misread(
            REMEMBER, "operation", lambda o: o if o in ("replace", "remove", "read") else "add"
        ),
    ),
    fault(
        "unknown-action-means-recall",
        LOOSE,
        "An unknown memory action is taken for recall.",
        check("memory", "action", enum=None),
    ),
    fault(
        "missing-action-means-recall",
        LOOSE,
        "A memory call with no action is taken for recall.",
        enforce("memory", lambda schema: schema | {"required": []}),
    ),
    fault(
        "invalid-call-still-writes",
        LOOSE,
        "A remember with a bad user_request, limit or query is refused after it has written.",
        only(where(action="remember"), around("gateway.invoke", checked_afterwards)),
    ),
    fault("limit-100-refused", TIGHT, "limit stops at 99.", check("memory", "limit", maximum=99)),
    fault("limit-1-refused", TIGHT, "limit starts at 2.", check("memory", "limit", minimum=2)),
    fault(
        "search-crashes-at-limit-100",
        TIGHT,
        "HTTP 500, only when action is search_runs and limit is 100.",
        only(where(action="search_runs", limit=100), swap(MEMORY, search_runs=crash)),
    ),
    fault(
        "query-at-bound-refused",
        TIGHT,
        "query stops at 1,999 characters.",
        check("memory", "query", maxLength=1999),
    ),
    fault(
        "run-id-at-bound-refused",
        TIGHT,
        "run_id stops at 255 characters.",
        check("memory", "run_id", maxLength=255),
    ),
    fault(
        "old-text-at-bound-refused",
        TIGHT,
        "old_text stops at 1,999 characters.",
        check("memory", "old_text", maxLength=1999),
    ),
    fault(
        "content-at-bound-refused",
        TIGHT,
        "content stops at 65,535 characters.",
        check("memory", "content", maxLength=65535),
    ),
    fault(
        "query-bound-in-bytes",
        TIGHT,
        "query is held to 2,000 bytes.",
        bounded_in_bytes("query"),
    ),
    fault(
        "user-request-at-bound-refused",
        "tools.user-request.accepted",
        "plungeai_learn stops user_request at 3,999 characters.",
        check("learn", "user_request", maxLength=3999),
    ),
    fault(
        "user-request-bound-in-bytes",
        "tools.user-request.accepted",
        "user_request is held to 4,000 bytes.",
        bounded_in_bytes("user_request"),
    ),
    fault(
        "user-request-demanded",
        "tools.user-request.accepted",
        "plungeai_chat refuses a call with no user_request.",
        enforce("chat", lambda schema: schema | {"required": ["action", "user_request"]}),
    ),
    fault(
        "user-request-one-over-accepted",
        "tools.user-request.limit",
        "plungeai_chat takes a user_request of 4,001 characters.",
        check("chat", "user_request", maxLength=4001),
    ),
    fault(
        "user-request-unbounded-in-workflow",
        "tools.user-request.limit",
        "plungeai_workflow takes a user_request of any length.",
        check("workflow", "user_request", maxLength=None),
    ),
    fault(
        "user-request-any-type",
        "tools.user-request.limit",
        "plungeai_learn takes a user_request that is no string.",
        check("learn", "user_request", type=None),
    ),
    fault(
        "unknown-chat-action-lists",
        "chat.action.unknown",
        "An unknown chat action is taken for list_sessions.",
        check("chat", "action", enum=None),
        swap("tools.plungeai_chat", default_action="list_sessions"),
    ),
    fault(
        "unknown-learn-action-lists",
        "learn.action.unknown",
        "An unknown learn action is taken for list.",
        check("learn", "action", enum=None),
        only(
            lambda call: call.args.get("action", "learn") not in ("learn", "list", "forget"),
            swap("tools.plungeai_learn", default_action="list"),
        ),
    ),
    fault(
        "source-at-bound-refused",
        "learn.source.limit",
        "source stops at 65,535 characters.",
        check("learn", "source", maxLength=65535),
    ),
    fault(
        "source-over-bound-cut",
        "learn.source.limit",
        "A source of over 65,536 characters is cut and learned.",
        check("learn", "source", maxLength=None),
        misread(f"{LEARN}.learn", "source", lambda source: source[:65536]),
    ),
    fault(
        "source-bound-in-bytes",
        "learn.source.limit",
        "source is held to 65,536 bytes.",
        bounded_in_bytes("source"),
    ),
)

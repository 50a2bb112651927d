"""Faults of JSON-RPC messages, and of agreeing on a revision."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from ..engine import Engine
from ..protocol import jsonrpc
from ..protocol.dispatch import CAPABILITIES_KEY, Reply, RpcParts, meta_of, params_of
from ..protocol.jsonrpc import INTERNAL_ERROR, INVALID_PARAMS, INVALID_REQUEST, Json, RpcError
from ..protocol.methods import FIRST_MODERN, Invocation, Method
from ..variants import Change, around, drop, swap
from .slips import fault, returning

AnswerOne = Callable[[Engine, int, Any, str], Reply]


def on_error(path: str, code: int, /, **changed: Any) -> Change:
    """The errors of this code that a part raises get another code, status or data."""

    def run(part: Callable[..., Any], *arguments: Any) -> Any:
        try:
            return part(*arguments)
        except RpcError as error:
            if error.code == code:
                vars(error).update(changed)
            raise

    return around(path, run)


def refusing(condition: Callable[[Json], object], code: int, words: str) -> Change:
    """Turn away the sound messages that meet the condition."""

    def check(sound: Callable[[Any], None], message: Any) -> None:
        sound(message)
        if condition(message):
            raise RpcError(code, words, 400)

    return around("rpc.check_message", check)


def changing_ids(path: str, change: Callable[[Any], Any]) -> Change:
    return around(path, lambda part, id_, *rest: part(change(id_), *rest))


def as_int32(id_: Any) -> Any:
    return (id_ + 2**31) % 2**32 - 2**31 if isinstance(id_, int) else id_


def as_number(id_: Any) -> Any:
    return int(id_) if isinstance(id_, str) and id_.isdecimal() else id_


def first_line(parse: Callable[[bytes], Any], body: bytes) -> Any:
    return parse(body.partition(b"\n")[0])


def by_prefix(run: Callable[[Invocation, str], Json], request: Invocation, name: str) -> Json:
    return run(request, "tools/list" if name.startswith("tools/list") else name)


def answers_notifications(
    answer: AnswerOne, engine: Engine, account: int, message: Any, revision: str
) -> Reply:
    reply = answer(engine, account, message, revision)
    if reply.response or message.get("method") in (None, "notifications/initialized"):
        return reply
    error = RpcError(jsonrpc.METHOD_NOT_FOUND, "Method not found")
    return Reply(jsonrpc.failure(None, error, revision))


def only_results(reply: Reply) -> Reply:
    return replace(reply, response=[r for r in reply.response or () if "result" in r] or None)


def known_capabilities(initialize: Method, request: Invocation) -> Json:
    known = {"roots", "sampling", "elicitation", "experimental", "tasks"}
    if not known.issuperset(request.params.get("capabilities", ())):
        raise RpcError(INVALID_PARAMS, "Unknown capability")
    return initialize(request)


def assumes_capabilities(sound: Callable[..., str], rpc: RpcParts, message: Json, era: str) -> str:
    params: Json = {**params_of(message), "_meta": {CAPABILITIES_KEY: {}, **meta_of(message)}}
    return sound(rpc, message | {"params": params}, era)


def has_foreign_meta(message: Json) -> bool:
    return any("/" in key and not key.startswith("io.modelcontext") for key in meta_of(message))


def lacks_client_info(message: Json) -> bool:
    meta = meta_of(message)
    return CAPABILITIES_KEY in meta and "io.modelcontextprotocol/clientInfo" not in meta


FAULTS = (
    fault(
        "error-beside-result",
        "mcp.wire.jsonrpc",
        "A result comes with `error: null`.",
        returning("rpc.success", lambda response: response | {"error": None}),
    ),
    fault(
        "server-version-missing",
        "mcp.wire.result",
        "serverInfo has no version.",
        drop("rpc.server_info", "version"),
    ),
    fault(
        "result-type-missing",
        "mcp.wire.result",
        "Results of 2026-07-28 have no resultType.",
        swap("rpc", modern_result=lambda rpc, result: result),
    ),
    fault(
        "id-zero-is-a-notification",
        "mcp.id.echoed",
        "A request with id 0 is taken for a notification.",
        swap("rpc", is_request=lambda message: "method" in message and bool(message.get("id"))),
    ),
    fault(
        "id-wraps-at-32-bits",
        "mcp.id.echoed",
        "Integer ids are kept in 32 bits.",
        changing_ids("rpc.success", as_int32),
    ),
    fault(
        "id-of-digits-becomes-a-number",
        "mcp.id.echoed",
        'The id "42" comes back as 42.',
        changing_ids("rpc.success", as_number),
    ),
    fault(
        "id-lost-in-errors-if-empty",
        "mcp.id.echoed",
        "An error has `id or null` for its id.",
        changing_ids("rpc.failure", lambda id_: id_ or None),
    ),
    fault(
        "unknown-method-is-invalid-request",
        "mcp.method.unknown",
        "An unknown method is error -32600.",
        on_error("rpc.run_method", jsonrpc.METHOD_NOT_FOUND, code=INVALID_REQUEST),
    ),
    fault(
        "method-matched-by-prefix",
        "mcp.method.unknown",
        "Any method that starts with tools/list lists the tools.",
        around("rpc.run_method", by_prefix),
    ),
    fault(
        "body-read-as-one-line",
        "mcp.json.any-layout",
        "Only the first line of a body is parsed.",
        around("rpc.parse", first_line),
    ),
    fault(
        "parse-error-is-invalid-request",
        "mcp.json.parse-error",
        "A body that is not JSON is error -32600.",
        on_error("rpc.parse", jsonrpc.PARSE_ERROR, code=INVALID_REQUEST),
    ),
    fault(
        "parse-error-has-id-zero",
        "mcp.json.parse-error",
        "An id that could not be read is given as 0.",
        changing_ids("rpc.failure", lambda id_: 0 if id_ is None else id_),
    ),
    fault(
        "invalid-request-is-internal-error",
        "mcp.request.invalid",
        "An invalid request is error -32603.",
        on_error("rpc.check_message", INVALID_REQUEST, code=INTERNAL_ERROR),
    ),
    fault(
        "meta-keys-closed",
        "mcp.meta.open",
        "A vendor's key in _meta is refused.",
        refusing(has_foreign_meta, INVALID_PARAMS, "Unknown key in _meta"),
    ),
    fault(
        "unknown-notification-answered",
        "mcp.notification.unanswered",
        "An unknown notification gets error -32601.",
        around("rpc.answer_one", answers_notifications),
    ),
    fault(
        "batches-refused",
        "mcp.batch.received",
        "A server of 2025-03-26 alone refuses batches.",
        swap("rpc", revisions=("2025-03-26",), batch_revisions=()),
    ),
    fault(
        "batch-drops-errors",
        "mcp.batch.answers",
        "The answer to a batch leaves out its errors.",
        returning("rpc.answer_batch", only_results),
    ),
    fault(
        "any-version-agreed",
        "mcp.initialize.unknown-version",
        "initialize echoes whatever version is asked for.",
        swap("rpc", negotiate=lambda offered, asked: asked),
    ),
    fault(
        "versions-compared-as-a-range",
        "mcp.initialize.unknown-version",
        "initialize agrees to any date between its oldest and newest revisions.",
        swap("rpc", negotiate=lambda offered, asked: max(min(offered), min(asked, max(offered)))),
    ),
    fault(
        "latest-version-always",
        "mcp.initialize.same-version",
        "initialize answers with the latest revision, even to an older one that is listed.",
        swap("rpc", negotiate=lambda offered, asked: max(offered)),
    ),
    fault(
        "capabilities-closed",
        "mcp.initialize.open-capabilities",
        "A client with an unknown capability is refused.",
        around("rpc.legacy_methods.initialize", known_capabilities),
    ),
    fault("ping-missing", "mcp.ping", "There is no ping.", drop("rpc.legacy_methods", "ping")),
    fault(
        "ping-says-pong",
        "mcp.ping",
        "The result of ping is not empty.",
        swap("rpc.legacy_methods", ping=lambda request: {"status": "pong"}),
    ),
    fault(
        "discover-missing",
        "mcp.discover",
        "2026-07-28 is served without server/discover.",
        drop("rpc.modern_methods", "server/discover"),
    ),
    fault(
        "discover-lists-only-old-versions",
        "mcp.discover",
        "server/discover leaves out its own revision.",
        returning(
            "rpc.modern_methods.server/discover",
            lambda result: (
                result
                | {
                    "supportedVersions": [
                        v for v in result["supportedVersions"] if v < FIRST_MODERN
                    ]
                }
            ),
        ),
    ),
    fault(
        "unsupported-version-lists-none",
        "mcp.version.unsupported",
        "Error -32022 has no data.",
        on_error("rpc.check_revision", jsonrpc.UNSUPPORTED_VERSION, data=None),
    ),
    fault(
        "client-capabilities-assumed",
        "mcp.meta.required",
        "A request of 2026-07-28 is served without clientCapabilities.",
        around("rpc.revision_of", assumes_capabilities),
    ),
    fault(
        "missing-meta-is-http-200",
        "mcp.meta.required",
        "The error for an incomplete _meta comes with HTTP 200.",
        on_error("rpc.revision_of", INVALID_PARAMS, status=200),
    ),
    fault(
        "client-info-demanded",
        "mcp.meta.client-info-optional",
        "A request of 2026-07-28 without clientInfo is refused.",
        refusing(lacks_client_info, INVALID_PARAMS, "_meta needs clientInfo"),
    ),
    fault(
        "unknown-tool-has-retired-code",
        "mcp.error.reserved-codes",
        "An unknown tool is error -32002, in 2026-07-28 too.",
        on_error("rpc.unknown_tool", INVALID_PARAMS, code=-32002),
    ),
)

"""Faults of the Streamable HTTP transport: statuses, origins, sessions and headers."""

import base64
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from ..protocol.dispatch import Reply
from ..protocol.jsonrpc import HEADER_MISMATCH, INVALID_REQUEST, METHOD_NOT_FOUND, RpcError
from ..protocol.methods import FIRST_MODERN
from ..protocol.streamable import Visit
from ..variants import Change, around, edit, swap
from ..web.messages import Response, json_response
from .protocol import on_error
from .slips import fault

SESSION, VERSION = "mcp-session-id", "mcp-protocol-version"
CheckHeader = Callable[[Visit, str, object], None]


def with_header(visit: Visit, name: str, value: str) -> Visit:
    request = replace(visit.request, headers={**visit.request.headers, name: value})
    return replace(visit, request=request)


def overlooking(condition: Callable[[str, str | None, Any], object]) -> Change:
    """A header passes if its name, its value and the body's value meet the condition."""

    def check(sound: CheckHeader, visit: Visit, name: str, expected: object) -> None:
        if not condition(name, visit.header(name), expected):
            sound(visit, name, expected)

    return around("http.check_header", check)


def answering(method: str, response: Response) -> Change:
    return around(
        "http.other_method",
        lambda sound, visit: response if visit.request.method == method else sound(visit),
    )


def exact_content_type(check: Callable[[Visit], None], visit: Visit) -> None:
    if visit.header("content-type") != "application/json":
        raise RpcError(INVALID_REQUEST, "Content-Type must be application/json", 415)
    check(visit)


def spaced_session(
    sound: Callable[..., Response], visit: Visit, reply: Reply, response: Response
) -> Response:
    opened = sound(visit, reply, response)
    if SESSION not in opened.headers:
        return opened
    session = f"session {opened.headers[SESSION]}"
    return replace(opened, headers={**opened.headers, SESSION: session})


def reads_spaced_session(serve: Callable[..., Response], visit: Visit, *rest: Any) -> Response:
    if session := visit.header(SESSION):
        visit = with_header(visit, SESSION, session.removeprefix("session "))
    return serve(visit, *rest)


def session_overrides_header(sound: Callable[..., str], visit: Visit, payload: Any) -> str:
    agreed = visit.engine.parts.http.session_revision(visit)
    if agreed and visit.header(VERSION) != FIRST_MODERN:
        visit = with_header(visit, VERSION, agreed)
    return sound(visit, payload)


def never_decoded(sound: CheckHeader, visit: Visit, name: str, expected: object) -> None:
    # Encoded once more, the value is compared as it was sent.
    if name == "mcp-name" and (value := visit.header(name)):
        visit = with_header(visit, name, f"=?base64?{base64.b64encode(value.encode()).decode()}?=")
    sound(visit, name, expected)


FAULTS = (
    fault(
        "json-sent-as-plain-text",
        "mcp.wire.content-type",
        "JSON answers are labelled text/plain.",
        swap("http", json_type="text/plain; charset=utf-8"),
    ),
    fault(
        "charset-refused",
        "mcp.http.post",
        "A Content-Type with a charset is refused.",
        around("http.check_media", exact_content_type),
    ),
    fault(
        "notification-is-204",
        "mcp.http.accepted",
        "A notification is answered with HTTP 204.",
        swap("http", accepted=Response(204)),
    ),
    fault(
        "accepted-has-a-body",
        "mcp.http.accepted",
        "The 202 for a notification has the body `null`.",
        swap("http", accepted=json_response(202, None)),
    ),
    fault("get-is-404", "mcp.http.get", "GET is HTTP 404.", answering("GET", Response(404))),
    fault(
        "get-is-a-status-page",
        "mcp.http.get",
        "GET is answered with a JSON status.",
        answering("GET", json_response(200, {"status": "ok"})),
    ),
    fault(
        "unknown-method-is-http-200",
        "mcp.http.unknown-method",
        "An unknown method is HTTP 200 in 2026-07-28 too.",
        on_error("rpc.run_method", METHOD_NOT_FOUND, status=200),
    ),
    fault(
        "open-to-rebinding",
        "mcp.origin.rebinding",
        "Any Origin and Host are served, and with no key as the first account.",
        swap("access", origin_allowed=lambda *_: True, host_allowed=lambda *_: True),
        around(
            "access.authenticate",
            lambda sound, engine, request: sound(engine, request) if request.key else 1,
        ),
    ),
    fault(
        "foreign-origin-is-400",
        "mcp.origin.status",
        "A foreign Origin is refused with HTTP 400.",
        edit("access.foreign_origin", lambda response: replace(response, status=400)),
    ),
    fault(
        "session-id-has-a-space",
        "mcp.session.id",
        "Session ids hold a space.",
        around("http.open_session", spaced_session),
        around("http.serve", reads_spaced_session),
    ),
    fault(
        "ended-session-lives-on",
        "mcp.session.ended",
        "DELETE succeeds, and the session stays.",
        answering("DELETE", Response(200)),
    ),
    fault(
        "ended-session-is-400",
        "mcp.session.ended",
        "A session that has ended is HTTP 400.",
        on_error("http.session_revision", INVALID_REQUEST, status=400),
    ),
    fault(
        "version-header-ignored",
        "mcp.version-header.invalid",
        "In a session, MCP-Protocol-Version is not looked at.",
        around("http.revision", session_overrides_header),
    ),
    fault(
        "method-header-optional",
        "mcp.headers.required",
        "Mcp-Method is checked only if it is there.",
        overlooking(lambda name, value, _: name == "mcp-method" and value is None),
    ),
    fault(
        "name-header-optional",
        "mcp.headers.required",
        "Mcp-Name is checked only if it is there.",
        overlooking(lambda name, value, _: name == "mcp-name" and value is None),
    ),
    fault(
        "name-header-not-compared",
        "mcp.headers.match",
        "Any Mcp-Name will do.",
        overlooking(lambda name, value, _: name == "mcp-name" and value),
    ),
    fault(
        "header-values-in-any-case",
        "mcp.headers.match",
        "Header values are compared without regard to case.",
        overlooking(lambda _, value, expected: value and value.lower() == expected),
    ),
    fault(
        "version-header-not-compared",
        "mcp.headers.match",
        "MCP-Protocol-Version is not compared with _meta, whose version is not checked again.",
        overlooking(lambda name, value, _: name == VERSION and value),
        around(
            "rpc.revision_of",
            lambda sound, rpc, *rest: sound(replace(rpc, check_revision=lambda *_: None), *rest),
        ),
    ),
    fault(
        "header-mismatch-has-draft-code",
        "mcp.headers.required",
        "A missing or mismatched header is error -32001.",
        on_error("http.check_header", HEADER_MISMATCH, code=-32001),
    ),
    fault(
        "name-header-not-decoded",
        "mcp.headers.encoding",
        "An Mcp-Name in base64 is compared as it stands.",
        around("http.check_header", never_decoded),
    ),
)

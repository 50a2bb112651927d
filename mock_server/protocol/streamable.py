"""The Streamable HTTP transport: headers, sessions, and the choice of JSON or SSE."""

import base64
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from ..engine import Engine
from ..web.failures import Failures
from ..web.messages import Pause, Request, Response
from . import dispatch, jsonrpc
from .dispatch import VERSION_KEY, Reply
from .jsonrpc import Json, RpcError
from .methods import FIRST_MODERN
from .sessions import Sessions

_NAMED_BY = {"tools/call": "name", "prompts/get": "name", "resources/read": "uri"}
SSE_HEADERS = {"cache-control": "no-cache", "x-accel-buffering": "no"}


@dataclass(frozen=True, slots=True)
class Visit:
    """An authenticated request to the MCP endpoint."""

    engine: Engine
    sessions: Sessions
    account: int
    request: Request

    def header(self, name: str) -> str | None:
        return self.request.headers.get(name)


def serve(visit: Visit, failures: Failures) -> Response:
    http, rpc = visit.engine.parts.http, visit.engine.parts.rpc
    if visit.request.method != "POST":
        return http.other_method(visit)
    payload = None
    try:
        http.check_media(visit)
        payload = rpc.parse(visit.request.body)
        revision = http.revision(visit, payload)
    except RpcError as error:
        revision = visit.header("mcp-protocol-version") or min(rpc.revisions)
        return http.respond(visit, dispatch.refusal(visit.engine, payload, error, revision))
    method = payload.get("method") if isinstance(payload, dict) else None

    def run() -> Response:
        reply = dispatch.answer(visit.engine, visit.account, payload, revision)
        response = http.respond(visit, reply)
        return http.open_session(visit, reply, response) if method == "initialize" else response

    if method != "tools/call":
        return run()
    params = dispatch.params_of(payload)
    return failures.meet(visit.account, params.get("name"), params.get("arguments"), run)


def other_method(visit: Visit) -> Response:
    http, session = visit.engine.parts.http, visit.header("mcp-session-id")
    if visit.request.method != "DELETE" or not (session and http.issues_sessions):
        return Response(405, {"allow": "POST"})
    if not visit.sessions.revision(visit.account, session):
        return Response(404)
    visit.sessions.close(visit.account, session)
    return Response(200)


def check_media(visit: Visit) -> None:
    if not visit.request.is_json:
        raise RpcError(jsonrpc.INVALID_REQUEST, "Content-Type must be application/json", 415)
    accept = (visit.header("accept") or "*/*").lower()
    if not any(kind in accept for kind in ("application/json", "application/*", "*/*")):
        problem = "Accept must list application/json and text/event-stream"
        raise RpcError(jsonrpc.INVALID_REQUEST, problem, 406)


def revision(visit: Visit, payload: Any) -> str:
    http, rpc = visit.engine.parts.http, visit.engine.parts.rpc
    stated = visit.header("mcp-protocol-version")
    claimed = dispatch.meta_of(payload).get(VERSION_KEY) if rpc.speaks_modern else None
    if isinstance(claimed, str):
        http.check_header(visit, "mcp-protocol-version", claimed)
    if stated is None:
        return http.session_revision(visit) or min(rpc.revisions)
    # The handshake negotiates in its body, so a header that the client guessed is no obstacle.
    if claimed is None and isinstance(payload, dict) and payload.get("method") == "initialize":
        return min(rpc.revisions)
    rpc.check_revision(rpc, stated)
    if stated < FIRST_MODERN:
        http.session_revision(visit)
    elif isinstance(payload, dict) and "id" in payload and isinstance(payload.get("method"), str):
        http.check_routing(visit, payload)
    return stated


def session_revision(visit: Visit) -> str | None:
    """Without a session id the request is still served, as the guide's curl examples need."""
    session = visit.header("mcp-session-id")
    if session is None or not visit.engine.parts.http.issues_sessions:
        return None
    if found := visit.sessions.revision(visit.account, session):
        return found
    raise RpcError(jsonrpc.INVALID_REQUEST, "Session not found", 404)


def check_routing(visit: Visit, message: Json) -> None:
    http, params = visit.engine.parts.http, dispatch.params_of(message)
    http.check_header(visit, "mcp-method", message["method"])
    if (subject := _NAMED_BY.get(message["method"])) and subject in params:
        http.check_header(visit, "mcp-name", params[subject])


def check_header(visit: Visit, name: str, expected: object) -> None:
    value = visit.header(name)
    if name == "mcp-name" and value and value.startswith("=?base64?") and value.endswith("?="):
        with suppress(ValueError):
            value = base64.b64decode(value[9:-2], validate=True).decode()
    if value != expected:
        problem = "is missing" if value is None else "does not match the body"
        raise RpcError(jsonrpc.HEADER_MISMATCH, f"Header mismatch: {name} {problem}", 400)


def open_session(visit: Visit, reply: Reply, response: Response) -> Response:
    agreed = (reply.response or {}).get("result", {}).get("protocolVersion")
    if not (agreed and visit.engine.parts.http.issues_sessions):
        return response
    session = visit.sessions.open(visit.account, agreed)
    return replace(response, headers={**response.headers, "mcp-session-id": session})


def respond(visit: Visit, reply: Reply) -> Response:
    http = visit.engine.parts.http
    if reply.response is None:
        return http.accepted
    if (
        (reply.notifications or http.always_streams)
        and reply.status == 200
        and "text/event-stream" in (visit.header("accept") or "").lower()
    ):
        headers = {"content-type": http.stream_type, **SSE_HEADERS}
        return Response(200, headers, http.stream(visit, reply))
    body = visit.engine.parts.rpc.encode(reply.response)
    return Response(reply.status, {"content-type": http.json_type}, body)


def stream(visit: Visit, reply: Reply) -> Iterator[bytes | Pause]:
    http, encode = visit.engine.parts.http, visit.engine.parts.rpc.encode
    for notification in reply.notifications:
        yield http.event(encode(notification))
        yield Pause(http.pace)
    yield http.event(encode(reply.response))


def event(data: bytes) -> bytes:
    return b"event: message\ndata: " + data + b"\n\n"


_ACCEPTED = Response(202)


@dataclass(frozen=True)
class HttpParts:
    paths: tuple[str, ...] = ("/v1", "/v1/mcp")
    issues_sessions: bool = True
    always_streams: bool = False
    # Seconds between the events of a stream.
    pace: float = 0.0
    json_type: str = "application/json"
    stream_type: str = "text/event-stream"
    accepted: Response = _ACCEPTED

    serve: Callable[[Visit, Failures], Response] = serve
    other_method: Callable[[Visit], Response] = other_method
    check_media: Callable[[Visit], None] = check_media
    revision: Callable[[Visit, Any], str] = revision
    session_revision: Callable[[Visit], str | None] = session_revision
    check_routing: Callable[[Visit, Json], None] = check_routing
    check_header: Callable[[Visit, str, object], None] = check_header
    open_session: Callable[[Visit, Reply, Response], Response] = open_session
    respond: Callable[[Visit, Reply], Response] = respond
    stream: Callable[[Visit, Reply], Iterator[bytes | Pause]] = stream
    event: Callable[[bytes], bytes] = event

"""Whether what a server said has the shape that JSON-RPC and its revision of MCP demand.

Only a MUST counts, and no message quotes a value of the server's, which may be private.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from .. import schema_files
from . import jsonrpc, schemas
from .exchange import REVISIONS, Base, Call, Cause, Exchange, Http
from .jsonrpc import dig
from .revisions import LEGACY, MODERN, SESSION_HEADER, VERSION_HEADER
from .transport import media_type

JSONRPC = "mcp.wire.jsonrpc"
CONTENT_TYPE = "mcp.wire.content-type"
RESULT = "mcp.wire.result"
OUTPUT_SCHEMA = "mcp.wire.output-schema"
PROGRESS = "mcp.wire.progress"

_RESULTS = {
    "initialize": "initializeResult",
    "server/discover": "discoverResult",
    "tools/list": "listToolsResult",
    "tools/call": "callToolResult",
}
_UNREADABLE = (jsonrpc.PARSE_ERROR, jsonrpc.INVALID_REQUEST)
_MOST_PROBLEMS = 10


@dataclass(frozen=True, slots=True)
class Problem:
    requirement: str
    message: str

    def __str__(self) -> str:
        """Its name as a check, by which baselines and the fuzzer's claims know it."""
        return f"{self.requirement}: {self.message}"


@dataclass(slots=True)
class Findings:
    problems: list[Problem] = field(default_factory=list)
    checked: set[str] = field(default_factory=set)
    """The requirements that the exchange exercised, whether it met them or not."""


def judge(call: Call, exchange: Exchange, tools: Mapping[str, dict[str, Any]]) -> Findings:
    """`tools` holds the advertised tools by name."""
    findings = Findings()
    if isinstance(call, Http) and call.base is not Base.MCP:
        return findings
    for earlier in exchange.earlier:
        if earlier.revision is not None and not earlier.trouble and (earlier.status or 0) < 300:
            _Inspection(earlier, earlier.revision, tools, findings).run()
    if isinstance(call, Http) and (call.method != "POST" or call.path):
        return findings
    changed = {name.lower() for name in call.headers}
    if not changed & {"accept", "content-type", "content-encoding", "content-length"}:
        other_revision = changed & {VERSION_HEADER.lower(), SESSION_HEADER.lower()}
        _Inspection(exchange, None if other_revision else exchange.revision, tools, findings).run()
    return findings


@cache
def _shape(revision: str | None, name: str) -> schemas.Validator:
    """Each revision's file replaces some definitions of those before it."""
    layers = REVISIONS[: REVISIONS.index(revision) + 1] if revision else ()
    definitions: dict[str, Any] = {}
    for layer in ("shared", *layers):
        definitions |= schema_files.load(f"wire/{layer}.json")["$defs"]
    return schemas.Validator({"$defs": definitions, "$ref": f"#/$defs/{name}"}, trusted=True)


class _Inspection:
    """One request's messages. A revision of None stands for what all revisions share."""

    def __init__(
        self,
        exchange: Exchange,
        revision: str | None,
        tools: Mapping[str, dict[str, Any]],
        findings: Findings,
    ) -> None:
        self._exchange = exchange
        self._revision = revision if revision in REVISIONS else None
        self._tools = tools
        self._findings = findings
        self._request = jsonrpc.read_own(exchange.sent.body)
        self._answered = False
        self._progress: float | None = None

    def run(self) -> None:
        exchange, request = self._exchange, self._request
        if exchange.trouble and exchange.trouble.cause not in (Cause.STALL, Cause.CUT):
            return
        if not (jsonrpc.is_well_formed(request) and "id" in request):
            return
        if exchange.status is not None and exchange.status >= 300:
            self._refusal()
            return
        if exchange.status is not None:
            self._content_type()
        if exchange.body:
            self._fault(JSONRPC, "the answer holds text that is not JSON")
        for message in exchange.messages:
            if self._may_batch(message):
                for member in message:
                    self._message(member)
            else:
                self._message(message)
        if not (exchange.trouble or exchange.body or self._answered):
            self._fault(JSONRPC, "no response carries the request's id")

    def _fault(self, requirement: str, message: str) -> None:
        self._findings.checked.add(requirement)
        problem = Problem(requirement, f"{self._request['method']}: {message}")
        found = self._findings.problems
        if len(found) < _MOST_PROBLEMS and problem not in found:
            found.append(problem)

    def _fits(self, requirement: str, name: str, value: Any, place: str) -> bool:
        self._findings.checked.add(requirement)
        errors = _shape(self._revision, name).errors(value)
        for error in errors:
            self._fault(requirement, place + error.removeprefix("$"))
        return not errors

    def _refusal(self) -> None:
        # An HTTP error may come from a gateway, with any body, or before the id was read.
        for message in self._exchange.messages:
            if dig(message, "jsonrpc") and "error" in message:
                self._fits(JSONRPC, "response", message, "response")

    def _content_type(self) -> None:
        self._findings.checked.add(CONTENT_TYPE)
        if media_type(self._exchange.headers) not in ("application/json", "text/event-stream"):
            self._fault(
                CONTENT_TYPE, "the Content-Type must be application/json or text/event-stream"
            )

    def _may_batch(self, message: Any) -> bool:
        return (
            isinstance(message, list)
            and self._revision in (None, LEGACY[0])
            and media_type(self._exchange.headers) != "application/json"
        )

    def _message(self, message: Any) -> None:
        if not isinstance(message, dict):
            self._fault(JSONRPC, "a message must be one JSON object")
        elif jsonrpc.is_response(message):
            self._response(message)
        elif self._fits(JSONRPC, "requestOrNotification", message, "message"):
            if "id" in message and self._revision == MODERN:
                self._fault(JSONRPC, f"in {MODERN} a server must not send requests")
            elif message["method"] == "notifications/progress":
                self._notice(message.get("params"))

    def _response(self, response: dict[str, Any]) -> None:
        self._fits(JSONRPC, "response", response, "response")
        if ("result" in response) == ("error" in response):
            self._fault(JSONRPC, "a response must have either a result or an error")
        id_ = response.get("id")
        ours = jsonrpc.is_id(id_) and id_ == self._request["id"]
        if not ours and not (id_ is None and dig(response, "error", "code") in _UNREADABLE):
            self._fault(JSONRPC, "response.id must be the request's id, and of the same type")
        elif self._answered:
            self._fault(JSONRPC, "a request must get only one response")
        self._answered = True
        if ours and isinstance(response.get("result"), dict):
            self._result(response["result"])

    def _result(self, result: dict[str, Any]) -> None:
        method = self._request["method"]
        if self._revision == MODERN:
            self._fits(RESULT, "result", result, "result")
            if result.get("resultType", "complete") != "complete":
                return
        as_task = dig(self._request, "params", "task") is not None
        if method not in _RESULTS or as_task:
            return
        if method != "server/discover" or self._revision == MODERN:
            self._fits(RESULT, _RESULTS[method], result, "result")
        if method == "tools/call" and self._revision not in (None, LEGACY[0]):
            self._structured(result)

    def _structured(self, result: dict[str, Any]) -> None:
        name = dig(self._request, "params", "name")
        schema = dig(self._tools.get(name), "outputSchema") if isinstance(name, str) else None
        if not isinstance(schema, dict) or result.get("isError"):
            return
        if "structuredContent" not in result:
            self._fault(
                OUTPUT_SCHEMA, f"{name} has an outputSchema, so it must give structuredContent"
            )
            return
        errors = schemas.validator(schema).verdict(result["structuredContent"])
        if errors is not None:
            self._findings.checked.add(OUTPUT_SCHEMA)
        for error in errors or ():
            self._fault(OUTPUT_SCHEMA, f"{name}'s structuredContent{error.removeprefix('$')}")

    def _notice(self, params: Any) -> None:
        if not self._fits(PROGRESS, "progress", params, "progress notification's params"):
            return
        token = params["progressToken"]
        if token != dig(self._request, "params", "_meta", "progressToken"):
            # Within a session, any stream may carry the progress of another call of ours.
            shared = SESSION_HEADER in self._exchange.sent.headers
            if not (shared and re.fullmatch("progress-[0-9]+", str(token))):
                self._fault(PROGRESS, "a progress notification must carry the request's token")
            return
        if self._answered:
            self._fault(PROGRESS, "progress notifications must stop at the response")
        if self._progress is not None and params["progress"] <= self._progress:
            self._fault(PROGRESS, "progress must increase with each notification")
        self._progress = params["progress"]

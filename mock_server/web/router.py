"""Screens each request and hands it to the MCP endpoint, a REST route or the control API."""

import hmac
from collections.abc import Collection
from dataclasses import replace
from typing import TYPE_CHECKING

from ..protocol import jsonrpc
from ..protocol.streamable import Visit
from . import control
from .access import LOOPBACK_HOSTS
from .messages import BODY_LIMIT, Request, Response, json_response, problem

if TYPE_CHECKING:
    from ..api import Mock


class Router:
    """`hosts` are served besides loopback. `control_token` guards the control API, if given.

    A request with no Authorization header is taken to have sent `default_key`, if given.
    """

    def __init__(
        self,
        mock: "Mock",
        hosts: Collection[str] = (),
        control_token: str | None = None,
        default_key: str | None = None,
    ) -> None:
        self._mock = mock
        self._hosts = LOOPBACK_HOSTS | {host.lower() for host in hosts}
        self._token = control_token
        self._default_key = default_key

    def __call__(self, request: Request) -> Response:
        mock, parts = self._mock, self._mock.engine.parts
        if request.path == "/health":
            return json_response(200, {"status": "ok"})
        if refusal := self._screen(request):
            return refusal
        if self._default_key:
            headers = {"authorization": f"Bearer {self._default_key}", **request.headers}
            request = replace(request, headers=headers)
        if request.path.startswith("/control/"):
            return self._control(request)
        if request.path not in parts.http.paths and request.path not in parts.rest.routes:
            return problem(404, f"No such route. The MCP endpoint is {parts.http.paths[0]}.")
        account = parts.access.authenticate(mock.engine, request)
        if account is None:
            return parts.access.unauthorized
        if request.path in parts.rest.routes:
            return self._rest(request, account)
        return parts.http.serve(Visit(mock.engine, mock.sessions, account, request), mock.failures)

    def _screen(self, request: Request) -> Response | None:
        access, origin = self._mock.engine.parts.access, request.headers.get("origin")
        if origin is not None and not access.origin_allowed(origin, self._hosts):
            return access.foreign_origin
        if not access.host_allowed(request.headers.get("host", ""), self._hosts):
            return problem(403, "This Host is not allowed. Start the mock with --allow-host.")
        if len(request.body) > BODY_LIMIT:
            return problem(413, f"The body is over the limit of {BODY_LIMIT} bytes.")
        return None

    def _control(self, request: Request) -> Response:
        sent = request.headers.get("x-control-token", "")
        if self._token is not None and not hmac.compare_digest(sent.encode(), self._token.encode()):
            return problem(403, "The control API needs its token in X-Control-Token.")
        return control.serve(self._mock, request)

    def _rest(self, request: Request, account: int) -> Response:
        engine = self._mock.engine
        actions = engine.parts.rest.routes[request.path]
        if request.method not in actions:
            return problem(405, "Method not allowed.", {"allow": ", ".join(actions)})
        try:
            args = jsonrpc.parse(request.body) if request.method == "POST" else {}
        except jsonrpc.RpcError as error:
            return problem(400, error.message)
        if not isinstance(args, dict):
            return problem(400, "The body must be a JSON object.")

        def run() -> Response:
            with engine.acting(account, args) as call:
                answer = actions[request.method](call)
                engine.note(account, request.path, args, answer)
            return engine.parts.rest.respond(answer)

        return self._mock.failures.meet(account, request.path, args, run)

"""The router as an ASGI application."""

import asyncio
import time
from collections.abc import AsyncIterator, Callable

from starlette import responses
from starlette.types import Receive, Scope, Send

from ..web.messages import BODY_LIMIT, Pause, Request, Response

Log = Callable[[Request, Response, float], None]


class Application:
    def __init__(self, route: Callable[[Request], Response], log: Log | None = None) -> None:
        self._route = route
        self._log = log

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or (request := await _read(scope, receive)) is None:
            return
        started = time.perf_counter()
        response = self._route(request)
        if self._log:
            self._log(request, response, time.perf_counter() - started)
        if response.delay:
            await asyncio.sleep(response.delay)
        if isinstance(response.body, bytes):
            answer = responses.Response(response.body, response.status, response.headers)
        else:
            answer = responses.StreamingResponse(paced(response), response.status, response.headers)
        await answer(scope, receive, send)


async def _read(scope: Scope, receive: Receive) -> Request | None:
    """None if the client went away."""
    body, more = bytearray(), True
    # The router refuses a body for its length, so the rest need not be kept.
    while more and len(body) <= BODY_LIMIT:
        event = await receive()
        if event["type"] == "http.disconnect":
            return None
        body += event.get("body", b"")
        more = event.get("more_body", False)
    headers = {name.decode("latin-1"): value.decode("latin-1") for name, value in scope["headers"]}
    return Request(scope["method"], scope["path"], headers, bytes(body))


async def paced(response: Response) -> AsyncIterator[bytes]:
    for piece in response.pieces():
        if isinstance(piece, Pause):
            await asyncio.sleep(piece.seconds)
        else:
            yield piece

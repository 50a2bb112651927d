"""The router as an ASGI application."""

import asyncio
import time
from collections.abc import AsyncIterator, Callable

from starlette import requests, responses
from starlette.types import Receive, Scope, Send

from ..web.messages import BODY_LIMIT, Pause, Request, Response

Log = Callable[[Request, Response, float], None]


class Application:
    def __init__(self, route: Callable[[Request], Response], log: Log | None = None) -> None:
        self._route = route
        self._log = log

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return
        try:
            request = await _read(requests.Request(scope, receive))
        except requests.ClientDisconnect:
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


async def _read(incoming: requests.Request) -> Request:
    body = bytearray()
    async for chunk in incoming.stream():
        body += chunk
        # The router refuses it for its length, so the rest need not be kept.
        if len(body) > BODY_LIMIT:
            break
    scope = incoming.scope
    return Request(scope["method"], scope["path"], dict(incoming.headers.items()), bytes(body))


async def paced(response: Response) -> AsyncIterator[bytes]:
    for piece in response.pieces():
        if isinstance(piece, Pause):
            await asyncio.sleep(piece.seconds)
        else:
            yield piece

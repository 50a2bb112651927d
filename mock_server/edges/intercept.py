"""Makes httpx, and the httpx2 under the official MCP client, reach the mock in process."""

import time
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import ExitStack, contextmanager
from importlib import import_module
from importlib.util import find_spec
from types import ModuleType
from typing import Any, ClassVar

import anyio
import httpx
import respx
from respx.mocks import HTTPCoreMocker

from ..web.messages import BrokenConnectionError, Pause, Request, Response

SERVED_HOSTS = ("mcp.plungeai.com", "api.plungeai.com")
# Every host of PlungeAI's is caught, so that a call to one that the mock lacks cannot get out.
_CAUGHT_HOSTS = r"(?i)(^|\.)plungeai\.com\.?$"


class _Httpcore2Mocker(HTTPCoreMocker):
    """respx knows only httpcore. httpcore2 has the same shape under another name."""

    name = "plunge-mock-httpcore2"
    targets: ClassVar[list[str]] = [
        target.replace("httpcore", "httpcore2", 1) for target in HTTPCoreMocker.targets
    ]

    @classmethod
    def to_httpx_request(cls, **kwargs: Any) -> httpx.Request:
        request: httpx.Request = super().to_httpx_request(**kwargs)  # type: ignore[no-untyped-call]
        request.stream = _ForeignStream(request.stream)
        return request


class _ForeignStream(httpx.SyncByteStream, httpx.AsyncByteStream):
    def __init__(self, stream: Any) -> None:
        self._stream = stream

    def __iter__(self) -> Iterator[bytes]:
        yield from self._stream

    async def __aiter__(self) -> AsyncIterator[bytes]:
        async for chunk in self._stream:
            yield chunk


class _Body(httpx.SyncByteStream, httpx.AsyncByteStream):
    """A response's body as a socket would deliver it: late, timed out or broken off."""

    def __init__(self, response: Response, read_timeout: float | None, core: ModuleType) -> None:
        self._response, self._timeout, self._core = response, read_timeout, core

    def _steps(self) -> Iterator[bytes | Pause]:
        try:
            yield from self._within_timeout(Pause(self._response.delay))
            for piece in self._response.pieces():
                yield from self._within_timeout(piece)
        except BrokenConnectionError:
            raise self._core.RemoteProtocolError("the mock dropped the connection") from None

    def _within_timeout(self, piece: bytes | Pause) -> Iterator[bytes | Pause]:
        if isinstance(piece, Pause) and self._timeout is not None and piece.seconds > self._timeout:
            yield Pause(self._timeout)
            raise self._core.ReadTimeout("the mock was slower than the read timeout")
        yield piece

    def __iter__(self) -> Iterator[bytes]:
        for step in self._steps():
            if isinstance(step, bytes):
                yield step
            elif step.seconds:
                time.sleep(step.seconds)

    async def __aiter__(self) -> AsyncIterator[bytes]:
        for step in self._steps():
            if isinstance(step, bytes):
                yield step
            else:
                await anyio.sleep(step.seconds)


@contextmanager
def intercept(route: Callable[[Request], Response]) -> Iterator[None]:
    with ExitStack() as routers:
        for core, mocker in (("httpcore", HTTPCoreMocker), ("httpcore2", _Httpcore2Mocker)):
            if find_spec(core):
                router = routers.enter_context(_router(route, import_module(core), mocker))
                # Ahead of the test's own respx routers, any of which might pass a call through.
                mocker.routers.insert(0, mocker.routers.pop(mocker.routers.index(router)))
        yield


class _Router(respx.MockRouter):
    """A class of its own tells our routers from the test's."""


def _router(
    route: Callable[[Request], Response], core: ModuleType, mocker: type[HTTPCoreMocker]
) -> _Router:
    def serve(request: httpx.Request, **groups: str) -> httpx.Response:
        headers = dict(request.headers.items())
        response = route(Request(request.method, request.url.path, headers, request.content))
        body = _Body(response, request.extensions.get("timeout", {}).get("read"), core)
        return httpx.Response(response.status, headers=dict(response.headers), stream=body)

    def leave_alone(request: httpx.Request) -> httpx.Request | None:
        """Other hosts go to the test's own respx routers if it has any, or else on their way."""
        return request if all(isinstance(other, _Router) for other in mocker.routers) else None

    router = _Router(assert_all_called=False, using=mocker.name)
    router.route(host__regex=_CAUGHT_HOSTS).mock(side_effect=serve)
    router.route().mock(side_effect=leave_alone)
    return router

"""Sockets that obey a whole-call deadline.

httpx's own timeouts start again with every byte and do not cover name look-ups, so a server that
drips its headers could hold a call for ever. These streams go under httpcore, httpx's transport.
"""

import ssl
import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from typing import Any, TypeVar

import httpcore

from .deadline import Deadline, Setback
from .exchange import Cause

_T = TypeVar("_T")
_NEVER_BLOCKS = 8192  # bytes that the send buffer of an idle connection surely takes


class TimedBackend(httpcore.NetworkBackend):
    """Serves one connection at a time. Whoever borrows it sets `deadline`."""

    deadline: Deadline

    def __init__(self) -> None:
        self.stream: httpcore.NetworkStream | None = None

    def connect_tcp(self, host: str, port: int, *_: Any, **__: Any) -> httpcore.NetworkStream:
        return self.establish(lambda left: httpcore.SyncBackend().connect_tcp(host, port, left))

    def establish(self, step: Callable[[float], httpcore.NetworkStream]) -> httpcore.NetworkStream:
        try:
            self.stream = _TimedStream(self.aside(step), self)
        except Setback as setback:
            if setback.trouble.cause is Cause.STALL:
                raise httpcore.ConnectTimeout("timed out") from None
            raise
        return self.stream

    def aside(self, step: Callable[[float], _T]) -> _T:
        """Run a step that cannot be done in slices on a thread that we can walk away from."""
        left = self.deadline.left()
        outcome: Future[_T] = Future()
        done = threading.Event()

        def run() -> None:
            try:
                outcome.set_result(step(left))
            except Exception as error:
                outcome.set_exception(error)
            done.set()

        threading.Thread(target=run, daemon=True).start()
        self.deadline.wait_for(done)
        return outcome.result()


class _TimedStream(httpcore.NetworkStream):
    def __init__(self, inner: httpcore.NetworkStream, backend: TimedBackend) -> None:
        self._inner = inner
        self._backend = backend
        self._unsent = b""

    def write(self, buffer: bytes, timeout: float | None = None) -> None:
        # Held until the first read, so that head and body wake the server once.
        self._unsent += buffer

    def read(self, max_bytes: int, timeout: float | None = None) -> bytes:
        if self._unsent:
            self._flush()
        while True:
            with suppress(httpcore.ReadTimeout):
                return self._inner.read(max_bytes, self._backend.deadline.tick())

    def _flush(self) -> None:
        data, self._unsent = self._unsent, b""
        # A server may refuse a request before it has read it all. Its answer is still to be read.
        with suppress(httpcore.WriteError):
            if len(data) <= _NEVER_BLOCKS:
                self._inner.write(data, self._backend.deadline.left())
            else:
                self._backend.aside(lambda left: self._inner.write(data, left))

    def start_tls(
        self,
        ssl_context: ssl.SSLContext,
        server_hostname: str | None = None,
        timeout: float | None = None,
    ) -> httpcore.NetworkStream:
        return self._backend.establish(
            lambda left: self._inner.start_tls(ssl_context, server_hostname, left)
        )

    def close(self) -> None:
        self._inner.close()

    def get_extra_info(self, info: str) -> Any:
        return self._inner.get_extra_info(info)

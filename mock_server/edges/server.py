"""Serves the ASGI application on a socket, with uvicorn."""

import asyncio
import logging
import socket
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from types import FrameType

import uvicorn

from ..errors import MockError
from ..web.messages import BrokenConnectionError
from .asgi import Application


def listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family, backlog=2048)
    except OSError as error:
        raise MockError(f"cannot listen on {host} port {port}: {error.strerror}") from error
    # Accepted sockets inherit this. Without it a response's body waits for the headers' ACK.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def url_host(host: str) -> str:
    return f"[{host}]" if ":" in host else host


class Server(uvicorn.Server):
    """uvicorn without the fifth of a second that it takes to notice a stop and to carry it out.

    `on_ready` is called once requests are answered. At a stop, those in flight get `grace` seconds.
    """

    def __init__(self, app: Application, on_ready: Callable[[], None], grace: float) -> None:
        super().__init__(
            uvicorn.Config(
                app,
                interface="asgi3",
                lifespan="off",
                ws="none",
                log_config=None,
                access_log=False,
                proxy_headers=False,
                server_header=False,
                timeout_keep_alive=75,
            )
        )
        self._on_ready, self._grace = on_ready, grace
        self._wake: Callable[[], object] = lambda: None
        logging.getLogger("uvicorn.error").addFilter(_is_unplanned)

    def stop(self) -> None:
        """Safe to call from any thread, at any time."""
        self.should_exit = True
        with suppress(RuntimeError):  # The loop has already ended.
            self._wake()

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        super().handle_exit(sig, frame)
        self.stop()

    async def main_loop(self) -> None:
        ticking = asyncio.create_task(super().main_loop())
        self._wake = lambda: ticking.get_loop().call_soon_threadsafe(ticking.cancel)
        self._on_ready()
        await asyncio.wait([ticking])

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        for server in self.servers:
            server.close()
        if self.server_state.tasks:
            await asyncio.wait(self.server_state.tasks, timeout=self._grace)
        for connection in list(self.server_state.connections):
            connection.transport.close()


@contextmanager
def in_background(app: Application) -> Iterator[str]:
    """Serve on a free loopback port, from a thread. Gives the MCP URL."""
    with listen("127.0.0.1", 0) as listener:
        # The socket is listening, so a client that comes before the thread is ready just waits.
        url = f"http://127.0.0.1:{listener.getsockname()[1]}/v1"
        server = Server(app, on_ready=lambda: None, grace=0)
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        try:
            yield url
        finally:
            server.stop()
            thread.join()


def _is_unplanned(record: logging.LogRecord) -> bool:
    """A connection that was dropped on demand, or by a stop, needs no traceback."""
    planned = (BrokenConnectionError, asyncio.CancelledError)
    return not (record.exc_info and isinstance(record.exc_info[1], planned))

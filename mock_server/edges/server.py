"""Serves the ASGI application on a socket, with uvicorn."""

import logging
import socket
from collections.abc import Callable

import uvicorn

from ..errors import MockError
from ..web.messages import BrokenConnectionError
from .asgi import Application


def listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        raise MockError(f"cannot listen on {host} port {port}: {error.strerror}") from error
    # Accepted sockets inherit this. Without it a response's body waits for the headers' ACK.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def url_host(host: str) -> str:
    return f"[{host}]" if ":" in host else host


class Server(uvicorn.Server):
    """`on_ready` is called once requests are answered."""

    def __init__(self, app: Application, on_ready: Callable[[], None]) -> None:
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
                timeout_graceful_shutdown=2,
            )
        )
        self._on_ready = on_ready
        logging.getLogger("uvicorn.error").addFilter(_is_unplanned)

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        self._on_ready()


def _is_unplanned(record: logging.LogRecord) -> bool:
    """A connection that was dropped on demand needs no traceback."""
    return not (record.exc_info and isinstance(record.exc_info[1], BrokenConnectionError))

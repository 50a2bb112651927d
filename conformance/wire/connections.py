"""Connections to one origin: through which proxy, with what TLS, and when one is used again."""

import ssl
import time
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from urllib.request import getproxies, proxy_bypass

import httpcore
import httpx

from ..errors import UsageError
from .addresses import Place, parse_url
from .deadline import Deadline
from .secrets import Redactor
from .sockets import TimedBackend
from .target import Target

# A request that crosses the server's closing of an idle connection is lost, and may not be sent
# again. So we let go well before the shortest idle timeout in common use, which is a second.
_IDLE_SECONDS = 0.7
# Some servers close after every answer without saying so. The first reuse waits to see.
_PROBATION_SECONDS = 0.02


class Line:
    """One connection, kept outside httpcore's pool, which scans all of them under one lock."""

    def __init__(
        self, origin: httpcore.Origin, tls: ssl.SSLContext | None, proxy: httpcore.Proxy | None
    ) -> None:
        self.backend = TimedBackend()
        pool = httpcore.ConnectionPool(ssl_context=tls, proxy=proxy, network_backend=self.backend)
        self.connection = pool.create_connection(origin)
        self.idle_since = 0.0


class Connections:
    def __init__(self, tls: ssl.SSLContext | None, proxy: httpcore.Proxy | None) -> None:
        self._tls = tls
        self.proxy = proxy
        self._idle: deque[Line] = deque()
        self._keeps_alive: bool | None = None

    @contextmanager
    def request(
        self, request: httpcore.Request, deadline: Deadline
    ) -> Iterator[tuple[httpcore.Response, TimedBackend]]:
        line = self._borrow(request.url)
        line.backend.deadline = deadline
        try:
            response = line.connection.handle_request(request)
            try:
                yield response, line.backend
            finally:
                response.close()
        except BaseException:
            line.connection.close()
            raise
        if self._keeps_alive is not False and line.connection.is_available():
            line.idle_since = time.monotonic()
            self._idle.append(line)
        else:
            line.connection.close()

    def close(self) -> None:
        while line := self._take():
            line.connection.close()

    def _take(self) -> Line | None:
        with suppress(IndexError):
            return self._idle.pop()
        return None

    def _borrow(self, url: httpcore.URL) -> Line:
        while line := self._take():
            idle = time.monotonic() - line.idle_since
            if idle < _IDLE_SECONDS and line.backend.stream and self._keeps_alive is not False:
                if self._keeps_alive is None:
                    time.sleep(max(0, _PROBATION_SECONDS - idle))
                if not line.backend.stream.get_extra_info("is_readable"):
                    self._keeps_alive = True
                    return line
                self._keeps_alive = False
            line.connection.close()
        return Line(url.origin, self._tls, self.proxy)


def connections_for(
    target: Target, places: list[Place], redactor: Redactor
) -> dict[tuple[bytes, bytes, int], Connections]:
    """The connections of each origin. Nothing is opened yet."""
    proxies = {place.origin: _proxy_url(target, place, redactor) for place in places}
    urls = [*(place.url for place in places), *filter(None, proxies.values())]
    secure = any(url.scheme == "https" for url in urls)
    tls = (
        _tls(target)
        if secure or target.ca_file or target.client_cert or target.client_key
        else None
    )
    return {
        origin: Connections(tls, _proxy(url, tls) if url else None)
        for origin, url in proxies.items()
    }


def _proxy_url(target: Target, place: Place, redactor: Redactor) -> httpx.URL | None:
    text, what = target.proxy, "proxy address"
    if not text and target.use_environment:
        found = getproxies()
        text, what = found.get(place.url.scheme) or found.get("all"), "proxy in the environment"
        if text and (proxy_bypass(place.url.netloc.decode()) or proxy_bypass(place.url.host)):
            return None
    if not text:
        return None
    return parse_url(text if "://" in text else f"http://{text}", what, redactor)


def _proxy(url: httpx.URL, tls: ssl.SSLContext | None) -> httpcore.Proxy:
    return httpcore.Proxy(
        httpcore.URL(scheme=url.raw_scheme, host=url.raw_host, port=url.port, target=b"/"),
        auth=httpx.Proxy(url).raw_auth,
        ssl_context=tls if url.scheme == "https" else None,
    )


def _tls(target: Target) -> ssl.SSLContext:
    if target.client_key and not target.client_cert:
        raise UsageError("A client key was given without its client certificate.")
    what = "The certificates that SSL_CERT_FILE or SSL_CERT_DIR names"
    try:
        context = httpx.create_ssl_context(trust_env=target.use_environment)
        if target.ca_file:
            what = f"The CA file {target.ca_file}"
            context.load_verify_locations(target.ca_file)
        if target.client_cert:
            what = f"The client certificate {target.client_cert} and its unencrypted key"
            # With no password at all, OpenSSL would stop to ask for one on the terminal.
            context.load_cert_chain(target.client_cert, target.client_key, password="")
    except OSError as error:
        raise UsageError(f"{what} could not be read as PEM: {error.strerror}") from None
    return context

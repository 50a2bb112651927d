"""A target's URLs: where each call goes, and how to show that without the secrets in them."""

import base64
import re
from dataclasses import dataclass, field
from urllib.parse import quote, unquote, unquote_plus

import httpx

from ..errors import UsageError
from .deadline import Setback
from .exchange import Base, Cause
from .secrets import SECRET_NAME, Redactor
from .target import Target

# Hosted servers often put the key in the path. A long run of letters and digits is taken for one.
_TOKEN = re.compile(r"(?=.*[0-9])(?=.*[A-Za-z])(?=.*[A-Za-z0-9]{12})[\w.~=%-]{20,}")
_HOST = re.compile(rb"[\w.-]+|[0-9A-Fa-f.]*:[\w:.%]+")
_URL_SAFE = "/?%:@!$&'()*+,;=[]"


@dataclass(frozen=True, slots=True)
class Place:
    """One URL. `shown` has a `$NAME` for each secret, and `login` is its userinfo as a header."""

    url: httpx.URL = field(repr=False)
    origin: tuple[bytes, bytes, int]
    target: bytes = field(repr=False)
    shown: str
    login: str | None = field(repr=False)


def literal(text: str) -> str:
    """`text` as it is written in the URL or a header of a `Sent`."""
    return text.replace("$", "$$")


def variable_for(*words: str) -> str:
    return re.sub("[^A-Z0-9]+", "_", "_".join(words).upper())


def parse_url(text: str, what: str, redactor: Redactor) -> httpx.URL:
    """A URL that a user gave. The error never quotes it, since it may hold a secret."""
    try:
        url = httpx.URL(text.strip())
        port_fits = url.port is None or 0 < url.port < 65536
        usable = port_fits and url.scheme in ("http", "https") and _HOST.fullmatch(url.raw_host)
    except (httpx.InvalidURL, ValueError):
        usable = False
    if not usable:
        raise UsageError(
            f"The {what} is not a usable URL. It needs http:// or https://, a host and, "
            "if it has a port, one from 1 to 65535."
        )
    if url.userinfo:
        for secret in (url.userinfo.decode(), url.password or url.username, _login(url)):
            redactor.add(secret)
    return url


def _login(url: httpx.URL) -> str:
    return base64.b64encode(f"{url.username}:{url.password}".encode()).decode()


class Addresses:
    def __init__(self, target: Target, redactor: Redactor) -> None:
        self._redactor = redactor
        self._variables: dict[str, str] = {}
        self._bases: dict[Base, httpx.URL] = {}
        given = {Base.MCP: target.url, Base.REST: target.rest_url, Base.CONTROL: target.control_url}
        for base, text in given.items():
            if text is not None:
                self._bases[base] = parse_url(text, f"{base.upper()} address", redactor)
                self._learn_secrets(base, self._bases[base])
        if rest := self._bases.get(Base.REST):
            self._bases[Base.REST] = _with_path(rest, _path(rest).rstrip("/").removesuffix("/v1"))
        elif mcp := self._bases.get(Base.MCP):
            beside = re.fullmatch("(.*)/v1(?:/mcp)?/?", _path(mcp))
            self._bases[Base.REST] = _with_path(mcp, beside[1] if beside else "")
        self.roots = {base: self._place(url) for base, url in self._bases.items()}

    def resolve(self, base: Base, path: str) -> Place:
        if base not in self.roots:
            raise Setback(Cause.UNSUPPORTED, f"The target has no {base.upper()} address.")
        if not path:
            return self.roots[base]
        url = self._bases[base]
        route, _, query = quote(path, safe=_URL_SAFE, errors="backslashreplace").partition("?")
        whole = f"{_path(url).rstrip('/')}/{route.removeprefix('/')}" if route else _path(url)
        return self._place(_with_path(url, whole, query))

    def redirected(self, place: Place, location: str) -> Place | None:
        """Where a redirect leads, or None if that is not on the same origin."""
        try:
            moved = self._place(place.url.join(location).copy_with(userinfo=place.url.userinfo))
        except (httpx.InvalidURL, ValueError):
            return None
        return moved if moved.origin == place.origin else None

    def _learn_secrets(self, base: Base, url: httpx.URL) -> None:
        found = [("userinfo", url.userinfo.decode())]
        found += [("path", part) for part in _path(url).split("/") if _TOKEN.fullmatch(part)]
        for pair in url.query.decode().split("&"):
            name, equals, value = pair.partition("=")
            found.append((name, value) if equals else ("query", name))
        for name, value in found:
            if value and value not in self._variables:
                variable = variable_for(base, "url", name)
                while variable in self._variables.values():
                    variable += "_"
                self._variables[value] = variable
                # Masking the "json" of ?format=json wherever it appears would only garble records.
                if SECRET_NAME.fullmatch(name) or not re.fullmatch("[a-z]{1,10}", value):
                    for form in (value, unquote(value), unquote_plus(value)):
                        self._redactor.add(form)

    def _place(self, url: httpx.URL) -> Place:
        path = "/".join(
            self._show(part) if _TOKEN.fullmatch(part) else literal(self._redactor.text(part))
            for part in _path(url).split("/")
        )
        user = f"{self._show(url.userinfo.decode())}@" if url.userinfo else ""
        pairs = [pair.partition("=") for pair in url.query.decode().split("&")]
        query = "&".join(
            f"{literal(name)}={self._show(value)}" if equals else self._show(name)
            for name, equals, value in pairs
        )
        return Place(
            url,
            (url.raw_scheme, url.raw_host, url.port or (443 if url.scheme == "https" else 80)),
            url.raw_path,
            f"{url.scheme}://{user}{literal(url.netloc.decode())}{path}{query and '?'}{query}",
            f"Basic {_login(url)}" if url.userinfo else None,
        )

    def _show(self, part: str) -> str:
        variable = self._variables.get(part)
        return f"${variable}" if variable else literal(self._redactor.text(part))


def _path(url: httpx.URL) -> str:
    return url.raw_path.decode().partition("?")[0]


def _with_path(url: httpx.URL, path: str, query: str = "") -> httpx.URL:
    """Only the request target is replaced, so no path can lead to another origin."""
    query = "&".join(filter(None, (url.query.decode(), query)))
    return url.copy_with(raw_path=f"{path or '/'}{query and '?'}{query}".encode(), fragment=None)

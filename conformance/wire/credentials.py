"""The headers of a request: whose key and cookies it carries, and how they are shown."""

import re
from dataclasses import dataclass, field

import httpx

from .. import __version__
from ..errors import UsageError
from .addresses import Place, literal
from .exchange import NOBODY, Base
from .revisions import HEADER_NAME, SESSION_HEADER, SESSION_VARIABLE
from .secrets import Redactor
from .target import Secret, Target, unwrapped
from .transport import Request

KEY_HEADERS = ("authorization", "x-api-key")


@dataclass(frozen=True, slots=True)
class Header:
    """`shown` is None for a header that any HTTP client adds by itself."""

    name: str
    value: str = field(repr=False)
    shown: str | None


def _plain(name: str, value: str) -> Header:
    return Header(name, value, value)


_ALWAYS = (
    Header("User-Agent", f"plunge-conformance/{__version__}", None),
    Header("Accept-Encoding", "gzip", None),
    _plain("Accept", "application/json, text/event-stream"),
)
_JSON = _plain("Content-Type", "application/json")


def checked(secret: Secret, redactor: Redactor) -> Secret:
    """The secret as it can go in a header, and known to the redactor."""
    value = unwrapped(secret.value)
    redactor.add(value)
    if not re.fullmatch("[\t -~]+", value):
        raise UsageError(
            f"The value of {secret.variable} cannot be sent in a header: it is empty, or holds a "
            "line break, a control character or one outside ASCII. Copy it again."
        )
    if scheme := re.fullmatch(r"(?i:bearer|basic|token) +(\S+)", value):
        redactor.add(scheme[1])
    return Secret(secret.variable, value)


class Credentials:
    def __init__(self, target: Target, redactor: Redactor) -> None:
        self._redactor = redactor
        self._keys: dict[str, Header] = {}
        self._jars: dict[tuple[str, object], httpx.Cookies] = {}
        self._extra = [self._secret(name, secret) for name, secret in target.headers.items()]
        token = target.control_token
        self._control = [self._secret("X-Control-Token", token)] if token else []

    def _secret(self, name: str, secret: Secret, prefix: str = "") -> Header:
        if not HEADER_NAME.fullmatch(name):
            raise UsageError(f"The header that is to carry {secret.variable} has an invalid name.")
        value = checked(secret, self._redactor).value
        return Header(name, prefix + value, f"{prefix}${secret.variable}")

    def add_account(self, name: str, key: Secret | None) -> None:
        if key is None:
            self._keys.pop(name, None)
        else:
            self._keys[name] = self._secret("Authorization", key, "Bearer ")

    def headers(self, request: Request, place: Place) -> dict[str, Header]:
        """By lower-case name. A later source wins over an earlier one."""
        session, http = request.session, request.http
        found = [Header("Host", place.url.netloc.decode(), None), *_ALWAYS]
        if http.body is not None:
            found.append(_JSON)
        if session.account == NOBODY:
            found += [header for header in self._extra if header.name.lower() not in KEY_HEADERS]
        else:
            if place.login:
                found.append(Header("Authorization", place.login, None))
            found += self._extra
            if key := self._keys.get(session.account):
                found.append(key)
        if http.base is Base.CONTROL:
            found += self._control
        if session.id:
            found.append(Header(SESSION_HEADER, session.id, f"${SESSION_VARIABLE}"))
        found += [self._given(name, value) for name, value in request.mirrored.items()]
        headers = {header.name.lower(): header for header in found}
        if self._jars:
            self._add_cookies(headers, request, place)
        for name, value in http.headers.items():
            if value is None:
                headers.pop(name.lower(), None)
            else:
                headers[name.lower()] = self._given(name, value)
        return headers

    def _given(self, name: str, value: str) -> Header:
        return Header(name, value, literal(self._redactor.text(value)))

    def _add_cookies(self, headers: dict[str, Header], request: Request, place: Place) -> None:
        jar = self._jars.get((request.session.account, place.origin))
        # A call that tries another key, or none, must not get in by the account's cookie.
        if jar is None or any(name.lower() in KEY_HEADERS for name in request.http.headers):
            return
        probe = httpx.Request("GET", place.url.copy_with(userinfo=b""))
        jar.set_cookie_header(probe)
        if cookies := probe.headers.get("cookie"):
            own = headers.get("cookie")
            value = f"{own.value}; {cookies}" if own else cookies
            headers["cookie"] = Header("Cookie", value, own.shown if own else None)

    def keep_cookies(self, account: str, place: Place, headers: list[tuple[bytes, bytes]]) -> None:
        asked = httpx.Request("GET", place.url.copy_with(userinfo=b""))
        response = httpx.Response(200, headers=headers, request=asked)
        self._jars.setdefault((account, place.origin), httpx.Cookies()).extract_cookies(response)

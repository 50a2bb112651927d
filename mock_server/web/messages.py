"""HTTP requests and responses as plain values, which every edge translates."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

import msgspec

BODY_LIMIT = 4 * 1024 * 1024


@dataclass(frozen=True, slots=True)
class Request:
    """Header names are in lower case."""

    method: str
    path: str
    headers: Mapping[str, str]
    body: bytes = b""

    @property
    def is_json(self) -> bool:
        media_type = self.headers.get("content-type", "").partition(";")[0]
        return media_type.strip().lower() == "application/json"

    @property
    def key(self) -> str | None:
        scheme, _, key = self.headers.get("authorization", "").partition(" ")
        return key.strip() if scheme.lower() == "bearer" else None


@dataclass(frozen=True, slots=True)
class Pause:
    seconds: float


class BrokenConnectionError(Exception):
    """Raised by a response's body: the edge is to drop the connection here."""


@dataclass(frozen=True, slots=True)
class Response:
    status: int
    headers: Mapping[str, str] = field(default_factory=dict)
    body: bytes | Iterator[bytes | Pause] = b""
    # Seconds to wait before the status line.
    delay: float = 0.0

    def pieces(self) -> Iterator[bytes | Pause]:
        return iter([self.body]) if isinstance(self.body, bytes) else self.body


def json_response(status: int, body: object, headers: Mapping[str, str] | None = None) -> Response:
    all_headers = {"content-type": "application/json", **(headers or {})}
    return Response(status, all_headers, msgspec.json.encode(body))


def problem(status: int, message: str, headers: Mapping[str, str] | None = None) -> Response:
    return json_response(status, {"error": message}, headers)

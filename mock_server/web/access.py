"""Who may talk to the mock: Host, Origin and bearer key."""

import re
from collections.abc import Callable, Collection
from dataclasses import dataclass

from ..engine import Engine
from .messages import Request, Response, problem

LOOPBACK_HOSTS = frozenset({"localhost", "127.0.0.1", "[::1]"})
_AUTHORITY = re.compile(r"(\[[0-9a-f:.]+\]|[^\s:/@]+)(:\d+)?")


def host_allowed(authority: str, hosts: Collection[str]) -> bool:
    parsed = _AUTHORITY.fullmatch(authority.lower())
    return parsed is not None and parsed[1] in hosts


def origin_allowed(origin: str, hosts: Collection[str]) -> bool:
    scheme, _, authority = origin.partition("://")
    return scheme in ("http", "https") and host_allowed(authority, hosts)


def authenticate(engine: Engine, request: Request) -> int | None:
    key = request.key
    return engine.account_for(key) if key else None


UNAUTHORIZED = problem(401, "Send a valid key as a bearer token.", {"www-authenticate": "Bearer"})
_FOREIGN_ORIGIN = problem(403, "This Origin is not allowed.")


@dataclass(frozen=True)
class AccessParts:
    unauthorized: Response = UNAUTHORIZED
    foreign_origin: Response = _FOREIGN_ORIGIN

    host_allowed: Callable[[str, Collection[str]], bool] = host_allowed
    origin_allowed: Callable[[str, Collection[str]], bool] = origin_allowed
    authenticate: Callable[[Engine, Request], int | None] = authenticate

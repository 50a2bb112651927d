"""What is sent to a target and what comes back, as plain data that can be stored and replayed."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, Protocol

REVISIONS = ("2025-03-26", "2025-06-18", "2025-11-25", "2026-07-28")
NO_HANDSHAKE = "none"
"""In place of a revision: the bare message, with no handshake, session or version header."""

NEGOTIATED = "negotiated"
"""In place of a revision: whichever one the client and the server agreed on."""

NOBODY = "nobody"
"""The account of a request that carries no key."""


class Base(StrEnum):
    """The addresses that a target can have."""

    MCP = "mcp"
    REST = "rest"
    CONTROL = "control"


@dataclass(frozen=True, slots=True)
class Rpc:
    """A JSON-RPC request. The client adds the id and whatever the revision demands.

    `revision` is None for the negotiated one. `headers` go on top of the client's, and None takes
    one away. `progress` asks for progress notifications. `id` replaces the client's own id.
    """

    method: str
    params: Any = None
    revision: str | None = None
    headers: dict[str, str | None] = field(default_factory=dict)
    progress: bool = False
    id: str | int | None = None


@dataclass(frozen=True, slots=True)
class Http:
    """A request whose body is sent as written.

    It carries the account's key, Accept and Content-Type, unless `headers` replace them or take
    them away with None. With a `revision` it also carries that revision's session and version
    headers. On stdio the body is one line of input.
    """

    method: str = "POST"
    base: Base = Base.MCP
    path: str = ""
    headers: dict[str, str | None] = field(default_factory=dict)
    body: str | None = None
    revision: str | None = None


Call = Rpc | Http


def tool_call(name: str, arguments: Any) -> Rpc:
    return Rpc("tools/call", {"name": name, "arguments": arguments})


class Cause(StrEnum):
    """Why an exchange has no answer to judge."""

    UNREACHABLE = "unreachable"  # the request never left: DNS, connection, TLS, proxy, process
    KEY_REFUSED = "key-refused"
    RATE_LIMITED = "rate-limited"
    NOT_MCP = "not-mcp"  # the handshake met something else: a web page, a 404, a redirect
    UNSUPPORTED = "unsupported"  # the target lacks the revision, address or transport asked for
    SERVER_ERROR = "server-error"
    STALL = "stall"
    CUT = "cut"
    TOO_BIG = "too-big"  # past our limits of size or nesting


SERVER_WORDS = " The end of its standard error: "
"""In a trouble's message, all that follows this is the server's own text."""


@dataclass(frozen=True, slots=True)
class Trouble:
    """A cause, and a sentence that names it and the next step."""

    cause: Cause
    message: str


@dataclass(frozen=True, slots=True)
class Sent:
    """A request as it went out. Secrets are never here: `$NAME` stands where one was.

    In the URL and in header values a real dollar sign is written `$$`; the body is plain text. On
    stdio the method is `STDIO` and the URL is the command.
    """

    method: str
    url: str
    headers: dict[str, str]
    body: str | None


@dataclass(frozen=True, slots=True)
class Exchange:
    """One request and all that came back.

    `messages` holds the JSON of the body, or of each event of a stream, in order. `response` is
    the index of the one that answers an `Rpc`. `body` holds whatever was not JSON. `earlier` holds
    the handshakes and turned-away attempts that this exchange needed. `status` is None on stdio.
    """

    account: str
    sent: Sent
    revision: str | None = None
    status: int | None = None
    headers: dict[str, str] = field(default_factory=dict)
    messages: tuple[Any, ...] = ()
    response: int | None = None
    body: str = ""
    seconds: float = 0.0
    trouble: Trouble | None = None
    earlier: tuple["Exchange", ...] = ()

    @property
    def reply(self) -> Any:
        """The message that `response` points at, or None."""
        return None if self.response is None else self.messages[self.response]


class Channel(Protocol):
    """Carries calls to a target: the live client, or a recording. Safe to share among threads."""

    def send(self, account: str, call: Call, timeout: float) -> Exchange:
        """Send `call` as the named account. Whatever goes wrong is the exchange's `trouble`."""

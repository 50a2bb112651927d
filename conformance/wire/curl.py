"""A shell command that sends a recorded request again."""

import re
import shlex
from collections.abc import Mapping

from .exchange import Sent
from .jsonrpc import encode, sendable
from .revisions import (
    INITIALIZED,
    LEGACY,
    SESSION_HEADER,
    SESSION_VARIABLE,
    VERSION_HEADER,
    VERSION_KEY,
    initialize,
    message_for,
)

_PLACEHOLDER = re.compile(r"(\$\$|\$[A-Z_][A-Z0-9_]*)")
_LONGEST_ARGUMENT = 30_000  # characters; Linux allows one argument 128 KiB


def command(sent: Sent) -> str:
    """POSIX shell. The only things that expand are the `$NAME`s that stand for secrets."""
    if sent.method == "STDIO":
        return _stdio(sent)
    if sent.headers.get(SESSION_HEADER) != f"${SESSION_VARIABLE}":
        return _curl(sent)
    # The run ended its session, so the command opens one of its own.
    common = {
        name: value
        for name, value in sent.headers.items()
        if not name.lower().startswith(("mcp-", "accept", "content-", "origin"))
    } | {"Accept": "application/json, text/event-stream", "Content-Type": "application/json"}
    revision = sent.headers.get(VERSION_HEADER)
    if revision not in LEGACY:
        revision = LEGACY[-1] if revision else LEGACY[0]
    in_session = {SESSION_HEADER: f"${SESSION_VARIABLE}", VERSION_HEADER: revision}
    rest = dict(item for item in sent.headers.items() if item not in common.items())
    alike = sent.method == "POST" and sent.body and common.items() <= sent.headers.items()
    return "\n".join(
        [
            f'mcp() {{ {_curl(Sent("GET", sent.url, common, None))} "$@"; }}',
            f"{SESSION_VARIABLE}=$({_call('mcp -D - -o /dev/null', {}, _initialize(revision))} \\",
            "  | tr -d '\\r' | awk 'tolower($1) == \"mcp-session-id:\" {print $2}')",
            _call("mcp", in_session, encode(INITIALIZED)),
            _call("mcp", rest, sent.body) if alike else _curl(sent),
        ]
    )


def _initialize(revision: str) -> str:
    return encode(message_for(initialize(revision), None, 0))


def _stdio(sent: Sent) -> str:
    body = sent.body or ""
    alone = '"initialize"' in body or VERSION_KEY in body
    lines = [body] if alone else [_initialize(LEGACY[-1]), encode(INITIALIZED), body]
    # A server may exit at the end of its input with requests still unanswered.
    feed = "; ".join([*(_printf(line + "\n") for line in lines), "sleep 5"])
    return f"{{ {feed}; }} | {sent.url.replace('$$', '$')}"


def _curl(sent: Sent) -> str:
    first = ["curl -sS"]
    if re.search(r"[][{}]", sent.url):
        first.append("-g")
    if sent.method == "HEAD":
        first.append("-I")
    elif sent.method != ("GET" if sent.body is None else "POST"):
        first.append(f"-X {_word(sent.method)}")
    first.append(_expanding(sent.url))
    # Left alone, curl would add its own.
    given = {name.lower() for name in sent.headers}
    added = ["Accept"] if sent.body is None else ["Accept", "Content-Type"]
    first += [f"-H {name}:" for name in added if name.lower() not in given]
    return _call(" ".join(first), sent.headers, sent.body)


def _call(start: str, headers: Mapping[str, str], body: str | None) -> str:
    parts, feed = [start], ""
    for name, value in headers.items():
        header = name.replace("$", "$$") + (f": {value}" if value else ";")
        parts.append(f"-H {_expanding(header)}")
    if body is not None:
        if body.isprintable() and len(body) <= _LONGEST_ARGUMENT and not body.startswith("@"):
            parts.append(f"-d {shlex.quote(body)}")
        else:
            feed = f"{_printf(body)} | "
            parts.append("--data-binary @-")
    return feed + " \\\n  ".join(parts)


def _expanding(template: str) -> str:
    """One shell word, in which each placeholder expands and all else is text."""
    if template.isprintable() and not re.search(r'[\\"`!$]', re.sub(r"\$[A-Z_]", "", template)):
        return f'"{template}"' if "$" in template else shlex.quote(template)
    return "".join(
        f'"{part}"' if odd % 2 and part != "$$" else _word("$" if odd % 2 else part)
        for odd, part in enumerate(_PLACEHOLDER.split(template))
        if part
    )


def _word(text: str) -> str:
    return shlex.quote(text) if text.isprintable() else f'"$({_printf(text)})"'


def _printf(text: str) -> str:
    """Prints `text` exactly, and is itself free of characters that a terminal would act on."""
    escaped = "".join(
        char
        if char.isprintable() and char not in "\\%" and (at or char != "-")
        else "".join(f"\\{byte:03o}" for byte in char.encode())
        for at, char in enumerate(sendable(text))
    )
    return f"printf {shlex.quote(escaped)}"

"""A shell command that sends a recorded request again."""

import re
import shlex
from dataclasses import replace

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
    opening = Sent("POST", sent.url, common, _initialize(revision))
    in_session = {**common, SESSION_HEADER: f"${SESSION_VARIABLE}", VERSION_HEADER: revision}
    ready = replace(opening, headers=in_session, body=encode(INITIALIZED))
    return (
        f"{SESSION_VARIABLE}=$({_curl(opening, '-o /dev/null -D -')} \\\n"
        "  | tr -d '\\r' | awk 'tolower($1) == \"mcp-session-id:\" {print $2}')\n"
        f"{_curl(ready)}\n{_curl(sent)}"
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


def _curl(sent: Sent, options: str = "") -> str:
    first = ["curl -sS", options]
    if re.search(r"[][{}]", sent.url):
        first.append("-g")
    if sent.method == "HEAD":
        first.append("-I")
    elif sent.method != ("GET" if sent.body is None else "POST"):
        first.append(f"-X {_word(sent.method)}")
    parts = [" ".join(filter(None, [*first, _expanding(sent.url)]))]
    for name, value in sent.headers.items():
        header = name.replace("$", "$$") + (f": {value}" if value else ";")
        parts.append(f"-H {_expanding(header)}")
    # Left alone, curl would add its own.
    given = {name.lower() for name in sent.headers}
    added = ["Accept"] if sent.body is None else ["Accept", "Content-Type"]
    parts += [f"-H {name}:" for name in added if name.lower() not in given]
    feed = ""
    if sent.body is not None:
        if sent.body.isprintable() and len(sent.body) <= _LONGEST_ARGUMENT:
            parts.append(f"--data-raw {shlex.quote(sent.body)}")
        else:
            feed = f"{_printf(sent.body)} | "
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

"""One readable line for each request. Keys and the text of arguments are never written."""

import sys
import time
from contextlib import suppress

from ..protocol import dispatch, jsonrpc
from ..web.messages import BODY_LIMIT, Request, Response


def write(request: Request, response: Response, seconds: float) -> None:
    words = [request.method, request.path]
    with suppress(jsonrpc.RpcError):
        words += _subject(jsonrpc.parse(request.body[:BODY_LIMIT]))
    # Escaped, so that a client cannot forge a line or drive the terminal.
    what = " ".join(word[:80].encode("unicode_escape").decode() for word in words)
    line = f"{time.strftime('%H:%M:%S')} {response.status} {what} ({seconds * 1000:.1f} ms)"
    print(line, file=sys.stderr)


def _subject(message: object) -> list[str]:
    if not isinstance(message, dict):
        return ["batch"] if isinstance(message, list) else []
    params = dispatch.params_of(message)
    words = [message.get("method"), params.get("name")]
    if isinstance(arguments := params.get("arguments"), dict):
        words += [arguments.get("action"), arguments.get("operation")]
    return [word for word in words if isinstance(word, str)]

"""JSON-RPC 2.0 messages, as MCP narrows them."""

import json
import re
from typing import Any, NoReturn

Json = dict[str, Any]

PARSE_ERROR = -32700
INVALID_REQUEST = -32600
METHOD_NOT_FOUND = -32601
INVALID_PARAMS = -32602
INTERNAL_ERROR = -32603
HEADER_MISMATCH = -32020
UNSUPPORTED_VERSION = -32022

DEEPEST_NESTING = 100
_SURROGATE = re.compile("[\ud800-\udfff]")


class RpcError(Exception):
    """A JSON-RPC error, with the HTTP status that carries it."""

    def __init__(self, code: int, message: str, status: int = 200, data: Json | None = None):
        super().__init__(message)
        self.code, self.message, self.status, self.data = code, message, status, data


def parse(body: bytes) -> Any:
    try:
        value = _DECODER.decode(body.decode())
        # Only an escape can give a surrogate, and only many brackets can nest deeply.
        plain = b"\\u" not in body and body.count(b"{") + body.count(b"[") <= DEEPEST_NESTING
        return value if plain else _storable(value, 0)
    except (ValueError, RecursionError) as error:
        raise RpcError(PARSE_ERROR, f"Parse error: {error}", 400) from error


def _refuse_constant(name: str) -> NoReturn:
    raise ValueError(f"{name} is not JSON")


_DECODER = json.JSONDecoder(parse_constant=_refuse_constant)


def _storable(value: Any, depth: int) -> Any:
    """JSON allows half a surrogate pair and UTF-8 does not, so each becomes U+FFFD."""
    if isinstance(value, str):
        return value if value.isascii() else _SURROGATE.sub("\ufffd", value)
    if depth > DEEPEST_NESTING:
        raise ValueError(f"nested deeper than {DEEPEST_NESTING} levels")
    if isinstance(value, dict):
        return {_storable(k, depth): _storable(v, depth + 1) for k, v in value.items()}
    if isinstance(value, list):
        return [_storable(item, depth + 1) for item in value]
    return value


def is_id(value: object) -> bool:
    return type(value) in (str, int)


def id_of(message: object) -> str | int | None:
    found = message.get("id") if isinstance(message, dict) else None
    return found if is_id(found) else None


def check_message(message: Any) -> None:
    """Refuse what is neither a request, a notification nor a response."""
    if not isinstance(message, dict) or message.get("jsonrpc") != "2.0":
        problem = 'expected an object with "jsonrpc": "2.0"'
    elif "method" not in message and ("result" in message or "error" in message):
        return
    elif not isinstance(message.get("method"), str):
        problem = "method must be a string"
    elif "id" in message and not is_id(message["id"]):
        problem = "id must be a string or an integer"
    elif not isinstance(message.get("params", {}), dict):
        problem = "params must be an object"
    else:
        return
    raise RpcError(INVALID_REQUEST, f"Invalid request: {problem}", 400)


def is_request(message: Json) -> bool:
    return "method" in message and "id" in message


def success(request_id: str | int, result: Json) -> Json:
    return {"jsonrpc": "2.0", "id": request_id, "result": result}


def failure(request_id: str | int | None, error: RpcError, revision: str) -> Json:
    body: Json = {"code": error.code, "message": error.message}
    if error.data is not None:
        body["data"] = error.data
    # JSON-RPC writes an unreadable id as null. From 2025-11-25, MCP's schema leaves it out.
    if request_id is None and revision >= "2025-11-25":
        return {"jsonrpc": "2.0", "error": body}
    return {"jsonrpc": "2.0", "id": request_id, "error": body}

"""JSON as strict as the wire demands, and the few questions that we ask of a JSON-RPC message."""

import json
import re
import sys
from typing import Any, NoReturn

from . import limits
from .deadline import Setback
from .exchange import Cause

PARSE_ERROR = -32700
INVALID_REQUEST = -32600
METHOD_NOT_FOUND = -32601
INVALID_PARAMS = -32602
INTERNAL_ERROR = -32603

LONE_SURROGATE = re.compile("[\ud800-\udfff]")

_STRING = re.compile(r'"(?:[^"\\]++|\\.)*+"?', re.DOTALL)


def _refuse(constant: str) -> NoReturn:
    raise ValueError(f"{constant} is not JSON")


def _finite(text: str) -> float:
    # 1e999 is JSON, but the infinity that it would become could not be written to a record.
    return max(-sys.float_info.max, min(float(text), sys.float_info.max))


_DECODER = json.JSONDecoder(parse_constant=_refuse, parse_float=_finite)
_ENCODER = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), allow_nan=False)


def sendable(text: str) -> str:
    """`text` with each lone surrogate, which UTF-8 cannot carry, as its JSON escape."""
    return text if text.isascii() else text.encode("utf-8", "backslashreplace").decode()


def encode(message: Any) -> str:
    return sendable(_ENCODER.encode(message))


def decode(text: str) -> Any:
    """Raises ValueError for what is not JSON, and Setback for JSON past our limits."""
    brackets = _brackets(text)
    if (
        brackets > limits.CONTAINERS
        and text.lstrip().startswith(("[", "{"))
        and _brackets(_STRING.sub("", text)) > limits.CONTAINERS
    ):
        raise too_big(f"holds more than {limits.CONTAINERS:,} arrays and objects")
    try:
        value = _DECODER.decode(text)
        if brackets <= limits.DEPTH or not _too_deep(value):
            return value
    except RecursionError:
        pass
    raise too_big(f"is nested more than {limits.DEPTH} levels deep")


def too_big(how: str) -> Setback:
    return Setback(
        Cause.TOO_BIG,
        f"The answer {how}, which is past the harness's limit. "
        "Look for runaway output in the server, or ask it for less.",
    )


def too_long() -> Setback:
    return too_big(f"is longer than {limits.ANSWER_BYTES >> 20} MiB")


def _brackets(text: str) -> int:
    return text.count("[") + text.count("{")


def _too_deep(value: Any) -> bool:
    level = [value] if isinstance(value, dict | list) else []
    for _ in range(limits.DEPTH):
        level = [
            child
            for parent in level
            for child in (parent.values() if isinstance(parent, dict) else parent)
            if isinstance(child, dict | list)
        ]
    return bool(level)


def read_own(body: str | None) -> Any:
    """The JSON of a body that we send, or None if it is none."""
    try:
        return decode(body or "")
    except (ValueError, Setback):
        return None


def members(message: Any) -> list[Any]:
    """The messages of a batch, or the one message."""
    return message if isinstance(message, list) else [message]


def dig(value: Any, *keys: str) -> Any:
    """The value under `keys`, or None where the way is missing or is not through objects."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def is_id(value: Any) -> bool:
    return isinstance(value, str | int | float) and not isinstance(value, bool)


def is_request(message: Any) -> bool:
    return isinstance(message, dict) and "method" in message and is_id(message.get("id"))


def is_response(message: Any) -> bool:
    """Whether it is meant as a response, however badly formed."""
    return isinstance(message, dict) and (
        "result" in message or "error" in message or "method" not in message
    )


def is_anonymous_error(message: Any) -> bool:
    return isinstance(message, dict) and "error" in message and message.get("id") is None


def is_well_formed(message: Any) -> bool:
    """Whether a request or notification of ours is one that a server has to understand."""
    return (
        dig(message, "jsonrpc") == "2.0"
        and isinstance(message.get("method"), str)
        and isinstance(message.get("params", {}), dict)
        and type(message.get("id", "")) in (str, int)
        and not is_response(message)
    )


def reply_to(request: dict[str, Any]) -> str:
    """Our answer to a server's own request. We declare no capability, so only ping succeeds."""
    outcome: dict[str, Any] = (
        {"result": {}}
        if request["method"] == "ping"
        else {"error": {"code": METHOD_NOT_FOUND, "message": "Method not found"}}
    )
    return encode({"jsonrpc": "2.0", "id": request["id"], **outcome})

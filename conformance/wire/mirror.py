"""The headers that repeat parts of a request's body, and the schema marks that ask for more."""

import base64
from collections.abc import Iterator
from typing import Any

from .exchange import NO_HANDSHAKE
from .jsonrpc import dig, members
from .revisions import HEADER_NAME, LEGACY, MODERN, VERSION_HEADER

_NAMED_BY = {"tools/call": "name", "prompts/get": "name", "resources/read": "uri"}
_INSTANCE_KEYWORDS = ("const", "default", "enum", "examples")


class Mirror:
    """Remembers which parameters `tools/list` marked, to give their headers too."""

    def __init__(self) -> None:
        self._parameters: dict[str, list[tuple[str, tuple[str, ...]]]] = {}

    def learn(self, result: Any) -> None:
        tools = dig(result, "tools")
        for tool in tools if isinstance(tools, list) else ():
            if isinstance(name := dig(tool, "name"), str):
                self._parameters[name] = list(_marked(tool.get("inputSchema"), ()))

    def headers(self, revision: str | None, message: Any) -> dict[str, str]:
        if revision is None or revision == NO_HANDSHAKE or revision <= LEGACY[0]:
            return {}
        headers = {VERSION_HEADER: revision}
        if revision != MODERN or not isinstance(method := dig(message, "method"), str):
            return headers
        headers["Mcp-Method"] = _header_value(method)
        if method in _NAMED_BY and isinstance(
            name := dig(message, "params", _NAMED_BY[method]), str
        ):
            headers["Mcp-Name"] = _header_value(name)
            for header, path in self._parameters.get(name, ()) if method == "tools/call" else ():
                value = dig(message, "params", "arguments", *path)
                if isinstance(value, str | int | float):
                    headers[f"Mcp-Param-{header}"] = _header_value(value)
        return headers


def _marked(schema: Any, path: tuple[str, ...]) -> Iterator[tuple[str, tuple[str, ...]]]:
    properties = dig(schema, "properties")
    for name, inner in properties.items() if isinstance(properties, dict) else ():
        header = dig(inner, "x-mcp-header")
        if isinstance(header, str) and HEADER_NAME.fullmatch(header):
            yield header, (*path, name)
        yield from _marked(inner, (*path, name))


def marks_problem(schema: Any) -> str | None:
    """Why a client must reject a tool for the `x-mcp-header` marks in its input schema."""
    marks = list(_marked(schema, ()))
    if len(marks) < _count_marks(schema):
        return "a mark is no header name, or is not reached through `properties` alone"
    if len({header.lower() for header, _ in marks}) < len(marks):
        return "two marks name the same header"
    for header, path in marks:
        kinds = dig(schema, *(key for name in path for key in ("properties", name)), "type")
        if any(kind in ("number", "object", "array") for kind in members(kinds)):
            return f"{header} marks a parameter that is no string, integer or boolean"
    return None


def _count_marks(value: Any) -> int:
    if not isinstance(value, dict):
        return sum(map(_count_marks, value)) if isinstance(value, list) else 0
    inner = [item for key, item in value.items() if key not in _INSTANCE_KEYWORDS]
    return isinstance(value.get("x-mcp-header"), str) + _count_marks(inner)


def _header_value(value: str | float) -> str:
    if not isinstance(value, str):
        whole = isinstance(value, float) and value.is_integer()
        return str(int(value) if whole else value).lower()
    plain = value.isascii() and value.isprintable() and value == value.strip()
    if plain and not (value.startswith("=?base64?") and value.endswith("?=")):
        return value
    return f"=?base64?{base64.b64encode(value.encode('utf-8', 'surrogatepass')).decode()}?="

"""What each revision of MCP wants in a request's body, and the names of its headers."""

import re
from typing import Any

from .. import __version__
from .exchange import REVISIONS, Rpc

*LEGACY, MODERN = REVISIONS
CLIENT_INFO = {"name": "plunge-conformance", "version": __version__}
VERSION_KEY = "io.modelcontextprotocol/protocolVersion"
SERVER_INFO_KEY = "io.modelcontextprotocol/serverInfo"
VERSION_HEADER = "MCP-Protocol-Version"
SESSION_HEADER = "Mcp-Session-Id"
SESSION_VARIABLE = "MCP_SESSION_ID"
HEADER_MISMATCH = -32020
HEADER_NAME = re.compile(r"[!#$%&'*+.^_`|~0-9A-Za-z-]+")

_MODERN_META = {
    VERSION_KEY: MODERN,
    "io.modelcontextprotocol/clientInfo": CLIENT_INFO,
    "io.modelcontextprotocol/clientCapabilities": {},
}


def initialize(revision: str) -> Rpc:
    return Rpc(
        "initialize", {"protocolVersion": revision, "capabilities": {}, "clientInfo": CLIENT_INFO}
    )


INITIALIZED = {"jsonrpc": "2.0", "method": "notifications/initialized"}


def message_for(call: Rpc, revision: str | None, number: int) -> dict[str, Any]:
    """The request for `call`. Whatever the caller put in `_meta` wins over our own."""
    meta = dict(_MODERN_META) if revision == MODERN else {}
    if call.progress:
        meta["progressToken"] = f"progress-{number}"
    params = call.params
    if meta and isinstance(params, dict | None):
        own = (params or {}).get("_meta", {})
        params = {**(params or {}), "_meta": meta | own if isinstance(own, dict) else own}
    message = {
        "jsonrpc": "2.0",
        "id": number if call.id is None else call.id,
        "method": call.method,
    }
    return message if params is None else {**message, "params": params}

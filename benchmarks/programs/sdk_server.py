"""`recall` on the official Python SDK: python sdk_server.py STORES.json json|sse

Prints its address. It keeps sessions, which is faster than its stateless mode.
"""

import json
import socket
import sys
from pathlib import Path
from typing import Literal

import uvicorn
from mcp.server.mcpserver import MCPServer

stores = json.loads(Path(sys.argv[1]).read_bytes())
server = MCPServer("peer", log_level="CRITICAL")


@server.tool(structured_output=False)
async def plungeai_memory(action: Literal["recall"]) -> str:
    return "\n\n".join("\n§\n".join(entries) for entries in stores.values())


with socket.create_server(("127.0.0.1", 0)) as listener:
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    print(f"http://127.0.0.1:{listener.getsockname()[1]}/mcp", flush=True)
    app = server.streamable_http_app(json_response=sys.argv[2] == "json")
    config = uvicorn.Config(app, log_level="error", access_log=False, proxy_headers=False)
    uvicorn.Server(config).run([listener])

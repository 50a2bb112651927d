"""A fast MCP server with one read-only tool, `echo`, for timing runners. Prints its address.

POST /<milliseconds>/mcp   answers after that delay
POST /<text>/mcp           adds a character to the echo of that one text
GET  /heard                the texts echoed since it was last asked
"""

import asyncio
import json
import socket

import uvicorn

REVISIONS = ("2025-03-26", "2025-06-18", "2025-11-25")
ECHO = {
    "name": "echo",
    "description": "Gives its text back.",
    "inputSchema": {"type": "object", "properties": {"text": {"type": "string"}}},
    "annotations": {"readOnlyHint": True},
}
heard = []


def outcome(method, params, spoilt):
    if method == "tools/call":
        heard.append(text := params["arguments"].get("text", ""))
        echo = f"{text}!" if text == spoilt else text
        return {"result": {"content": [{"type": "text", "text": echo}]}}
    if method == "initialize":
        asked = params["protocolVersion"]
        return {
            "result": {
                "protocolVersion": asked if asked in REVISIONS else REVISIONS[-1],
                "capabilities": {"tools": {}},
                "serverInfo": {"name": "stub", "version": "1"},
            }
        }
    if method == "tools/list":
        return {"result": {"tools": [ECHO]}}
    if method == "ping":
        return {"result": {}}
    return {"error": {"code": -32601, "message": "Method not found"}}


async def answer(method, path, body):
    if path == "/heard":
        texts, heard[:] = heard[:], []
        return 200, texts
    if method != "POST":
        return 405, None
    mode, message = path.split("/")[1], json.loads(body)
    if mode.isdigit() and int(mode):
        await asyncio.sleep(int(mode) / 1000)
    if "id" not in message:
        return 202, None
    fields = outcome(message["method"], message.get("params"), mode)
    return 200, {"jsonrpc": "2.0", "id": message["id"], **fields}


async def app(scope, receive, send):
    body, more = b"", True
    while more:
        event = await receive()
        body, more = body + event.get("body", b""), event.get("more_body")
    status, value = await answer(scope["method"], scope["path"], body)
    data = b"" if value is None else json.dumps(value).encode()
    headers = [(b"content-type", b"application/json"), (b"content-length", b"%d" % len(data))]
    await send({"type": "http.response.start", "status": status, "headers": headers})
    await send({"type": "http.response.body", "body": data})


if __name__ == "__main__":
    with socket.create_server(("127.0.0.1", 0), backlog=1024) as listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        print(f"http://127.0.0.1:{listener.getsockname()[1]}", flush=True)
        config = uvicorn.Config(
            app, lifespan="off", log_level="error", access_log=False, proxy_headers=False
        )
        uvicorn.Server(config).run([listener])

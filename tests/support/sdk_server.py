"""A small server built on the official MCP SDK: an implementation that is not ours.

    with sdk_server(json_response=True) as url: ...    # HTTP, on a thread of this process
    Target(stdio=STDIO_COMMAND)                        # stdio

Its tools: `echo(text)` and `add(a, b)` are read-only, `fail()` sets isError, `count(to)` reports
progress, `remember(text)` and `notes()` keep state, `locate(region)` has an `x-mcp-header`,
`knock()` pings the client, and `detach()` closes its stream before it answers.
"""

import socket
import sys
import threading
import time
from contextlib import contextmanager

STDIO_COMMAND = (sys.executable, __file__)


def build():
    from typing import Annotated

    import anyio
    from mcp.server.mcpserver import Context, MCPServer
    from mcp.server.mcpserver.exceptions import ToolError
    from mcp.types import ToolAnnotations
    from pydantic import Field

    server = MCPServer("sdk-sample", version="1.2.3", log_level="CRITICAL")
    read_only = ToolAnnotations(read_only_hint=True)
    kept = []

    @server.tool(annotations=read_only)
    async def echo(text: str) -> str:
        return text

    @server.tool(annotations=read_only)
    async def add(a: int, b: int) -> int:
        return a + b

    @server.tool()
    async def fail() -> str:
        raise ToolError("It failed.")

    @server.tool()
    async def count(to: int, ctx: Context) -> str:
        for step in range(1, to + 1):
            await ctx.report_progress(step, to, f"step {step}")
        return f"Counted to {to}."

    @server.tool()
    async def remember(text: str) -> str:
        kept.append(text)
        return "Kept."

    @server.tool(annotations=read_only)
    async def notes() -> str:
        return "\n".join(kept)

    @server.tool()
    async def locate(
        region: Annotated[str, Field(json_schema_extra={"x-mcp-header": "Region"})],
    ) -> str:
        return region

    @server.tool()
    async def knock(ctx: Context) -> str:
        from mcp.shared.message import ServerMessageMetadata
        from mcp.types import EmptyResult, PingRequest

        on_this_stream = ServerMessageMetadata(related_request_id=ctx.request_context.request_id)
        await ctx.session.send_request(PingRequest(), EmptyResult, metadata=on_this_stream)
        return "Answered."

    @server.tool()
    async def detach(ctx: Context) -> str:
        await ctx.close_sse_stream()
        await anyio.sleep(0.1)
        return "Resumed."

    return server


def event_store():
    from mcp.server.streamable_http import EventMessage, EventStore

    events = []

    class InMemory(EventStore):
        async def store_event(self, stream_id, message):
            events.append((stream_id, message))
            return str(len(events))

        async def replay_events_after(self, last_event_id, send_callback):
            stream = events[int(last_event_id) - 1][0]
            for number, (stream_id, message) in enumerate(events, 1):
                if number > int(last_event_id) and stream_id == stream and message:
                    await send_callback(EventMessage(message, str(number)))
            return stream

    return InMemory()


@contextmanager
def sdk_server(**options):
    """Yields the MCP URL. The options are those of the SDK's `streamable_http_app`."""
    import uvicorn

    app = build().streamable_http_app(**options)
    config = uvicorn.Config(app, log_config=None, loop="asyncio", timeout_graceful_shutdown=1)
    server = uvicorn.Server(config)
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        while not server.started:
            assert thread.is_alive(), "the SDK server did not start"
            time.sleep(0.01)
        try:
            yield f"http://127.0.0.1:{listener.getsockname()[1]}/mcp"
        finally:
            server.should_exit = True
            thread.join(5)


if __name__ == "__main__":
    build().run("stdio")

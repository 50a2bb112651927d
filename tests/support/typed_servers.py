"""Correct servers on the official SDK and on FastMCP, whose schemas pydantic writes.

    python typed_servers.py sdk|fastmcp http|stdio [planted]

Over HTTP the first line of output is the URL. The tools have their own ways of saying no, none of
which is a finding. `planted` adds a tool with three bugs.
"""

import datetime
import enum
import logging
import socket
import sys
import uuid
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, StringConstraints, model_validator


class Colour(enum.StrEnum):
    RED = "red"
    GREEN = "green"


class Span(BaseModel):
    start: Annotated[int, Field(ge=0, le=1000)]
    end: Annotated[int, Field(ge=0, le=1000)] = 1000

    @model_validator(mode="after")
    def in_order(self):
        if self.start > self.end:
            raise ValueError("start must be at most end")
        return self


class Node(BaseModel):
    label: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=20)]
    children: list["Node"] = []


class Circle(BaseModel):
    model_config = ConfigDict(extra="forbid")
    kind: Literal["circle"]
    radius: Annotated[float, Field(gt=0, lt=100)]


class Square(BaseModel):
    kind: Literal["square"]
    side: Annotated[int, Field(multiple_of=5, ge=5)]


class Found(BaseModel):
    count: int


def add_tools(register, refusal, planted):
    reads = register(annotations={"readOnlyHint": True})
    kept = []

    @reads
    async def search(
        query: Annotated[str, Field(min_length=1, max_length=50)],
        limit: Annotated[int, Field(ge=1, le=100)] = 10,
        colour: Colour | None = None,
        span: Span | None = None,
        exact: bool = False,
    ) -> Found:
        if not query.strip():
            raise refusal("Invalid arguments: query must not be blank")
        return Found(count=limit)

    @reads
    async def look_up(
        code: Annotated[str, Field(pattern=r"^[A-Z]{2}-\d{3}$")],
        name: Annotated[str, Field(pattern=r"^\p{L}+$", max_length=30)] = "a",
        tags: Annotated[set[str], Field(max_length=3)] | None = None,
        when: datetime.date | None = None,
        ticket: uuid.UUID | None = None,
        key: int | str = 0,
    ) -> str:
        raise refusal(f"No such code: {code}")

    @reads
    async def measure(
        shape: Annotated[Circle | Square, Field(discriminator="kind")],
        tree: Node | None = None,
        point: tuple[int, float] = (0, 0),
        weights: dict[str, float] | None = None,
    ) -> str:
        return shape.kind

    @register()
    async def keep(note: Annotated[str, Field(max_length=40)]) -> str:
        if note in kept:
            raise refusal("Already kept.")
        kept.append(note)
        return "Kept."

    @reads
    async def count_notes() -> int:
        return len(kept)

    if not planted:
        return

    @reads
    async def planted_bugs(
        action: Literal["list", "search"],
        limit: Annotated[int, Field(ge=1, le=100)] = 10,
        title: Annotated[str, Field(json_schema_extra={"maxLength": 20})] = "",
        page: Annotated[int, Field(le=49, json_schema_extra={"maximum": 50})] = 1,
    ) -> str:
        return str(list(range(100))[limit] if action == "search" else limit)


def build(framework, planted):
    if framework == "sdk":
        from mcp.server.mcpserver import MCPServer
        from mcp.server.mcpserver.exceptions import ToolError
        from mcp.types import ToolAnnotations

        server = MCPServer("typed", log_level="CRITICAL")

        def register(annotations=None):
            return server.tool(annotations=annotations and ToolAnnotations(read_only_hint=True))

        add_tools(register, ToolError, planted)
        return server.streamable_http_app, lambda: server.run("stdio")

    from fastmcp import FastMCP
    from fastmcp.exceptions import ToolError

    server = FastMCP("typed")
    add_tools(server.tool, ToolError, planted)
    return server.http_app, lambda: server.run("stdio", show_banner=False)


if __name__ == "__main__":
    logging.disable()
    app, serve_stdio = build(sys.argv[1], "planted" in sys.argv)
    if sys.argv[2] == "stdio":
        serve_stdio()
    else:
        import uvicorn

        listener = socket.create_server(("127.0.0.1", 0))
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        print(f"http://127.0.0.1:{listener.getsockname()[1]}/mcp", flush=True)
        uvicorn.Server(uvicorn.Config(app(), log_config=None)).run([listener])

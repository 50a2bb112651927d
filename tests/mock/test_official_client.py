"""The official Python client drives every tool, in both protocol eras and by every way in."""

import asyncio

import pytest
from mcp import Client, StdioServerParameters
from mcp.client.oauth import BearerAuth

from plunge_mock import Mock
from plunge_mock.styles import STYLES
from support.mock_calls import COMMAND, REAL_URL


async def drive(connection):
    used, progress = set(), []

    async def note(done, total, message):
        progress.append(message)

    async with connection as session:

        async def call(tool, **arguments):
            used.add(f"plungeai_{tool}")
            result = await session.call_tool(f"plungeai_{tool}", arguments, progress_callback=note)
            assert not result.is_error
            return result.structured_content or result.content[0].text

        assert "_(conversation: `" in await call("chat", action="send", message="hello")
        assert "fiscal year" in await call("memory", action="recall")
        assert "Outreach" in await call("workflow", action="group_thread", group="Sales")
        assert (await call("learn", source="s", name="new", mode="sync"))["status"] == "ok"
        ran = await call("run_mission", goal="g", skills=["new"], mode="sync")
        run = {"execution_id": ran["data"]["execution_id"]}
        assert "completed" in (await call("get_workflow_status", **run))["summary"]
        assert (await call("get_result", **run))["summary"] == ran["summary"]
        assert run["execution_id"] in (await call("executions"))["summary"]
        assert used == {tool.name for tool in (await session.list_tools()).tools}
        assert progress[0] == "Thinking…"
        return session.protocol_version


@pytest.mark.plunge_mock("lived-in")
@pytest.mark.parametrize(("mode", "revision"), [("legacy", "2025-11-25"), ("auto", "2026-07-28")])
@pytest.mark.parametrize("way", ["socket", "in process", "stdio"])
def test_every_tool(plunge, way, mode, revision):
    if way == "stdio":
        arguments = [*COMMAND[1:], "--stdio", "--fixture", "lived-in"]
        connection = Client(StdioServerParameters(command=COMMAND[0], args=arguments), mode=mode)
    else:
        url = plunge.url if way == "socket" else REAL_URL
        connection = Client(url, auth=BearerAuth("test-key"), mode=mode)
    assert asyncio.run(drive(connection)) == revision


@pytest.mark.parametrize("mode", ["legacy", "auto"])
@pytest.mark.parametrize("style", [style.name for style in STYLES])
def test_every_style_is_understood(style, mode):
    async def talk(url):
        progress = []

        async def note(done, total, message):
            progress.append(message)

        async with Client(url, auth=BearerAuth("test-key"), mode=mode) as session:
            # The client holds structured content to the advertised outputSchema.
            listed = await session.call_tool("plungeai_learn", {"action": "list"})
            send = {"action": "send", "message": "hello"}
            await session.call_tool("plungeai_chat", send, progress_callback=note)
        return listed.structured_content["status"], progress[0]

    with Mock(style=style) as mock:
        assert asyncio.run(talk(mock.url)) == ("ok", "Thinking…")

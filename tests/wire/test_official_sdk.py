"""The client against servers that we did not write."""

import json
import subprocess
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from plunge_conformance.wire import curl, shape
from plunge_conformance.wire.exchange import NEGOTIATED, REVISIONS, Http, Rpc, tool_call
from support.sdk_server import STDIO_COMMAND, event_store, sdk_server
from support.wire_client import ECHO, ask, connect, problems_in, result_of, text_of

KINDS = {
    "sessions-sse": {},
    "sessions-json": {"json_response": True},
    "stateless-sse": {"stateless_http": True},
    "stateless-json": {"stateless_http": True, "json_response": True},
}
TEXT = "line\u2028next\u0085 \r\n 世界 👩‍👩‍👧 "


@pytest.fixture(scope="module", params=[*KINDS, "stdio"])
def client(request):
    if request.param == "stdio":
        with connect(stdio=STDIO_COMMAND) as client:
            yield client
    else:
        with sdk_server(**KINDS[request.param]) as url, connect(url) as client:
            yield client


@pytest.fixture(scope="module")
def url():
    with sdk_server(event_store=event_store(), retry_interval=20) as url:
        yield url


@pytest.mark.parametrize("revision", REVISIONS)
def test_each_revision_works_and_raises_no_alarm(client, revision):
    tools, checked = {}, set()

    def send(call):
        call = replace(call, revision=revision)
        exchange = client.send("main", call, 30)
        assert exchange.revision == revision
        assert problems_in(call, exchange, tools) == []
        checked.update(shape.judge(call, exchange, tools).checked)
        return exchange

    tools.update({tool["name"]: tool for tool in result_of(send(Rpc("tools/list")))["tools"]})
    assert text_of(send(tool_call("echo", {"text": TEXT}))) == TEXT
    assert text_of(send(tool_call("locate", {"region": " zürich"}))) == " zürich"
    assert result_of(send(tool_call("fail", {})))["isError"] is True
    assert text_of(send(replace(tool_call("count", {"to": 3}), progress=True))) == "Counted to 3."
    unknown = send(Rpc("no/such-method"))
    assert "error" in unknown.messages[unknown.response]
    assert {shape.JSONRPC, shape.RESULT} <= checked
    assert (shape.OUTPUT_SCHEMA in checked) == (revision != REVISIONS[0])
    assert client.server == "sdk-sample 1.2.3"


def test_concurrent_calls_get_their_own_answers(client):
    def echo(number):
        call = replace(tool_call("echo", {"text": str(number)}), id=1 if number % 2 else None)
        return text_of(client.send("main", call, 30))

    with ThreadPoolExecutor(16) as pool:
        assert list(pool.map(echo, range(48))) == [str(number) for number in range(48)]


def test_a_raw_request_rides_the_negotiated_session(client):
    ping = Http(body='{"jsonrpc": "2.0",\n "id": "p", "method": "ping"}', revision=NEGOTIATED)
    exchange = client.send("main", ping, 30)
    assert exchange.messages == ({"jsonrpc": "2.0", "id": "p", "result": {}},)


@pytest.mark.parametrize("revision", REVISIONS[2:])
def test_progress_arrives_in_order(url, revision):
    call = replace(tool_call("count", {"to": 3}), progress=True, revision=revision)
    exchange = ask(url, call)
    assert [message["params"]["progress"] for message in exchange.messages[:-1]] == [1, 2, 3]
    assert shape.PROGRESS in shape.judge(call, exchange, {}).checked


def test_the_servers_ping_is_answered(url):
    assert text_of(ask(url, tool_call("knock", {}))) == "Answered."
    assert text_of(ask(None, tool_call("knock", {}), 30, stdio=STDIO_COMMAND)) == "Answered."


def test_a_stream_that_the_server_closes_early_is_resumed(url):
    assert text_of(ask(url, tool_call("detach", {}))) == "Resumed."


def test_mirrored_headers_are_learned_when_the_server_misses_them(url):
    exchange = ask(url, tool_call("locate", {"region": "eu"}), revision=REVISIONS[-1])
    assert text_of(exchange) == "eu"
    assert exchange.sent.headers["Mcp-Param-Region"] == "eu"


@pytest.mark.parametrize("revision", REVISIONS)
def test_curl_reproduces_a_call_after_its_session_has_ended(url, revision):
    command = curl.command(ask(url, ECHO, revision=revision).sent)
    output = subprocess.run(["sh", "-c", command], capture_output=True, env={"API_KEY": "k"})
    answer = output.stdout.decode().strip().splitlines()[-1].removeprefix("data: ")
    assert json.loads(answer)["result"]["content"][0]["text"] == "hi"

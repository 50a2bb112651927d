"""Negotiation, sessions and what each revision puts on the wire."""

import socket
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from plunge_conformance.errors import UsageError
from plunge_conformance.wire import shape
from plunge_conformance.wire.client import Client
from plunge_conformance.wire.exchange import (
    NEGOTIATED,
    NO_HANDSHAKE,
    NOBODY,
    REVISIONS,
    Cause,
    Http,
    Rpc,
    tool_call,
)
from plunge_conformance.wire.target import Secret, Target
from support.raw_server import CLOSE, RawServer, initialize_result, reply, text_result
from support.wire_client import ECHO, ask, connect, problems_in, text_of

HI = text_result("hi")
MODERN = REVISIONS[-1]
CACHED = {"resultType": "complete", "ttlMs": 0, "cacheScope": "public"}


def hi(request):
    return request.result(HI)


def modern_only(request):
    if request.headers.get("mcp-protocol-version") != MODERN:
        return request.error(-32020, 400)
    if request.method == "server/discover":
        return request.result({"supportedVersions": [MODERN], "capabilities": {}, **CACHED})
    if request.method == "tools/list":
        marked = {name: {"x-mcp-header": name.upper()} for name in ("n", "b", "none", "bad name")}
        schema = {"type": "object", "properties": {"in": {"properties": marked}}}
        return request.result({"tools": [{"name": "é", "inputSchema": schema}], **CACHED})
    return request.result({**HI, "resultType": "complete"})


@pytest.mark.parametrize("revision", ["2024-11-05", *REVISIONS[:3]])
def test_every_later_request_uses_the_negotiated_revision(revision):
    with RawServer(hi, revision=revision, sessions=True) as server, connect(server.url) as client:
        client.add_account("second", Secret("KEY_2", "second-key"))
        assert {client.send(name, ECHO, 10).revision for name in ("main", "second")} == {revision}
        assert (client.server, client.revision) == ("raw 1", revision)
    offers = [
        r.json["params"]["protocolVersion"] for r in server.requests if r.method == "initialize"
    ]
    later = [r for r in server.requests if r.method != "initialize"]
    assert offers == ["2025-11-25", revision]
    assert {r.headers.get("mcp-protocol-version") for r in later} == {
        revision if revision > REVISIONS[0] else None
    }
    ended = {
        (r.headers["mcp-session-id"], r.headers["authorization"])
        for r in later
        if r.verb == "DELETE"
    }
    assert ended == {
        (r.headers["mcp-session-id"], r.headers["authorization"]) for r in server.calls
    }
    assert len(ended) == 2


def test_a_modern_only_server_is_discovered_and_gets_mirrored_headers():
    call = tool_call("é", {"in": {"n": 4.0, "b": True, "none": None, "bad name": "x"}})
    with RawServer(modern_only, handshake=False) as server, connect(server.url) as client:
        first = client.send("main", Rpc("tools/list"), 10)
        assert text_of(client.send("main", call, 10)) == "hi"
    assert problems_in(Rpc("tools/list"), first, {}) == []
    assert {k: v for k, v in server.calls[-1].headers.items() if k.startswith("mcp-")} == {
        "mcp-protocol-version": MODERN,
        "mcp-method": "tools/call",
        "mcp-name": "=?base64?w6k=?=",
        "mcp-param-n": "4",
        "mcp-param-b": "true",
    }
    assert MODERN in server.calls[-1].json["params"]["_meta"].values()


@pytest.mark.parametrize(
    "refuse", [lambda r: r.error(-32601), lambda r: reply(500), lambda r: reply(404)]
)
def test_a_server_with_no_handshake_is_called_bare(refuse):
    def script(request):
        tools = request.method.startswith("tools/")
        return request.result({"tools": [], **HI}) if tools else refuse(request)

    with RawServer(script, handshake=False) as server:
        exchange = ask(server.url)
    assert (text_of(exchange), exchange.revision) == ("hi", NO_HANDSHAKE)
    assert problems_in(ECHO, exchange, {}) == []
    assert not any(name.startswith("mcp-") for name in server.calls[-1].headers)


def test_a_server_that_refuses_newer_offers_gets_an_older_one():
    def script(request):
        if request.json.get("params", {}).get("protocolVersion") == REVISIONS[0]:
            return request.result(initialize_result(REVISIONS[0]))
        return hi(request) if request.method == "tools/call" else request.error(-32602)

    with RawServer(script, handshake=False) as server:
        assert ask(server.url).revision == REVISIONS[0]


@pytest.mark.parametrize("revision", [REVISIONS[0], MODERN])
def test_a_revision_that_is_not_claimed_is_unsupported_and_remembered(revision):
    call = replace(ECHO, revision=revision)
    with RawServer(lambda r: r.error(-32601), revision=REVISIONS[1]) as server:
        assert ask(server.url, revision=revision).trouble.cause is Cause.UNSUPPORTED
        with connect(server.url) as client:
            first = client.send("main", call, 10)
            asked = len(server.requests)
            again = client.send("main", Http(body="{}", revision=revision), 10)
        assert len(server.requests) == asked
    assert first.trouble == again.trouble
    assert first.trouble.cause is Cause.UNSUPPORTED
    assert problems_in(call, first, {}) == []


@pytest.mark.parametrize("revision", [None, *REVISIONS[2:]])
@pytest.mark.parametrize(
    ("answer", "cause", "words"),
    [
        (reply(200, b"<html>", {"Content-Type": "text/html"}), Cause.NOT_MCP, "HTML page"),
        (reply(200, {"status": "ok"}), Cause.NOT_MCP, "no MCP result"),
        (reply(404), Cause.NOT_MCP, "HTTP 404"),
        (reply(302, b"", {"Location": "/login?t=1"}), Cause.NOT_MCP, "to /login."),
        (reply(401), Cause.KEY_REFUSED, "refused the key"),
        (reply(500), Cause.SERVER_ERROR, "HTTP 500"),
        (reply(502), Cause.SERVER_ERROR, "HTTP 502"),
        ([b"SSH-2.0-x\r\n\r\n", CLOSE], Cause.CUT, "not answer in HTTP"),
    ],
)
def test_what_is_no_mcp_server_is_named(answer, cause, words, revision):
    with RawServer(lambda r: answer, handshake=False) as server:
        exchange = ask(server.url, revision=revision)
    assert (exchange.trouble.cause, exchange.response) == (cause, None)
    assert words in exchange.trouble.message
    assert shape.judge(ECHO, exchange, {}).checked == set()
    assert "tools/call" not in [request.method for request in server.requests]


def test_a_closed_port_is_unreachable():
    with socket.socket() as bound:
        bound.bind(("127.0.0.1", 0))
        trouble = ask(f"http://127.0.0.1:{bound.getsockname()[1]}/mcp").trouble
    assert trouble.cause is Cause.UNREACHABLE
    assert "is running" in trouble.message


def test_an_expired_session_gets_one_new_handshake_for_all_threads():
    def script(request):
        return reply(404) if request.headers["mcp-session-id"] == "session-1" else hi(request)

    with (
        RawServer(script, sessions=True) as server,
        connect(server.url) as client,
        ThreadPoolExecutor(8) as pool,
    ):
        exchanges = list(pool.map(lambda _: client.send("main", ECHO, 10), range(8)))
    assert {text_of(exchange) for exchange in exchanges} == {"hi"}
    recorded = [earlier for exchange in exchanges for earlier in exchange.earlier]
    assert [r.method for r in server.requests].count("initialize") == 2
    assert sum('"initialize"' in earlier.sent.body for earlier in recorded) == 2
    assert 404 in [earlier.status for earlier in recorded]


def test_a_second_404_is_reported():
    with RawServer(lambda r: reply(404), sessions=True) as server:
        exchange = ask(server.url)
    assert (exchange.status, exchange.trouble, len(server.calls)) == (404, None, 2)


def test_a_raw_delete_spares_the_shared_session():
    with RawServer(hi, sessions=True) as server, connect(server.url) as client:
        client.send("main", Http("DELETE", revision=NEGOTIATED), 10)
        client.send("main", ECHO, 10)
        deleted, called = server.requests[-2:]
    assert deleted.verb == "DELETE"
    assert deleted.headers["mcp-session-id"] != called.headers["mcp-session-id"]


def test_a_bare_call_has_no_handshake_and_headers_can_be_taken_away():
    call = replace(ECHO, revision=NO_HANDSHAKE, headers={"ACCEPT": None, "Origin": "null"})
    with RawServer(hi) as server:
        ask(server.url, call)
    (request,) = server.requests
    assert "accept" not in request.headers
    assert request.headers["origin"] == "null"


def test_a_raw_request_without_a_key_gets_its_refusal_reported():
    with RawServer(lambda r: reply(401), handshake=False) as server, connect(server.url) as client:
        exchange = client.send(NOBODY, Http(body="{}", revision=NEGOTIATED), 10)
    assert (exchange.status, exchange.trouble, exchange.sent.body) == (401, None, "{}")


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"url": "http://h", "stdio": ("x",)},
        {"url": "http://h", "revision": "2025"},
        {"url": "http://h", "rate": 0},
    ],
)
def test_a_target_that_makes_no_sense_is_bad_usage(options):
    with pytest.raises(UsageError):
        Client(Target(**options))


def test_an_outage_is_not_remembered_as_a_missing_revision():
    outages = [reply(500)]

    def script(request):
        offer = request.json.get("params", {}).get("protocolVersion")
        if offer == REVISIONS[0] and outages:
            return outages.pop()
        return request.result(initialize_result(offer) if offer else HI)

    call = replace(ECHO, revision=REVISIONS[0])
    with RawServer(script, handshake=False) as server, connect(server.url) as client:
        assert client.send("main", call, 10).trouble.cause is Cause.SERVER_ERROR
        assert text_of(client.send("main", call, 10)) == "hi"

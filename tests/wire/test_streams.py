"""Streams, stalls and cuts, on real sockets."""

import gzip
import json
import threading
import time
import tracemalloc
import zlib
from concurrent.futures import ThreadPoolExecutor
from itertools import chain, cycle, repeat
from types import SimpleNamespace

import pytest

from plunge_conformance.wire import connections, limits, streamable
from plunge_conformance.wire.exchange import REVISIONS, Cause, Http, tool_call
from support.raw_server import CLOSE, FOREVER, STREAM_HEAD, RawServer, event, reply, text_result
from support.wire_client import ECHO, LONG, ask, connect, deaf_server, text_of

HI = text_result("hi")
PROGRESS = {"jsonrpc": "2.0", "method": "notifications/progress", "params": {"progress": 1}}
PINGS = [b": ping\n\n", 0.01]
SSE = {"Content-Type": "text/event-stream"}


def through(script, call=ECHO, timeout=60, **options):
    with RawServer(script, **options) as server:
        return ask(server.url, call, timeout), server


@pytest.mark.parametrize("after", [PINGS, [event(PROGRESS)], [FOREVER]])
def test_the_answer_ends_the_call_though_the_stream_goes_on(after):
    exchange, _ = through(
        lambda r: chain([STREAM_HEAD, event(r.response(HI))], cycle(after)), timeout=FOREVER
    )
    assert text_of(exchange) == "hi"


@pytest.mark.parametrize(
    "script",
    [
        pytest.param(lambda r: chain([STREAM_HEAD], cycle(PINGS)), id="only pings"),
        pytest.param(lambda r: [FOREVER], id="silence"),
        pytest.param(lambda r: chain([b"HTTP/1.1 200 OK\r\nA: "], cycle([b"a", 0.01])), id="head"),
        pytest.param(lambda r: cycle([b"HTTP/1.1 102 Processing\r\n\r\n", 0.001]), id="interim"),
        pytest.param(
            lambda r: chain([reply(200, b"", {"Content-Length": 10**6})], cycle([b" ", 0.01])),
            id="body",
        ),
    ],
)
def test_a_drip_ends_at_the_deadline(script, skip_time):
    def late(request):
        skip_time(LONG - 0.25)
        return script(request)

    exchange, _ = through(late, Http(body=json.dumps({"id": 1, "method": "x"})), LONG)
    assert exchange.trouble.cause is Cause.STALL
    assert "--timeout" in exchange.trouble.message


def test_a_server_that_never_reads_cannot_hold_a_large_request(skip_time):
    with deaf_server(lambda: skip_time(LONG - 0.25)) as place:
        exchange = ask(f"http://{place}", Http(body="x" * 12_000_000), LONG)
    assert exchange.trouble.cause is Cause.STALL


@pytest.mark.parametrize(
    "script",
    [
        pytest.param(lambda r: CLOSE, id="before the head"),
        pytest.param(lambda r: [r.result(HI)[:-5], CLOSE], id="in the body"),
        pytest.param(lambda r: [STREAM_HEAD, event(PROGRESS), CLOSE], id="after progress"),
        pytest.param(lambda r: [STREAM_HEAD, event(r.response(HI))[:-9], CLOSE], id="in an event"),
    ],
)
def test_a_lost_answer_is_a_cut_and_is_never_asked_for_again(script):
    exchange, server = through(script, timeout=FOREVER)
    assert exchange.trouble.cause is Cause.CUT
    assert len(server.calls) == 1


def test_the_answer_is_picked_by_id_from_whatever_sse_allows():
    text = "a\u2028b\u0085c\x0bd"

    def script(request):
        lines = json.dumps(request.response(text_result(text)), indent=1, ensure_ascii=False)
        yield STREAM_HEAD + b"\xef\xbb\xbfid: 1\ndata:\n\n: comment\r\revent: ping\ndata: now\n\n"
        yield event({"jsonrpc": "2.0", "id": "other", "result": text_result("wrong")})
        yield "".join(f"data:{line}\r\n" for line in lines.split("\n")).encode() + b"\r\n"

    exchange, _ = through(script)
    assert text_of(exchange) == text
    assert (exchange.response, exchange.body) == (1, "")


def test_the_oldest_revision_may_batch_the_messages_of_a_stream():
    exchange, _ = through(
        lambda r: [STREAM_HEAD, event([PROGRESS, r.response(HI)])], revision=REVISIONS[0]
    )
    assert text_of(exchange) == "hi"


def test_a_wrong_id_on_a_finished_stream_is_left_for_the_judge():
    exchange, _ = through(lambda r: reply(200, event({**r.response(HI), "id": 7}), SSE))
    assert (exchange.trouble, exchange.response, len(exchange.messages)) == (None, None, 1)


def test_pings_are_answered_and_other_requests_refused():
    replies = threading.Semaphore(0)

    def script(request):
        if request.method is None:
            replies.release()
            yield reply(202)
            return
        asks = [{"id": "a", "method": "ping"}, {"id": request.json["id"], "method": "roots/list"}]
        yield from (STREAM_HEAD, *map(event, asks))
        if all(replies.acquire(timeout=60) for _ in asks):
            yield event(request.response(HI))

    exchange, server = through(script, sessions=True)
    pong, refusal = server.calls[1:]
    assert text_of(exchange) == "hi"
    assert pong.json == {"jsonrpc": "2.0", "id": "a", "result": {}}
    assert refusal.json["error"]["code"] == -32601
    assert pong.headers["mcp-session-id"] == "session-1"


def test_a_stream_is_polled_until_it_answers():
    def script(request):
        if len(server.calls) < 4:
            return [STREAM_HEAD, b"id: e%d\nretry: 1\ndata:\n\ndata: {" % len(server.calls), CLOSE]
        return [STREAM_HEAD, event(server.calls[0].response(HI))]

    with RawServer(script) as server:
        assert text_of(ask(server.url)) == "hi"
    seen = [(call.verb, call.headers.get("last-event-id")) for call in server.calls]
    assert seen == [("POST", None), ("GET", "e1"), ("GET", "e2"), ("GET", "e3")]


@pytest.mark.parametrize("again", [reply(405), CLOSE, [STREAM_HEAD, CLOSE]])
def test_a_stream_that_cannot_be_resumed_is_a_cut(again):
    first = [STREAM_HEAD, b"id: 1\ndata:\n\n", CLOSE]
    exchange, _ = through(lambda r: again if r.verb == "GET" else first, timeout=FOREVER)
    assert exchange.trouble.cause is Cause.CUT


def test_a_get_returns_with_the_headers_of_its_stream():
    exchange, _ = through(lambda r: [STREAM_HEAD, FOREVER], Http("GET"), FOREVER)
    assert (exchange.status, exchange.trouble) == (200, None)


def test_a_raw_batch_is_read_until_each_id_is_answered():
    batch = json.dumps([{"jsonrpc": "2.0", "id": n, "method": "ping"} for n in (1, 2)])
    answers = [{"jsonrpc": "2.0", "id": n, "result": {}} for n in (2, 1)]
    pieces = [STREAM_HEAD, event(answers[0]), 0.1, event(answers[1]), FOREVER]
    assert through(lambda r: pieces, Http(body=batch))[0].messages == tuple(answers)
    assert through(lambda r: reply(200, answers), Http(body=batch))[0].messages == (answers,)


@pytest.mark.parametrize(
    ("encoding", "pack"),
    [
        ("gzip", gzip.compress),
        ("gzip", lambda body: gzip.compress(body[:9]) + gzip.compress(body[9:])),
        ("deflate", zlib.compress),
    ],
)
def test_a_large_compressed_answer_arrives_whole(encoding, pack):
    text = "[{" * 1_000_000

    def script(request):
        body = json.dumps(request.response(text_result(text))).encode()
        return reply(200, pack(body), {"Content-Encoding": encoding})

    assert text_of(through(script)[0]) == text


def endless(kind, piece):
    return lambda r: chain([b"HTTP/1.1 200 OK\r\n" + kind + b"\r\n\r\n"], repeat(piece))


@pytest.mark.parametrize(
    "script",
    [
        pytest.param(endless(b"Content-Type: application/json", b" " * 65536), id="body"),
        pytest.param(endless(b"Content-Type: text/event-stream", b"x" * 65536), id="line"),
        pytest.param(endless(b"Content-Encoding: gzip", gzip.compress(bytes(1 << 22))), id="bomb"),
        pytest.param(
            lambda r: chain([b"HTTP/1.1 200 OK\r\n"], repeat(b"A: b\r\n" * 99)), id="head"
        ),
        pytest.param(lambda r: reply(200, b"[" * 100_000), id="nesting"),
        pytest.param(lambda r: reply(200, b"[" + b"[]," * 300_000 + b"0]"), id="arrays"),
    ],
)
def test_an_endless_or_oversized_answer_ends_in_bounded_memory(script):
    tracemalloc.start()
    try:
        exchange, _ = through(script, timeout=FOREVER)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert exchange.trouble.cause is Cause.TOO_BIG
    assert peak < 2 * limits.ANSWER_BYTES


def test_a_flood_of_events_is_refused():
    script = endless(b"Content-Type: text/event-stream", b'data: {"method":"x"}\n\n' * 1000)
    exchange, _ = through(script, timeout=FOREVER)
    assert exchange.trouble.cause is Cause.TOO_BIG
    assert len(exchange.messages) == limits.MESSAGES


def test_one_dropped_connection_costs_one_result():
    def script(request):
        text = request.json["params"]["arguments"]["text"]
        return CLOSE if text == "17" else request.result(text_result(text))

    with RawServer(script) as server, connect(server.url) as client, ThreadPoolExecutor(64) as pool:
        calls = [tool_call("echo", {"text": str(number)}) for number in range(200)]
        exchanges = list(pool.map(lambda call: client.send("main", call, 30), calls))
    assert exchanges.pop(17).trouble.cause is Cause.CUT
    assert [text_of(each) for each in exchanges] == [str(n) for n in range(200) if n != 17]
    assert [request.method for request in server.requests].count("initialize") == 1


@pytest.mark.parametrize("stream", [False, True])
def test_a_connection_is_used_again(stream, monkeypatch):
    monkeypatch.setattr(connections, "_IDLE_SECONDS", LONG)
    monkeypatch.setattr(streamable, "_LINGER_SECONDS", LONG)

    def script(request):
        return reply(200, event(request.response(HI)), SSE) if stream else request.result(HI)

    with RawServer(script) as server, connect(server.url) as client:
        assert {text_of(client.send("main", ECHO, 10)) for _ in range(20)} == {"hi"}
    assert len(server.connections) == 1


def test_a_server_that_closes_after_each_answer_unannounced_causes_no_cut(monkeypatch):
    def until_closed(seconds):
        """However slow the server is, it closes within the pause before a first reuse."""
        while server.connections[-1].fileno() != -1:
            time.sleep(0.001)

    clock = SimpleNamespace(monotonic=time.monotonic, sleep=until_closed)
    monkeypatch.setattr(connections, "time", clock)
    with RawServer(lambda r: [r.result(HI), CLOSE], handshake=False) as server:
        with connect(server.url, revision="none") as client:
            assert {text_of(client.send("main", ECHO, 10)) for _ in range(50)} == {"hi"}
        assert len(server.calls) == 50


def test_abort_ends_calls_in_flight_and_later_calls_work():
    arrived = threading.Event()

    def script(request):
        if arrived.is_set():
            return request.result(HI)
        arrived.set()
        return [FOREVER]

    with RawServer(script) as server, connect(server.url) as client, ThreadPoolExecutor() as pool:
        stuck = pool.submit(client.send, "main", ECHO, FOREVER)
        assert arrived.wait(10)
        client.abort()
        assert "interrupted" in stuck.result(10).trouble.message
        assert text_of(client.send("main", ECHO, 10)) == "hi"

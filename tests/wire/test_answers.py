"""Odd answers to a call, after a good handshake."""

import json
import time
from dataclasses import replace

import httpx
import pytest
import respx

from plunge_conformance.wire import limits
from plunge_conformance.wire.deadline import Deadline
from plunge_conformance.wire.exchange import Cause, Http, Rpc, tool_call
from plunge_conformance.wire.listing import tool_pages
from support.raw_server import initialize_result, text_result
from support.wire_client import ECHO, KEY, LONG, ask, connect, result_of, text_of

URL = "http://127.0.0.1:9/mcp"
CALL = replace(ECHO, id=1)
GOOD = {"jsonrpc": "2.0", "id": 1, "result": text_result("hi")}


@pytest.fixture
def route():
    def welcome(request):
        result = initialize_result("2025-11-25")
        return httpx.Response(200, json={**json.loads(request.content), "result": result})

    with respx.mock(assert_all_called=False) as router:
        router.post(URL, json__method="initialize").mock(side_effect=welcome)
        router.post(URL, json__method="notifications/initialized").respond(202)
        yield router.post(URL)


@pytest.mark.parametrize(
    ("status", "of_rpc", "of_http"),
    [
        (401, Cause.KEY_REFUSED, None),
        (403, Cause.KEY_REFUSED, None),
        (400, None, None),
        (404, None, None),
        (302, None, None),
        (500, Cause.SERVER_ERROR, Cause.SERVER_ERROR),
        (503, Cause.SERVER_ERROR, Cause.SERVER_ERROR),
    ],
)
def test_each_status_has_its_cause_and_is_not_tried_again(route, status, of_rpc, of_http):
    route.respond(status, json={"detail": "no"}, headers={"Retry-After": "0"})
    for call, cause in ((CALL, of_rpc), (Http(body="{}"), of_http)):
        exchange = ask(URL, call)
        assert (exchange.trouble and exchange.trouble.cause) == cause
        assert (exchange.status, exchange.messages) == (status, ({"detail": "no"},))
    assert route.call_count == 2


@pytest.mark.parametrize(
    "body",
    [
        "",
        "<html>",
        "null",
        json.dumps(GOOD) + "x",
        json.dumps([GOOD]),
        *(json.dumps({**GOOD, "id": wrong}) for wrong in ("1", True, None, [1], 2)),
        *(json.dumps({**GOOD, "result": {"n": float(odd)}}) for odd in ("nan", "inf", "-inf")),
    ],
)
def test_a_malformed_answer_is_no_response_and_no_trouble(route, body):
    route.respond(200, text=body, content_type="application/json")
    exchange = ask(URL, CALL)
    assert (exchange.response, exchange.trouble) == (None, None)
    assert exchange.body == body or exchange.messages == (json.loads(body),)


@pytest.mark.parametrize("envelope", [{"id": None}, {}])
def test_an_error_without_an_id_answers_the_request(route, envelope):
    route.respond(400, json={"jsonrpc": "2.0", **envelope, "error": {"code": -32700}})
    assert ask(URL, CALL).response == 0


def test_a_byte_order_mark_and_a_huge_number_can_be_read_and_stored(route):
    route.respond(200, content=b'\xef\xbb\xbf{"id": 1.0, "result": {"n": 1e999}}')
    assert json.dumps(result_of(ask(URL, CALL)), allow_nan=False).endswith("e+308}")


@pytest.mark.parametrize(("depth", "cause"), [(0, None), (1, Cause.TOO_BIG)])
def test_the_limit_of_nesting_is_exact(route, depth, cause):
    route.respond(
        200, text="[[]," + "[" * (limits.DEPTH + depth - 1) + "]" * (limits.DEPTH + depth)
    )
    trouble = ask(URL, CALL).trouble
    assert (trouble and trouble.cause) == cause


def test_a_lone_surrogate_goes_out_and_comes_back(route):
    route.respond(200, text=json.dumps({**GOOD, "result": text_result("\udc00")}))
    exchange = ask(URL, replace(tool_call("echo", {"text": "é\\\ud83d"}), id=1))
    assert (
        json.loads(route.calls.last.request.content)["params"]["arguments"]["text"] == "é\\\ud83d"
    )
    assert text_of(exchange) == "\udc00"


def test_a_rate_limit_is_waited_out_and_recorded(route):
    route.side_effect = [
        httpx.Response(429, headers={"Retry-After": "soon"}),
        httpx.Response(200, json=GOOD),
    ]
    exchange = ask(URL, CALL)
    assert text_of(exchange) == "hi"
    assert [earlier.status for earlier in exchange.earlier] == [200, 202, 429]


@pytest.mark.parametrize("after", ["86400", "1e999", "Fri, 31 Dec 9999 23:59:59 GMT"])
def test_a_long_retry_after_is_not_waited_for(route, after):
    route.respond(429, headers={"Retry-After": after})
    assert ask(URL, CALL, timeout=10**6).trouble.cause is Cause.RATE_LIMITED
    assert route.call_count == 1


def test_a_rate_limit_that_never_lifts_is_waited_for_only_once(route, monkeypatch):
    monkeypatch.setattr(limits, "RATE_LIMIT_TRIES", 2)
    route.respond(429, headers={"Retry-After": "0"})
    with connect(URL) as client:
        causes = {client.send("main", CALL, 3600).trouble.cause for _ in range(5)}
    assert (causes, route.call_count) == ({Cause.RATE_LIMITED}, 2 + 4)


def test_our_own_rate_spaces_requests_and_is_not_on_the_clock(route, skip_time, monkeypatch):
    pause = Deadline.pause

    def long_pause(deadline, seconds):
        # To the deadline, each pause is longer than the whole call may take.
        with monkeypatch.context() as patch:
            patch.setattr(Deadline, "sleep", lambda _, long: skip_time(long))
            pause(deadline, 2 * LONG)
        time.sleep(seconds)

    monkeypatch.setattr(Deadline, "pause", long_pause)
    route.respond(200, json=GOOD)
    started = time.monotonic()
    assert text_of(ask(URL, CALL, timeout=LONG, rate=3)) == "hi"
    assert time.monotonic() - started >= 2 / 3


def test_a_tool_on_page_two_is_found_and_a_circle_of_pages_ends(route):
    def page(request):
        message = json.loads(request.content)
        name = "second" if message.get("params") == {"cursor": ""} else "first"
        result = {"tools": [{"name": name}], "nextCursor": ""}
        return httpx.Response(200, json={"id": message["id"], "result": result})

    route.side_effect = page
    with connect(URL) as client:
        pages = list(tool_pages(lambda call: client.send("main", call, 10)))
    assert [result_of(each)["tools"][0]["name"] for each in pages] == ["first", "second"]


def test_send_never_raises_and_never_tells_the_key(route):
    route.side_effect = RuntimeError(f"echoed {KEY}")
    exchange = ask(URL, CALL)
    assert exchange.trouble.cause is Cause.CUT
    assert KEY not in repr(exchange)
    assert ask(URL, Rpc("x", {"set": {1}})).trouble.cause is Cause.UNSUPPORTED

"""Failures on demand look the same to a client over a socket and in process."""

import asyncio
import time
from concurrent.futures import ThreadPoolExecutor

import httpx
import httpx2
import pytest

from plunge_mock import MockError
from support.mock_calls import REAL_URL, RECALL, client, ids_in, text_of, tool_call

WRITE = tool_call("memory", action="remember", content="note")


@pytest.fixture(params=["socket", "in process"])
def url(request, mock):
    with mock.intercept():
        yield mock.url if request.param == "socket" else REAL_URL


def test_a_rate_limit_strikes_its_tool_and_account_a_set_number_of_times(url, me, http):
    me.fail("rate-limit", tool="plungeai_memory", action="remember", times=2, seconds=6.5)
    with client("test-key-2") as stranger:
        assert stranger.post(url, json=WRITE).status_code == 200
    assert http.post(url, json=RECALL).status_code == 200
    refused = [http.post(url, json=WRITE) for _ in range(2)]
    assert [(r.status_code, r.headers["retry-after"]) for r in refused] == [(429, "7")] * 2
    assert me.entries() == []
    assert http.post(url, json=WRITE).status_code == 200
    assert [call.error for call in me.calls] == [False, True, True, False]


def test_a_server_error_can_last_until_repaired(url, me, http):
    me.fail("server-error", status=502, times=None)
    assert http.post(url, json=WRITE).status_code == 502
    assert http.get(f"{url}/memory").status_code == 502
    me.repair()
    assert text_of(http.post(url, json=RECALL)) == "No memory recorded yet."


def test_latency_times_a_client_out(url, me, http):
    me.fail("latency", seconds=60)
    with pytest.raises(httpx.ReadTimeout):
        http.post(url, json=RECALL, timeout=0.05)
    me.fail("latency", seconds=0.01)
    assert http.post(url, json=RECALL).status_code == 200


def test_an_answer_is_lost_after_the_write(url, me, http):
    me.fail("lost-answer")
    with pytest.raises(httpx.RemoteProtocolError):
        http.post(url, json=WRITE)
    assert me.entries() == ["note"]


def test_a_cut_stream_delivers_progress_and_no_answer(url, me, http):
    me.fail("cut-stream")
    send = tool_call("chat", {"progressToken": 1}, action="send", message="m")
    received = []
    with http.stream("POST", url, json=send) as response, pytest.raises(httpx.RemoteProtocolError):
        received.extend(response.iter_text())
    assert "Thinking…" in "".join(received)
    assert "_(conversation:" not in "".join(received)


def test_httpx2_gets_its_own_exceptions(url, me):
    async def write():
        async with httpx2.AsyncClient(headers={"authorization": "Bearer test-key"}) as http:
            await http.post(url, json=WRITE)

    me.fail("lost-answer")
    with pytest.raises(httpx2.RemoteProtocolError):
        asyncio.run(write())


@pytest.mark.parametrize("overlap", [True, False])
def test_only_an_overlapping_send_loses_its_turn(url, me, http, overlap):
    (conversation,) = ids_in(me.call("plungeai_chat", action="new"))
    where = {"conversation_id": conversation}
    me.fail("lost-turn", seconds=0.5 if overlap else 0.01)
    with ThreadPoolExecutor() as pool:
        body = tool_call("chat", action="send", message="ONE", **where)
        first = pool.submit(http.post, url, json=body)
        while not (me.credits if overlap else first.done()):
            time.sleep(0.001)
        assert not me.call("plungeai_chat", action="send", message="TWO", **where).error
    assert conversation in text_of(first.result())
    history = me.call("plungeai_chat", action="history", **where).text
    assert ("ONE" in history, "TWO" in history) == (True, not overlap)


@pytest.mark.parametrize(
    "arguments",
    [
        {"kind": "earthquake"},
        {"kind": "latency", "tool": "memory"},
        {"kind": "latency", "tool": "plungeai_chat", "action": "sned"},
        {"kind": "latency", "times": 0},
        {"kind": "server-error", "status": 200},
    ],
)
def test_a_failure_that_could_never_strike_is_refused(me, arguments):
    with pytest.raises(MockError):
        me.fail(**arguments)

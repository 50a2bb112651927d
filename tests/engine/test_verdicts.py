"""Nothing passes by accident, and an outage is never taken for a deviation."""

import itertools
import re

import pytest

from plunge_conformance.language import tables
from support.harness import arguments, call, scenario, tool_server
from support.raw_server import CLOSE, FOREVER, STREAM_HEAD, RawServer, reply, text_result
from support.wire_client import LONG

HI = scenario(call("look", {"text": "hi"}))
FLAGGED = text_result("hi") | {"isError": True}


def judged(harness, scenarios, script, options=""):
    with tool_server(script) as server:
        return harness.run(scenarios, server.url, options)


@pytest.mark.parametrize(
    ("expect", "script", "status"),
    [
        ({"text": "hi"}, lambda r: "hi", 0),
        ({"text": "hi"}, lambda r: FLAGGED, 1),
        ({"text": "hi", "error": True}, lambda r: FLAGGED, 0),
        ({"text": "hi", "error": True}, lambda r: "hi", 1),
        ({"text": "hi"}, lambda r: text_result("hi") | {"isError": "true"}, 1),
        ({"error": True}, lambda r: reply(500, r.response(FLAGGED)), 1),
        ({"error": True}, lambda r: reply(400, r.response(FLAGGED)), 1),
        ({"error": True}, lambda r: r.error(-32603), 1),
        ({"error": "any"}, lambda r: r.error(-32602), 1),
        ({"text": "No."}, lambda r: r.error(-32602), 1),
        ({"absent": "secret"}, lambda r: r.error(-32603), 1),
        ({"any_of": [{"text": "hi"}, {"text": "ho"}]}, lambda r: FLAGGED, 1),
        ({"refused": True}, lambda r: r.error(-32602), 0),
        ({"refused": True}, lambda r: r.error(-32603), 1),
        ({"refused": True}, lambda r: r.error(-32602, 404), 1),
        ({"refused": True}, lambda r: r.error(-32602, 401), 3),
        ({"refused": True}, lambda r: reply(429, r.response(FLAGGED), {"Retry-After": "999"}), 3),
        (None, lambda r: "anything", 0),
        (None, lambda r: FLAGGED, 1),
        (None, lambda r: r.error(-32601), 1),
        (None, lambda r: reply(202), 1),
        (None, lambda r: reply(200, b"<html>Sign in</html>", {"Content-Type": "text/html"}), 1),
        ({"text": "hi"}, lambda r: reply(200, r.response(text_result("hi")) | {"id": "x"}), 1),
    ],
)
def test_only_the_expected_kind_of_answer_passes(harness, expect, script, status):
    assert judged(harness, scenario(call("look", expect)), script).status == status


@pytest.mark.parametrize(
    ("expect", "status"), [({"text": "hi"}, 1), ({"text": "hi", "error": True}, 0)]
)
def test_a_raw_request_does_not_take_an_error_for_an_answer(harness, expect, status):
    body = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "look"}}
    raw = scenario({"http": "POST", "json": body, "expect": expect})
    assert judged(harness, raw, lambda r: FLAGGED).status == status


def test_a_trailing_space_fails_and_is_shown(harness):
    ran = judged(harness, HI, lambda r: "hi ")
    assert ran.status == 1
    assert "scenario.yaml:2" in ran.printed
    assert re.search(r"actual: +hi\S", ran.printed)


def test_a_difference_is_shown_where_it_is_and_not_at_a_capture(harness):
    expect = {"text": "Saved (<usage:line>) as `<id:token>`. Done <_:int>."}
    ran = judged(harness, scenario(call("look", expect)), lambda r: "Saved (5%) as `a`. Gone 1.")
    assert ran.result["findings"][0]["expected"] == "Saved (5%) as `a`. Done <_:int>."


@pytest.mark.parametrize(
    ("scenarios", "options"),
    [
        (HI, "--id nothing"),
        (scenario(call("poke")), ""),
        (scenario(call("look") | {"when": "${false}"}), ""),
        (HI + scenario(call("poke"), id="other"), "--require-complete"),
    ],
)
def test_a_run_that_checks_too_little_is_inconclusive(harness, scenarios, options):
    ran = judged(harness, scenarios, lambda r: "hi", options)
    assert (ran.status, ran.report["verdict"]) == (3, "inconclusive")


def test_a_missed_advisory_capture_does_not_make_the_run_inconclusive(harness):
    harness.write("{page: p, section: s, requirements: {a: {advisory: A}}}", "requirements.yaml")
    steps = call("look", {"text": "id <id:int>", "covers": "a"}), call("look", what="${id}")
    ran = judged(harness, HI + scenario(*steps, id="advised"), lambda r: "hi")
    assert (ran.status, ran.outcomes["advised"]) == (0, "skipped")
    assert "Warnings" in ran.printed


@pytest.mark.parametrize("trouble", [reply(500), CLOSE, [STREAM_HEAD, FOREVER]], ids=range(3))
def test_trouble_that_repeats_on_a_well_server_fails(harness, trouble, skip_time):
    def script(request):
        if isinstance(trouble, list):
            skip_time(LONG)
        return trouble

    ran = judged(harness, HI, script, f"--timeout {LONG}")
    assert (ran.status, ran.result["outcome"]) == (1, "failed")


@pytest.mark.parametrize("trouble", [reply(503), CLOSE], ids=range(2))
def test_trouble_that_passes_is_an_error_and_the_other_results_are_kept(harness, trouble):
    troubles = [trouble]
    scenarios = HI + scenario(call("look", what="drop"), id="dropped")
    ran = judged(
        harness, scenarios, lambda r: troubles.pop() if troubles and arguments(r) else "hi"
    )
    assert (ran.status, ran.outcomes) == (3, {"s": "passed", "dropped": "error"})
    assert ran.report["results"][1]["flaky"]


def test_a_server_that_goes_down_is_an_error_and_is_soon_left_alone(harness):
    look = {
        "name": "look",
        "inputSchema": {"type": "object"},
        "annotations": {"readOnlyHint": True},
    }
    answers = itertools.chain([{"tools": [look]}], itertools.repeat(None))
    many = scenario(call("look"), matrix={"n": list(range(50))})
    with RawServer(lambda r: r.result(up) if (up := next(answers)) else reply(503)) as server:
        ran = harness.run(many, server.url, "--jobs 1")
    assert (ran.status, set(ran.outcomes.values())) == (3, {"error"})
    assert len(server.calls) < 20


@pytest.mark.parametrize("trouble", [reply(500), CLOSE], ids=range(2))
def test_a_call_of_unknown_effect_is_never_sent_again(harness, trouble):
    with tool_server(lambda r: trouble) as server:
        ran = harness.run(scenario(call("poke")), server.url, "--allow-tool poke --retries 2")
    assert (ran.status, ran.result["outcome"]) == (3, "error")
    assert [request.method for request in server.calls].count("tools/call") == 1


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (reply(401), "refused the key"),
        (reply(404), "HTTP 404"),
        (reply(200, b"<html>", {"Content-Type": "text/html"}), "HTML page"),
        (reply(429, headers={"Retry-After": "3600"}), "--rate"),
        (reply(200, b"[" * 5000, {"Content-Type": "application/json"}), "limit"),
        (CLOSE, "connection broke"),
    ],
    ids=range(6),
)
def test_a_target_that_cannot_be_used_is_inconclusive_with_the_cause(harness, answer, cause):
    with RawServer(lambda r: answer, handshake=False) as server:
        ran = harness.run(HI, server.url)
    assert (ran.status, ran.result["outcome"]) == (3, "error")
    assert cause in ran.printed


@pytest.mark.parametrize(("last", "status"), [({}, 0), ({"nextCursor": "2"}, 3)])
def test_the_list_of_tools_is_followed_to_its_end(harness, last, status):
    look = {
        "name": "look",
        "inputSchema": {"type": "object"},
        "annotations": {"readOnlyHint": True},
    }

    def script(request):
        if request.method == "tools/call":
            return request.result(text_result("hi"))
        second = request.json.get("params", {}).get("cursor")
        return request.result(
            {"tools": [look], **last} if second else {"tools": [], "nextCursor": "2"}
        )

    with RawServer(script) as server:
        assert harness.run(HI, server.url).status == status


def test_an_expired_session_is_opened_again_and_that_is_recorded(harness):
    expired = [reply(404)]
    with tool_server(lambda r: expired.pop() if expired else "hi", sessions=True) as server:
        assert harness.run(HI, server.url).status == 0
    assert (harness.out / "exchanges.jsonl").read_text().count('\\"initialize\\"') == 2


def test_polling_waits_for_a_change_and_fails_at_its_deadline(harness):
    answers = iter(["no", "no"])
    polling = scenario(call("look", {"text": "hi"}) | {"within": 0.3})
    assert judged(harness, polling.replace("0.3", "30"), lambda r: next(answers, "hi")).status == 0
    assert judged(harness, polling, lambda r: "no").status == 1


def test_a_fault_of_ours_costs_one_scenario_and_not_the_run(harness, monkeypatch):
    monkeypatch.setattr(tables, "_cells", None)
    broken = scenario(call("look", {"columns": ["A"]}), id="broken")
    ran = judged(harness, scenario(call("look")) + broken, lambda r: "| A |")
    assert (ran.status, ran.outcomes) == (3, {"s": "passed", "broken": "error"})

"""Requests that go together really overlap, and are guarded, judged and undone like any other."""

import threading

import pytest

from plunge_conformance.suites import BUNDLED
from support.harness import arguments, call, relay, remember, scenario, state, tool_server
from support.raw_server import reply, text_result

TOGETHER = {"each": {"n": "${range(4)}"}, "together": True}


def meeting(size):
    """A server that answers only once this many calls are waiting."""
    everyone = threading.Barrier(size, timeout=20)

    def script(request):
        everyone.wait()
        return str(arguments(request)["what"])

    return tool_server(script)


def test_the_requests_are_in_flight_at_once_and_the_answers_keep_their_order(harness):
    ask = call("look", {"text": "${n}"}, what="${n}") | TOGETHER | {"save": "got"}
    check = {"check": {"in order": "${[one.text for one in got] == ['0', '2', '3']}"}}
    with meeting(3) as server:
        assert harness.run(scenario(ask | {"when": "${n != 1}"}, check), server.url).status == 0


def test_a_failure_shows_the_request_that_got_the_wrong_answer(harness):
    ask = call("look", {"absent": "w2"}, what="w${n}") | TOGETHER
    with meeting(4) as server:
        ran = harness.run(scenario(ask), server.url)
    assert [found["check"] for found in ran.result["findings"]] == ["1[3]:absent"]
    assert '"what":"w2"' in ran.printed


def test_an_outage_among_them_is_no_deviation(harness):
    with tool_server(lambda request: reply(503)) as server:
        poke = scenario(call("poke", what="${n}") | TOGETHER)
        assert harness.run(poke, server.url, "--allow-tool poke").result["outcome"] == "error"


@pytest.mark.parametrize(("options", "outcome"), [("", "skipped"), ("--allow write", "passed")])
def test_writes_need_permission_and_are_undone(harness, mock, options, outcome):
    before = state(mock)
    ran = harness.run(scenario(remember("${tag} note ${n}") | TOGETHER), mock.url, options)
    assert (ran.result["outcome"], state(mock)) == (outcome, before)
    assert "fiscal" not in ran.everything


def test_one_write_that_is_not_ours_keeps_all_from_being_sent(harness, mock):
    forget = call("memory", action="forget", content="${n}") | {"together": True}
    learn = call("memory", {"contains": "<word:token>"}, action="recall")
    before = state(mock)
    steps = scenario(learn, forget | {"each": {"n": ["${tag}", "${word[:0]}e"]}})
    assert harness.run(steps, mock.url, "--allow write").result["outcome"] == "skipped"
    assert state(mock) == before


@pytest.mark.parametrize(
    ("keys", "status", "words"),
    [
        ({"together": True}, 2, "needs an `each`"),
        (TOGETHER | {"until": "${n}"}, 2, "does not go with `until`"),
        (TOGETHER | {"each": {"n": "${range(33)}"}}, 3, "at most 32"),
        ({"as": "${'third'}"}, 3, "`as` takes one of first, second"),
        ({"as": "secnd"}, 2, "second"),
    ],
)
def test_a_step_that_cannot_be_meant_is_refused(harness, keys, status, words):
    with tool_server(lambda request: "hi") as server:
        ran = harness.run(scenario(call("look", what="x") | keys), server.url)
    assert ran.status == status
    assert words in ran.printed


@pytest.mark.parametrize("together", [False, True])
@pytest.mark.parametrize("key", ["test-key-2", None])
def test_a_computed_sender_gets_its_account_or_a_skip(harness, mock, monkeypatch, key, together):
    if key:
        monkeypatch.setenv("PLUNGE_API_KEY_2", key)
    sees = {"that": {"only the first": "${('fiscal' in answer.text) == (who == 'first')}"}}
    step = call("memory", sees, action="recall") | {"each": {"who": ["first", "second"]}}
    ran = harness.run(scenario(step | {"as": "${who}", "together": together}), mock.url)
    assert ran.result["outcome"] == ("passed" if key else "skipped")


@pytest.mark.parametrize(("flagged", "status"), [(False, 1), (True, 0)])
def test_a_lost_add_may_be_refused_but_not_called_saved(harness, mock, flagged, status):
    def lose_one(given, forward):
        if given.get("content", "").endswith("-a3") and "old_text" not in given:
            text = "Saved to memory (1%). recall will see it immediately."
            return text_result("Busy." if flagged else text) | {"isError": flagged}
        return None

    path = BUNDLED["plungeai"] / "scenarios" / "overlap.yaml"
    with relay(mock, lose_one) as url:
        ran = harness("run", path, "--url", url, "--allow=write", "--throwaway")
    assert ran.status == status

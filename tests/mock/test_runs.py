"""Skills, missions, executions and the journal."""

import random

import pytest

from plunge_mock import Mock
from support.mock_calls import ids_in, remember


def learn(account, **arguments):
    return account.call("plungeai_learn", **arguments)


def mission(account, goal, **arguments):
    return account.call("plungeai_run_mission", goal=goal, **{"mode": "sync", **arguments})


def goals(account, query, **arguments):
    answer = account.call("plungeai_memory", action="search_runs", query=query, **arguments)
    return [line.split(" — ")[1] for line in answer.text.splitlines()[2:]]


def test_an_async_run_finishes_when_the_clock_says(mock, me, other):
    mock.freeze_clock()
    started = learn(me, source="https://example.com/a", name="a-skill")
    run = {"execution_id": ids_in(started)[0]}
    assert started.text.startswith(f"Started distilling `{run['execution_id']}` (async). Poll ")
    mock.advance_clock(0.09)
    assert me.call("plungeai_get_workflow_status", **run).data["state"] == "running"
    assert learn(me, action="list").text == "No learned skills yet."
    mock.advance_clock(0.02)
    assert learn(other, action="forget", name="a-skill").text == "Not yours to delete: `a-skill`."
    assert me.call("plungeai_get_workflow_status", **run).data["state"] == "completed"
    assert me.call("plungeai_get_result", **run).text.startswith("Learned skill `a-skill`.")
    assert ids_in(me.call("plungeai_executions")) == [run["execution_id"]]
    assert other.call("plungeai_get_result", **run).error
    assert other.call("plungeai_executions").text == "No executions yet."


def test_unnamed_skills_get_names_of_their_own_and_fifty_are_listed(me):
    for _ in range(51):
        learn(me, source="同じ", mode="sync")
    listing = learn(me, action="list")
    assert listing.text.startswith("50 learned skill(s).\n`skill-")
    assert len(set(ids_in(listing))) == 50


def test_forgetting_a_skill(me):
    learn(me, source="s", name="mine", mode="sync")
    me.make_registry_refuse(500, times=1)
    answers = [learn(me, action="forget", name="mine") for _ in range(3)]
    assert [(answer.status, answer.text) for answer in answers] == [
        ("error", "Registry refused the delete (500)."),
        ("ok", "Forgot skill `mine`."),
        ("error", "No skill named `mine`. Use `action: list` to see yours."),
    ]


@pytest.mark.parametrize("arguments", [{}, {"action": "forget"}, {"source": "x" * 65537}])
def test_incomplete_calls_need_input_and_start_nothing(me, arguments):
    assert learn(me, **arguments).status == "needs_input"
    assert (me.credits, me.call("plungeai_executions").text) == (0, "No executions yet.")


def test_a_mission_takes_its_snapshot_at_the_start(mock, me, other):
    mock.freeze_clock()
    learn(me, source="s", name="mine", mode="sync")
    remember(me, "before")
    (run,) = ids_in(mission(me, "g", skills=["mine"], mode="async"))
    remember(me, "during")
    mock.advance_clock(1)
    stored = me.call("plungeai_memory", action="get_run", run_id=run).text
    assert stored.endswith("recalled at the start: 1. Skills injected: mine.")
    assert other.call("plungeai_memory", action="get_run", run_id=run).text == "Run not found."
    assert mission(other, "g", skills=["mine"]).error


def test_a_scripted_mission_can_write_memory(me):
    me.script("Done.", to="mission", when="audit", remember="The audit is done.")
    assert mission(me, "run the audit").text == "Done."
    assert me.entries() == ["The audit is done."]


def test_search_ranks_by_words_and_falls_back_to_the_latest(me, other):
    for goal in ("red tea pot", "Red fox", "an ox", "100% b_c"):
        mission(me, goal)
    assert goals(me, "RED tea") == ["red tea pot", "Red fox"]
    assert goals(me, "fox fox fox red tea pot", limit=1) == ["red tea pot"]
    assert goals(me, "ox %%% r_d", limit=3) == ["100% b_c", "an ox", "Red fox"]
    empty = other.call("plungeai_memory", action="search_runs", query="red")
    assert empty.text == "No matching runs."


def test_search_gives_ten_by_default():
    with Mock("lived-in") as mock:
        assert len(goals(mock.account(), "zzz")) == 10


def test_a_search_finds_exactly_the_goals_that_hold_the_word(mock, me, other):
    draw = random.Random(1)

    def text(length):
        return "".join(draw.choices('ab"*\0é\uffff\ufffd😀', k=length))

    def fill(account):
        made = [text(30) for _ in range(25)]
        for goal in made:
            mission(account, goal)
        return made

    fill(me)
    mock.reset()
    mine, _ = fill(me), fill(other)
    before = mock.snapshot()
    fill(me)
    mock.restore(before)
    mine += fill(me)
    for goal in mine * 4:
        start = draw.randrange(28)
        word = goal[start : start + draw.choice([3, 3, 4, 7, 30])]
        assert goals(me, word, limit=100) == [goal for goal in mine[::-1] if word in goal]

"""A server that damages a person's entries is stopped; another job's entries are no damage."""

import pytest

from plunge_conformance.engine.tags import Tags
from plunge_mock.variants import around, swap
from support import mock_calls
from support.harness import alter, call, relay, remember, scenario, state
from support.raw_server import reply

WRITE = "--allow write --jobs 1"
FIRST_ENTRY = "Our fiscal year ends in June."
TWO = scenario(remember(), id="first") + scenario(remember(), id="second")


def is_note(entry):
    return entry.endswith("note")


DAMAGE = {
    "any add": swap("remember", appended=lambda entries, new: [*entries[1:], new]),
    "one add": swap("remember", appended=lambda entries, new: [*entries[is_note(new) :], new]),
    "any remove": swap("remember", removed=lambda entries, at: entries[1:]),
    "clean-up": swap("remember", removed=lambda entries, at: entries[is_note(entries[at]) : at]),
    "a cut": swap("remember", appended=lambda e, new: [e[0][:-6], *e[1:], new]),
}


@pytest.mark.parametrize("stale", [False, True], ids=["", "beside an old run's entry"])
@pytest.mark.parametrize("damage", DAMAGE)
def test_writing_stops_at_the_first_damage_and_the_text_is_kept(harness, mock, damage, stale):
    me = mock.account()
    if stale:
        mock_calls.remember(me, f"{Tags().draw()} left behind")
    before = me.entries() + me.entries("user")
    alter(mock, DAMAGE[damage])
    ran = harness.run(TWO, mock.url, WRITE)
    assert (ran.status, ran.outcomes) == (1, {"first": "failed", "second": "skipped"})
    assert set(before) - {*me.entries(), *me.entries("user")} == {FIRST_ENTRY}
    (rescued,) = harness.state.glob("*.rescued.txt")
    assert str(rescued) in ran.printed
    assert f"memory: - {FIRST_ENTRY}" in rescued.read_text()
    assert rescued.stat().st_mode & 0o077 == 0
    assert "fiscal" not in ran.everything


@pytest.mark.parametrize(("damage", "outcome"), [([], "passed"), ([DAMAGE["one add"]], "failed")])
def test_damage_is_seen_where_one_line_holds_all_entries(harness, mock, damage, outcome):
    mock.account().edit_raw_store("memory", f"{FIRST_ENTRY}\n§\nAnother.")
    alter(mock, swap("remember", layout=" / ".join), *damage)
    assert harness.run(TWO, mock.url, WRITE).outcomes["first"] == outcome


def test_damage_by_a_write_that_crashed_is_seen(harness, mock):
    def crash(given, forward):
        if is_note(given.get("content", "")):
            mock.account().edit_raw_store("memory", "")
            return reply(500)
        return None

    with relay(mock, crash) as url:
        assert harness.run(TWO, url, WRITE).outcomes == {"first": "failed", "second": "skipped"}


def test_a_delete_that_takes_another_skill_stops_writing(harness, mock):
    def also(delete, call, name):
        delete(call, name)
        delete(call, "weekly-brief")

    alter(mock, around("skills.delete", also))
    learn = call("learn", source="x", name="${tag}", mode="sync")
    ran = harness.run(scenario(learn), mock.url, "--allow write,permanent,credits")
    assert ran.status == 1
    assert "weekly-brief" in next(harness.state.glob("*.rescued.txt")).read_text()


@pytest.mark.parametrize("fixture", ["lived-in", "empty"])
@pytest.mark.parametrize("comes", [True, False], ids=["comes", "goes"])
def test_another_jobs_entry_is_no_damage_and_is_left_alone(harness, mock, fixture, comes):
    mock.load(fixture)
    me, theirs = mock.account(), f"{Tags().draw()} first line\nsecond line"
    if not comes:
        mock_calls.remember(me, theirs, target="user")

    def other_job(given, forward):
        if is_note(given.get("content", "")):
            change = {"content": theirs} if comes else {"operation": "remove", "old_text": theirs}
            mock_calls.remember(me, target="user", **change)

    with relay(mock, other_job) as url:
        assert harness.run(TWO, url, WRITE).status == 0
    assert (theirs in me.entries("user")) == comes


def test_another_jobs_entry_during_the_first_look_is_no_damage(harness, mock):
    mock.load("empty")
    theirs = [Tags().draw()]

    def other_job(given, forward):
        if given.get("operation") == "remove" and theirs:
            mock_calls.remember(mock.account(), theirs.pop(), target="user")

    with relay(mock, other_job) as url:
        assert harness.run(TWO, url, WRITE).status == 0


@pytest.mark.parametrize(
    "recall", [call("memory", action="recall"), call("workflow", action="groups")]
)
def test_a_miss_that_another_job_may_have_caused_is_an_error(harness, mock, recall):
    steps = (
        recall | {"save": "before"},
        call("chat", action="list_sessions"),
        recall | {"expect": {"text": "${before.text}"}},
    )

    def other_job(given, forward):
        if given.get("action") == "list_sessions":
            me, tag, bots = mock.account(), Tags().draw(), ["bot-pricing", "bot-translator"]
            mock_calls.remember(me, tag)
            me.call("plungeai_workflow", action="group_set", group=tag, members=bots)

    with relay(mock, other_job) as url:
        ran = harness.run(scenario(*steps), url)
    assert (ran.status, ran.result["outcome"]) == (3, "error")


def test_an_old_runs_entry_excuses_no_failure(harness, mock):
    mock_calls.remember(mock.account(), Tags().draw())
    assert harness.run(scenario(remember(expect={"text": "never"})), mock.url, WRITE).status == 1


def test_two_jobs_on_one_account_both_pass_and_leave_it_as_it_was(harness, mock):
    before = state(mock)
    steps = remember("${tag} one\ntwo"), call("memory", {"contains": "${tag} one"}, action="recall")
    path = harness.write(scenario(*steps, matrix={"n": list(range(15))}))
    words = "run", path, "--url", mock.url, "--allow=write"
    jobs = [harness.start(*words, f"--out={name}") for name in "ab"]
    assert [harness.finish(job).status for job in jobs] == [0, 0]
    assert state(mock) == before


def test_shuffled_and_parallel_runs_give_the_same_verdicts(harness, mock):
    read = call("memory", action="remember", operation="read")
    alone = remember("${tag} memo!"), read | {"expect": {"count": {"memo!": 1}}}
    cases = {"matrix": {"n": [1, 2, 3]}}
    scenarios = (
        scenario(*alone, id="writes", **cases)
        + scenario(
            read | {"expect": {"absent": "memo!"}, "each": {"m": [1, 2, 3]}}, id="reads", **cases
        )
        + scenario(remember(expect={"text": "never"}), id="fails")
    )
    for options in ("--jobs 1", "--jobs 8 --seed 1", "--jobs 8 --seed 2"):
        outcomes = harness.run(scenarios, mock.url, f"--allow write {options}").outcomes
        assert list(outcomes.values()) == ["passed"] * 6 + ["failed"]

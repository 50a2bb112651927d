"""A lived-in account ends as it began, whatever the server or the network does."""

import os

import pytest

from plunge_conformance.engine import tags
from plunge_mock.rules.call import refuse
from plunge_mock.styles import STYLES
from plunge_mock.variants import around, swap
from support.fuzzing import fuzz
from support.harness import alter, call, relay, remember, scenario, state
from support.raw_server import CLOSE, FOREVER, reply
from support.wire_client import LONG

WRITE, EVERYTHING = "--allow write", "--allow write,permanent,credits"
UNDOABLE = ("stores", "skills", "bot_groups", "threads")
LEARN = call("learn", source="Boil water.", name="${tag}-tea")
AWKWARD = scenario(
    remember("${tag}"),
    remember("${tag} a"),
    remember("${tag} ab"),
    remember("Before ${tag} | x"),
    remember("Before ${tag} | y"),
    remember("${tag} first\nsecond 🍵", target="user"),
    remember("${tag} now", operation="replace", old_text="${tag} ab"),
    call("memory", {"text": "this fails"}, action="recall"),
)


def refusing(*_):
    return refuse("The database is down.")


def is_note(given):
    return str(given.get("content")).endswith("note")


@pytest.mark.parametrize("style", [None, *(style.name for style in STYLES)])
def test_awkward_entries_go_after_a_failure_in_every_style(harness, mock, style):
    alter(mock, style=style)
    before = state(mock)
    ran = harness.run(AWKWARD, mock.url, WRITE)
    assert [found["check"] for found in ran.result["findings"]] == ["8:text"]
    assert (state(mock), ran.report["leftovers"], harness.journals) == (before, [], [])


@pytest.mark.parametrize("style", [None, "reference-page", "utf-16"])
@pytest.mark.parametrize("room", [0, 3, 17, 60])
def test_a_nearly_full_store_is_neither_blamed_nor_changed(harness, mock, style, room):
    alter(mock, style=style)
    me = mock.account()
    for store in ("memory", "user"):
        me.set_budget(store, len(me.raw_store(store)) + room)
    before = state(mock)
    notes = remember("${pad(tag + text(n), 30)}") | {"each": {"n": "${range(9)}"}}
    ran = harness.run(scenario(notes), mock.url, WRITE)
    assert "too full" in ran.result["reason"]
    assert state(mock) == before


def test_an_account_with_empty_stores_raises_no_alarm(harness, mock):
    mock.load("empty")
    ran = harness.run(
        scenario(remember(), remember(target="user"), matrix={"n": [1, 2]}), mock.url, WRITE
    )
    assert ran.status == 0
    assert mock.account().entries() == mock.account().entries("user") == []


def test_a_store_that_was_edited_outside_is_not_blamed_on_the_server(harness, mock):
    mock.account().break_round_trip("user")
    before = state(mock)
    ran = harness.run(scenario(remember(), remember(target="user")), mock.url, WRITE)
    assert "needs repair" in ran.result["reason"]
    assert state(mock) == before


def test_groups_and_skills_go_too(harness, mock):
    before = state(mock, UNDOABLE)
    members = ["bot-pricing", "bot-translator"]
    group = call("workflow", action="group_set", group="${tag}", members=members)
    renamed = call("learn", source="x", name="${tag} My Skill")
    ran = harness.run(scenario(group, LEARN, renamed), mock.url, EVERYTHING)
    assert (ran.status, state(mock, UNDOABLE), harness.journals) == (0, before, [])
    assert "2 × execution" in ran.printed


def test_a_skill_that_the_server_renamed_goes_too(harness, mock):
    before = state(mock, UNDOABLE)

    def rename(given, forward):
        if "source" in given:
            mock.account().call("plungeai_learn", **given | {"name": given["name"] + "-2"})

    learn = call("learn", source="x", name="${tag}", mode="sync")
    with relay(mock, rename) as url:
        assert harness.run(scenario(learn), url, EVERYTHING).status == 0
    assert state(mock, UNDOABLE) == before


@pytest.mark.parametrize("style", [None, "renamed", "structured"])
def test_clean_up_waits_for_a_learn_that_is_still_running(harness, mock, style):
    alter(mock, swap("runs", seconds=0.4), style=style)
    before = state(mock, UNDOABLE)
    assert harness.run(scenario(LEARN), mock.url, EVERYTHING).status == 0
    assert state(mock, UNDOABLE) == before


def test_a_learn_on_one_account_is_not_waited_for_on_the_other(harness, mock, monkeypatch):
    monkeypatch.setenv("PLUNGE_API_KEY_2", "test-key-2")

    def refuses_sync(learn, call):
        return refuse("That name is taken.") if call.args.get("mode") == "sync" else learn(call)

    alter(mock, around("tools.plungeai_learn.actions.learn", refuses_sync))
    theirs = call("learn", {"error": True}, source="x", name="${tag}-tea", mode="sync")
    ran = harness.run(
        scenario(LEARN, theirs | {"as": "second"}), mock.url, f"{EVERYTHING} --max-wait 2"
    )
    assert (ran.status, harness.journals) == (0, [])


def test_a_learn_that_outlasts_the_run_is_listed_and_removed_later(harness, mock):
    before = state(mock, UNDOABLE)
    mock.freeze_clock()
    assert (
        "may still save it"
        in harness.run(scenario(LEARN), mock.url, f"{EVERYTHING} --max-wait 0.1").printed
    )
    assert harness("cleanup", "--url", mock.url, "--max-wait=0.1").status == 3
    assert state(mock, UNDOABLE) != before
    assert harness("cleanup", "--url", mock.url).status == 0
    assert (state(mock, UNDOABLE), harness.journals) == (before, [])


def test_a_learn_that_never_saves_is_given_up_in_the_end(harness, mock):
    mock.freeze_clock()
    harness.run(scenario(LEARN), mock.url, f"{EVERYTHING} --max-wait 0.1")
    os.utime(*harness.journals, (0, 0))
    assert (harness("cleanup", "--url", mock.url).status, harness.journals) == (0, [])


@pytest.mark.parametrize("step", [remember(), LEARN], ids=["remember", "learn"])
def test_a_write_whose_answer_is_lost_is_sent_once_and_undone(harness, mock, step):
    before, sent = state(mock, UNDOABLE), []

    def lose(given, forward):
        if is_note(given) or "source" in given:
            sent.append(forward())
            return CLOSE
        return None

    with relay(mock, lose) as url:
        ran = harness.run(scenario(step), url, f"{EVERYTHING} --retries 2")
    assert (ran.status, len(sent), state(mock, UNDOABLE), harness.journals) == (3, 1, before, [])


def test_a_write_that_lands_after_the_run_is_removed_by_cleanup(harness, mock, skip_time):
    before, held = state(mock), []

    def hold(given, forward):
        if is_note(given):
            held.append(given)
            skip_time(LONG)
            return [FOREVER]
        return None

    with relay(mock, hold) as url:
        ran = harness.run(scenario(remember()), url, f"{WRITE} --timeout {LONG} --max-wait 0.1")
        assert "may still take effect" in ran.printed
        mock.account().call("plungeai_memory", **held[0])
        assert state(mock) != before
        assert harness("cleanup", "--url", url).status == 0
    assert state(mock) == before


def test_an_entry_that_comes_back_after_its_scenario_is_removed_again(harness, mock):
    before, written = state(mock), []

    def restore(given, forward):
        if is_note(given):
            written.append(given)
        elif given.get("action") == "list_sessions":
            mock.account().call("plungeai_memory", **written[0])

    later = scenario(call("chat", action="list_sessions"), id="later")
    with relay(mock, restore) as url:
        ran = harness.run(scenario(remember()) + later, url, f"{WRITE} --jobs 1")
    assert (ran.status, state(mock), harness.journals) == (0, before, [])


def test_fuzzing_also_removes_an_entry_that_came_back(harness, mock):
    before, written, restored = state(mock), [], []

    def restore(given, forward):
        tag = tags.PATTERN.match(str(given.get("content")))
        if tag and given.keys() == {"action", "content"} and len(given["content"]) < 40:
            if written and tag[0] not in written[0]["content"] and not restored:
                restored.append(mock.account().call("plungeai_memory", **written[0]))
            written.append(given)

    with relay(mock, restore) as url:
        fuzz(harness, f"--url {url} {WRITE} --tool plungeai_memory --phase stateful --effort 0.1")
    assert restored
    assert (state(mock), harness.journals) == (before, [])


def test_a_write_that_always_crashes_the_server_fails(harness, mock):
    with relay(mock, lambda given, _: is_note(given) and reply(500)) as url:
        assert harness.run(scenario(remember()), url, WRITE).status == 1


def test_a_read_that_fails_is_not_taken_for_an_empty_store(harness, mock):
    before = state(mock)

    def fail_reads(given, forward):
        if is_note(given):
            alter(
                mock,
                swap("remember", read=refusing),
                around("tools.plungeai_memory.actions.recall", refusing),
            )

    with relay(mock, fail_reads) as url:
        ran = harness.run(scenario(remember()), url, WRITE)
        assert (ran.status, ran.result["outcome"]) == (3, "error")
        assert "cleanup` tries again" in ran.printed
        alter(mock)
        assert harness("cleanup", "--url", url).status == 0
    assert state(mock) == before


def test_what_the_server_will_not_remove_is_listed(harness, mock):
    alter(mock, swap("remember", removed=lambda entries, index: entries), style="reference-page")
    ran = harness.run(scenario(remember()), mock.url, WRITE)
    assert ran.result["tag"] in ran.report["leftovers"][0]
    assert harness.journals


def test_cleanup_touches_no_other_account_and_no_other_file(harness, mock, monkeypatch):
    mock.freeze_clock()
    harness.run(scenario(LEARN), mock.url, f"{EVERYTHING} --max-wait 0.1")
    (harness.state / "notes.jsonl").write_text("mine")
    monkeypatch.setenv("PLUNGE_API_KEY", "test-key-2")
    ran = harness("cleanup", "--url", mock.url)
    assert (ran.status, len(harness.journals)) == (0, 2)
    assert "1 journal of another address or key" in ran.printed


def test_nothing_is_written_if_it_cannot_be_journalled(harness, mock):
    before = state(mock)
    ran = harness.run(scenario(remember()), mock.url, f"{WRITE} --state-dir scenario.yaml/x")
    assert (ran.status, state(mock)) == (3, before)
    assert "--state-dir" in ran.printed

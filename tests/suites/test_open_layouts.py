"""The functions with which scenarios read answers whose layout the guide leaves open."""

import json

import pytest

from plunge_conformance.suites.plungeai import functions


def seen(text="", data=None, ok=True, json=None):
    return {"text": text, "data": data, "ok": ok, "json": json}


GOAL = "Write three sentences on tea and " + " ".join(f"word{n}" for n in range(40))
RESULT = f"Here is what I made of your request: {GOAL}"


@pytest.mark.parametrize(
    ("stored", "cut"),
    [
        (f"Goal: {GOAL}\n\n{RESULT}", False),
        (f"# Run: {GOAL[:60]}…\n\nGoal: {GOAL}\n\n{RESULT}", False),
        (f"Summary: {RESULT[:90]}\n\nGoal: {GOAL}\n\n{RESULT}", False),
        (f"Goal: {GOAL}\n\n{RESULT[:100]}", True),
        (f"Goal: {GOAL}\n\n{RESULT[:100]}… [truncated]", True),
        (f"Goal: {GOAL}\n\n{RESULT[:100]}\n\nFinished at noon", True),
    ],
)
def test_a_cut_result_is_told_from_a_shortened_heading(stored, cut):
    assert functions.cut_short(seen(f"{RESULT}\n\n{'A long footer. ' * 9}"), stored) == cut


@pytest.mark.parametrize(
    "answer",
    [
        seen("2 learned skill(s).\n`a` — one\n`b` — two"),
        seen("- `a` — one\n- `b` — two"),
        seen("1. `a` — one\n2) `b` —"),
        seen("`a` — one\n`b` — two", {"summary": "`a` — one\n`b` — two"}),
        seen("", {"lines": ["`a` — one", "`b` — two"]}),
    ],
)
def test_a_listing_is_read_wherever_it_stands(answer):
    assert functions.ids(answer) == ["a", "b"]


@pytest.mark.parametrize(
    ("answer", "state"),
    [
        (seen("Execution `done-1` is running."), "running"),
        (seen("Not yet completed"), "running"),
        (seen("Status: `completed`"), "completed"),
        (seen("Poll until done", {"state": "failed"}), "failed"),
        (seen("Execution not found."), ""),
    ],
)
def test_the_state_of_an_execution(answer, state):
    assert functions.state(answer) == state


def test_a_layout_may_indent_and_escape_but_not_drop_a_line():
    entry = "a|b one\nsecond  line"
    assert functions.missing("| a\\|b one\n    second line |", [entry]) == []
    assert functions.missing("a|b one", [entry]) == ["second  line"]


@pytest.mark.parametrize(
    "body",
    [
        {"entries": [{"id": "mem_1", "text": "tea time"}, {"id": "mem_2", "text": "tea"}]},
        {"memory": {"mem_1": "tea time", "mem_2": "tea"}},
        [["mem_1", "tea time"], ["mem_2", "tea"]],
    ],
)
def test_an_entrys_id_is_found_in_any_body(body):
    assert functions.entry_id(seen(json=body), "tea") == "mem_2"


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("Started mission `exec:cfb3.272` (async).", "exec:cfb3.272"),
        ("Started `run-3f2a`. Poll it.", "run-3f2a"),
        ("Started mission exec_1.", "exec_1"),
        ("Using `brief-2`.\n\n**Execution ID:** 7138", "7138"),
        ("Done.\n\n_(execution: `run:20.C5`)_", "run:20.C5"),
        ("The run is over.", ""),
    ],
)
def test_an_executions_id_is_found_in_a_missions_answer(text, found):
    assert functions.execution_id(seen(text)) == found


def test_an_entry_may_be_shown_as_escaped_json():
    entries = ["Größe 🙂", 'a\ttab in C:\\table, "quoted"']
    assert functions.missing(json.dumps(entries), entries) == []


def test_a_table_may_show_a_bar_as_an_entity():
    assert functions.missing("| a&#124;b &amp; c |", ["a|b &amp; c", "a|b & c"]) == ["a|b & c"]


def test_a_result_that_lacks_a_long_line_is_cut():
    result = f"Report.\n\n{'The sources were compared. ' * 20}"
    assert functions.cut_short(seen(result), "Goal\n\nReport.")
    assert not functions.cut_short(seen(result), f"Goal\n\n{result}")


POINTS = "\n".join(f"Point {n}: the evidence was gathered and weighed." for n in range(60))


@pytest.mark.parametrize(("kept", "cut"), [(len(POINTS), False), (2510, True), (478, True)])
def test_a_result_of_short_lines_is_cut_within_one_or_after_one(kept, cut):
    assert functions.cut_short(seen(POINTS), f"Goal\n\n{POINTS[:kept]}") == cut


@pytest.mark.parametrize(
    "copy",
    [
        lambda text: json.dumps({"result": text}),
        lambda text: json.dumps({"result": text}, indent=2),
        lambda text: " ".join(text.split()),
        str,
    ],
)
def test_a_second_copy_of_a_result_is_not_missed_from_the_journal(copy):
    result = f"{GOAL}\n{POINTS}"
    assert not functions.cut_short(seen(f"{result}\n{copy(result)}"), result)

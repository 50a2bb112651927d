"""`selftest` with small suites whose strengths and holes are known."""

import pytest

from plunge_conformance import selftest
from plunge_conformance.cli import main
from plunge_conformance.results import Level, Requirement

SUITE = """\
id: created
covers: [chat.new.answer]
steps:
  - call: plungeai_chat
    with: {action: new}
    expect:
      text: 'Created conversation `<id:token>`. Send messages with action "send" and this conversation_id.'
---
id: mislabelled
covers: [chat.error.id-required]
steps:
  - call: plungeai_chat
    with: {action: history, conversation_id: unknown}
    expect: {text: Conversation not found., error: true}
---
id: too-strict
covers: [journal.get.not-found]
steps:
  - call: plungeai_memory
    with: {action: get_run, run_id: unknown}
    expect: {text: Run not found., error: false}
"""  # noqa: E501


@pytest.fixture
def run(tmp_path, capsys):
    (path := tmp_path / "suite.yaml").write_text(SUITE, encoding="utf-8")

    def run(*arguments):
        status = main(["selftest", str(path), "--jobs=1", *arguments])
        out, err = capsys.readouterr()
        return status, out + err

    return run


def test_a_caught_fault_and_an_accepted_style_pass(run):
    status, out = run("--fault", "created-answer-*", "--style", "default", "--verbose")
    assert status == 0
    assert "created-answer-reworded (chat.new.answer): caught by created" in out
    assert "style default on empty: 3 of 3 scenarios" in out
    assert "style default on lived-in: 3 of 3 scenarios" in out
    assert "PASS: 1 of 1 faults" in out


def test_a_miss_is_told_from_a_catch_under_another_requirement(run):
    status, out = run("--fault", "history-errors-not-flagged,title-one-short", "--jobs=2")
    assert status == 1
    assert "(chat.error.history-unknown): caught only under another requirement" in out
    assert "mislabelled failed chat.error.id-required" in out
    assert "title-one-short (chat.title.first-50): missed\n        Titles keep 49" in out
    assert "FAIL: 0 of 2 faults" in out


def test_a_false_alarm_fails(run):
    status, out = run("--style", "utf-16")
    assert status == 1
    assert "too-strict failed journal.get.not-found" in out
    assert "0 of 2 style runs" in out


def test_a_fault_does_not_linger_into_the_next_trial(run):
    _, out = run("--fault", "chat.new.answer")
    assert "created-answer-reworded" not in out
    assert "new-reuses-namesake (chat.new.answer): missed" in out


@pytest.mark.parametrize(
    ("option", "message"),
    [
        ("--fault=title-one-shrt", "title-one-short"),
        ("--style=default,utf16", "utf-16"),
        ("--fault=", "no fault matches"),
    ],
)
def test_a_filter_that_matches_nothing_is_bad_usage(run, option, message):
    status, out = run(option)
    assert (status, message in out) == (2, True)


def test_gaps_are_unknown_requirements_and_binding_ones_with_no_fault():
    catalogue = {level.value: Requirement(level.value, level, "", "", "") for level in Level}
    planted = [selftest.Fault("a", "required", ""), selftest.Fault("b", "typo", "")]
    assert selftest.gaps(catalogue, planted) == [
        "the fault `b` names an unknown requirement, `typo`",
        "no fault breaks the requirement `disputed`",
    ]

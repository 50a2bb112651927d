"""Conforming servers raise no alarm, and a person's account comes out as it went in."""

import json

import pytest

from plunge_mock.styles import STYLES
from support.fuzzing import fuzz, on_new_accounts
from support.harness import state

PRIVATE = ("fiscal year", "warehouse", "tea importer", "customs codes", "京都")


def leaked(ran):
    files = (path.read_text() for path in ran.out.rglob("*.*"))
    everything = "\n".join([ran.printed, *files])
    return [text for text in PRIVATE if text in everything or json.dumps(text)[1:-1] in everything]


def test_by_default_nothing_changes_and_nothing_is_spent(harness, mock):
    before = state(mock)
    ran = fuzz(harness, f"--url {mock.url} --tool plungeai_chat")
    assert (ran.status, ran.report["model_runs"], leaked(ran)) == (0, 0, [])
    assert state(mock) == before
    assert ran.outcomes["fuzz/plungeai_chat/refuses-invalid"] == "passed"
    assert ran.outcomes["fuzz/stateful/conversations"] == "skipped"
    assert "--allow permanent" in ran.printed


def test_with_writes_allowed_the_account_ends_as_it_began(harness, mock):
    mock.behave(style="reworded")
    before = state(mock)
    phases = "--phase generated --phase stateful --phase rest"
    ran = fuzz(harness, f"--url {mock.url} --allow write --tool plungeai_memory {phases}")
    assert (ran.status, ran.report["leftovers"], leaked(ran)) == (0, [], [])
    assert state(mock) == before
    assert ran.outcomes["fuzz/stateful/memory"] == ran.outcomes["fuzz/rest/memory"] == "passed"


def test_a_finding_on_a_persons_account_holds_none_of_their_text(harness, mock):
    mock.behave(fault="unknown-action-means-recall")
    ran = fuzz(harness, f"--url {mock.url} --tool plungeai_memory --fail-fast")
    assert (ran.status, leaked(ran)) == (1, [])


def test_text_that_cannot_be_encoded_goes_only_into_reads_of_a_persons_account(harness, mock):
    ran = fuzz(harness, f"--url {mock.url} --allow write --tool plungeai_learn --phase boundaries")
    with (ran.out / "exchanges.jsonl").open() as lines:
        calls = [json.loads(line)["rpc"] for line in lines if "\\ud83d " in line]
    assert {call["params"]["arguments"]["action"] for call in calls} == {"list"}


@pytest.mark.parametrize("style", [style.name for style in STYLES])
def test_the_models_allow_every_conforming_style(harness, mock, style):
    mock.behave(style=style)
    options = f"--phase stateful --effort 0.05 --seed {len(style)}"
    ran = fuzz(harness, f"{on_new_accounts(mock)} {options}")
    assert (ran.status, set(ran.outcomes.values())) == (0, {"passed"}), ran.printed

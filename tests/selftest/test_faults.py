"""The planted faults are well-formed. That each is caught is for `selftest` to show."""

import re

import httpx
import pytest

from plunge_conformance import selftest, suites
from plunge_conformance.language import catalogue
from plunge_mock import Mock
from plunge_mock.faults import FAULTS
from plunge_mock.protocol.jsonrpc import RpcError
from plunge_mock.styles import STYLES
from plunge_mock.variants import build

CATALOGUES = {name: catalogue.read(path / catalogue.NAME) for name, path in suites.BUNDLED.items()}
MEMORY, CHAT, LEARN = "plungeai_memory", "plungeai_chat", "plungeai_learn"
EVERYDAY_CALLS = [
    (CHAT, {"action": "send", "message": "Remember this skill 🍵"}),
    (CHAT, {"action": "send", "message": "Hello", "conversation_id": "unknown"}),
    (CHAT, {"action": "send"}),
    (CHAT, {"action": "new"}),
    (CHAT, {"action": "list_sessions"}),
    (CHAT, {"action": "history", "conversation_id": "unknown"}),
    *(
        (MEMORY, {"action": "remember", "operation": operation, "target": target, **arguments})
        for operation in ("add", "replace", "remove", "read")
        for target in ("memory", "user")
        for arguments in ({}, {"content": "a (b"}, {"old_text": "(b"}, {"old_text": "e"})
    ),
    (
        MEMORY,
        {"action": "remember", "operation": "replace", "old_text": "PDF", "content": "x" * 3000},
    ),
    (MEMORY, {"action": "recall"}),
    (MEMORY, {"action": "search_runs", "query": "C++ freight ("}),
    (MEMORY, {"action": "get_run", "run_id": "unknown"}),
    (MEMORY, {"action": "forget", "content": "fiscal"}),
    (MEMORY, {"action": "forget", "entry_id": "mem_unknown"}),
    (LEARN, {"source": "Steep for 3 minutes.", "name": "wheel-truing", "mode": "sync"}),
    (LEARN, {"action": "list"}),
    (LEARN, {"action": "forget", "name": "weekly-brief"}),
    (LEARN, {"action": "forget"}),
    ("plungeai_run_mission", {"goal": "Count the tins", "mode": "sync"}),
    ("plungeai_executions", {}),
    ("plungeai_workflow", {"action": "group_set", "group": "Sales", "members": ["bot-pricing"]}),
    ("plungeai_workflow", {"action": "group_delete", "group": "Sales"}),
]


def test_names_are_unique_and_easy_to_type():
    names = [fault.name for fault in FAULTS]
    assert len(set(names)) == len(names)
    assert [name for name in names if not re.fullmatch(r"[a-z0-9]+(-[a-z0-9]+)*", name)] == []


def test_the_faults_and_the_catalogues_agree():
    assert selftest.gaps(catalogue.merge(CATALOGUES.values()), selftest.faults()) == []


def test_every_fault_changes_the_mock():
    sound = build()
    assert build() == sound
    assert [fault.name for fault in FAULTS if build(fault=fault.name) == sound] == []


@pytest.mark.parametrize(
    "style", [style.name for style in STYLES if style.name != "reference-page"]
)
def test_every_fault_can_be_planted_in_a_style_that_has_all_features(style):
    sound = build(style)
    assert all(build(style, fault.name) != sound for fault in FAULTS)


def test_no_fault_crashes_on_everyday_calls():
    """A crash would be caught by any scenario, and so prove nothing about the one meant for it."""
    ours = {requirement.id for requirement in CATALOGUES["plungeai"]}
    crashed = []
    with Mock("lived-in") as mock:
        for fault in (fault for fault in FAULTS if fault.requirement in ours):
            mock.behave(fault=fault.name)
            mock.reset()
            try:
                for tool, arguments in EVERYDAY_CALLS:
                    mock.account().call(tool, **arguments)
            except Exception as error:
                crashed.append(f"{fault.name}: {error!r}")
    assert crashed == []


def test_the_planted_crash_needs_both_of_its_conditions():
    with Mock(fault="search-crashes-at-limit-100") as mock:
        call = mock.account().call
        assert not call(MEMORY, action="search_runs", query="tea", limit=99).error
        assert not call(MEMORY, action="recall", limit=100).error
        with pytest.raises(RpcError) as crash:
            call(MEMORY, action="search_runs", query="tea", limit=100)
    assert crash.value.status == 500


def test_a_running_mock_takes_a_fault_and_drops_it_again():
    with Mock() as mock, httpx.Client(trust_env=False) as client:

        def switch(**body):
            return client.post(mock.url.replace("/v1", "/control/behaviour"), json=body)

        def answer():
            return mock.account().call(CHAT, action="new").text

        assert switch(fault="created-answer-reworded").status_code == 200
        assert answer().endswith("`.")
        refused = switch(fault="title-one-shrt")
        assert (refused.status_code, "title-one-short" in refused.text) == (400, True)
        assert answer().endswith("`.")
        switch()
        assert answer().endswith("this conversation_id.")
        assert "conversations (3)" in mock.account().call(CHAT, action="list_sessions").text

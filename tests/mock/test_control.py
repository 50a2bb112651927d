"""The control API, and through it the Python API that it is a thin layer on."""

import re

import pytest

from plunge_mock import Mock, MockError
from support.mock_calls import client, ids_in, remember


@pytest.fixture
def control(mock):
    with client(base_url=mock.url.removesuffix("v1") + "control") as control:
        yield control


def test_a_new_account_is_empty_and_has_default_budgets(mock, control):
    created = control.post("/accounts", json={})
    assert created.status_code == 201
    assert "0/2,200" in remember(mock.account(created.json()["key"]), operation="read").text
    assert control.post("/accounts", json={"key": "test-key"}).status_code == 400


@pytest.mark.parametrize("condition", ["store-modified", "entry-oversized"])
def test_a_store_is_damaged_backed_up_and_repaired(me, control, condition):
    remember(me, "kept")
    stored = control.post("/conditions", json={"condition": condition, "target": "memory"}).json()
    assert stored["text"].startswith("kept")
    path = re.search(r"backed up to (\S+)\. ", remember(me, "new").text)[1]
    assert control.post("/backups/read", json={"path": path}).json() == stored
    assert control.post("/backups/read", json={"path": "../etc"}).status_code == 404
    control.delete("/conditions")
    assert control.post("/store", json={}).json() == {"text": "kept"}


def test_outages_last_until_they_are_deleted(me, control):
    me.call("plungeai_learn", source="s", name="mine", mode="sync")
    control.post("/conditions", json={"condition": "assistant-unreachable", "status": 502})
    control.post("/conditions", json={"condition": "registry-refuses", "status": 503})

    def attempt():
        return [
            me.call("plungeai_chat", action="send", message="m").error,
            me.call("plungeai_learn", action="forget", name="mine").error,
        ]

    assert attempt() == attempt() == [True, True]
    control.delete("/conditions")
    assert attempt() == [False, False]


def test_budgets_raw_edits_replies_failures_and_calls(mock, me, control):
    control.post("/conditions", json={"condition": "budget", "target": "user", "limit": 5})
    control.post("/store", json={"target": "user", "text": "abc"})
    assert remember(me, "d", target="user").text.startswith("Memory at 3/5 chars.")
    control.post("/replies", json={"text": "Scripted."})
    assert me.call("plungeai_chat", action="send", message="m").text.startswith("Scripted.")
    control.post("/failures", json={"kind": "rate-limit", "tool": "/v1/memory"})
    assert control.get(f"{mock.url}/memory").status_code == 429
    seen = control.get("/calls").json()
    assert seen["credits"] == 1
    assert [(call["tool"], call["credits"]) for call in seen["calls"]] == [
        ("plungeai_memory", 0),
        ("plungeai_chat", 1),
        ("/v1/memory", 0),
    ]


def test_the_clock_and_snapshots(me, control):
    control.post("/clock", json={"frozen": True})
    me.call("plungeai_learn", source="s", name="mine")
    snapshot = control.post("/snapshots").json()
    control.post("/clock", json={"advance": 1})
    remember(me, "later")
    assert ids_in(me.call("plungeai_learn", action="list")) == ["mine"]
    control.post("/snapshots/restore", json=snapshot)
    assert (me.entries(), me.calls, me.credits) == ([], [], 1)
    control.post("/reset")
    assert me.credits == 0


def test_a_refused_fixture_changes_nothing(mock, me, control):
    control.post("/fixture", json={"name": "lived-in"})
    entries = me.entries()
    twice = {"accounts": [{"key": "a"}, {"key": "a"}]}
    assert control.post("/fixture", json=twice).status_code == 400
    assert me.entries() == entries != []
    control.post("/fixture", json={"accounts": [{"key": "a", "memory": ["note"]}]})
    assert mock.account().entries() == ["note"]
    with pytest.raises(MockError, match="account is gone"):
        me.entries()


@pytest.mark.parametrize(
    ("path", "body", "status"),
    [
        ("/conditions", {"condition": "rain"}, 400),
        ("/conditions", {"condition": "budget"}, 400),
        ("/conditions", {"condition": "budget", "limit": 0}, 400),
        ("/conditions", {"condition": "registry-refuses", "status": 200}, 400),
        ("/clock", {"advance": -1}, 400),
        ("/fixture", {"name": "fixtures/empty.yaml"}, 400),
        ("/snapshots/restore", {"id": "none"}, 400),
        ("/accounts", {"kye": "a"}, 400),
        ("/nothing", {}, 404),
    ],
)
def test_bad_requests_are_explained(control, path, body, status):
    response = control.post(path, json=body)
    assert response.status_code == status
    assert response.json()["error"]


def test_an_account_route_needs_a_key(control):
    assert control.get("/calls", headers={"authorization": "Bearer wrong"}).status_code == 401


def test_a_seed_makes_ids_and_times_repeatable():
    def transcript(seed):
        with Mock("lived-in", seed=seed) as mock:
            me = mock.account()
            me.call("plungeai_learn", source="s", mode="sync")
            return me.call("plungeai_executions").text, mock.create_account().key

    assert transcript(1) == transcript(1) != transcript(2)
    assert "2026-01-01T" in transcript(1)[0]
    assert transcript(None) != transcript(None)

import pytest

from plunge_mock import Mock
from support.mock_calls import ids_in


@pytest.fixture
def mock():
    with Mock("lived-in") as mock:
        yield mock


def workflow(account, action, **arguments):
    return account.call("plungeai_workflow", action=action, **arguments)


@pytest.mark.parametrize(("size", "saved"), [(1, False), (2, True), (6, True), (7, False)])
def test_a_group_has_two_to_six_bots(me, size, saved):
    members = ids_in(workflow(me, "list"))[:size]
    assert workflow(me, "group_set", group="New", members=members * 2).error is not saved
    assert ("**New**" in workflow(me, "groups").text) is saved


def test_a_thread_outlives_a_change_of_members_but_not_its_group(me):
    members = ["bot-pricing", "bot-translator"]
    workflow(me, "group_set", group="Sales", members=members)
    assert "three have replied" in workflow(me, "group_thread", group="Sales").text
    workflow(me, "group_delete", group="Sales")
    assert workflow(me, "group_thread", group="Sales").error
    workflow(me, "group_set", group="Sales", members=members)
    assert workflow(me, "group_thread", group="Sales").text == "The thread has no messages yet."


def test_only_a_paired_chat_can_be_bound(me):
    bot, chat = {"workflow_id": "bot-pricing"}, {"channel": "teams", "chat_id": "purchasing"}
    assert workflow(me, "bind", **bot, channel="teams", chat_id="unpaired").error
    workflow(me, "bind", **bot, **chat)
    assert ids_in(workflow(me, "bindings", **bot)) == ["purchasing"]
    workflow(me, "unbind", **bot, **chat)
    assert ids_in(workflow(me, "bindings", **bot)) == []


def test_bots_and_groups_are_private(me, other):
    assert "near the harbour" in workflow(me, "inbox", workflow_id="bot-outreach").text
    assert workflow(other, "inbox", workflow_id="bot-outreach").error
    assert workflow(other, "group_delete", group="Sales").error
    assert workflow(other, "group_set", group="G", members=["bot-bookings", "bot-pricing"]).error

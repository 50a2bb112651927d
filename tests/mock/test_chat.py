import pytest

from support.mock_calls import ids_in


def chat(account, action, **arguments):
    return account.call("plungeai_chat", action=action, **arguments)


def test_a_conversation_keeps_its_turns_and_first_title(me):
    me.script("Hello there.", when="hi")
    created = chat(me, "new", message="🍵" * 50 + "cut")
    (conversation,) = ids_in(created)
    assert created.text == (
        f'Created conversation `{conversation}`. Send messages with action "send" '
        "and this conversation_id."
    )
    sent = chat(me, "send", message="hi {0}", conversation_id=conversation)
    assert sent.text == f"Hello there.\n\n_(conversation: `{conversation}`)_"
    assert (sent.progress[0], sent.progress[-1]) == ("Thinking…", "Streaming… 12 chars")
    assert chat(me, "history", conversation_id=conversation).text == (
        f"# {'🍵' * 50}\n\n**User:** hi {{0}}\n\n**Assistant:** Hello there."
    )


def test_the_list_holds_the_twenty_most_recently_updated(me):
    assert chat(me, "list_sessions").text == "No conversations yet."
    made = [ids_in(chat(me, "new"))[0] for _ in range(21)]
    chat(me, "send", message="again", conversation_id=made[0])
    listing = chat(me, "list_sessions")
    assert ids_in(listing) == [made[0], *made[:1:-1]]
    assert listing.text.startswith("# Your conversations (20)\n\n| Title | ID | Messages |")
    assert f"| New conversation | `{made[0]}` | 2 |" in listing.text


def test_a_title_stays_in_its_cell(me):
    chat(me, "new", message="a|b\nc")
    assert chat(me, "list_sessions").text.splitlines()[-1].startswith("| a\\|b c | `")


@pytest.mark.parametrize(
    ("arguments", "text"),
    [
        ({"action": "send"}, "message is required for send."),
        ({"action": "history"}, "conversation_id is required for history."),
        ({"action": "history", "conversation_id": "x"}, "Conversation not found."),
        (
            {"action": "send", "message": "m", "conversation_id": "x"},
            "Chat error: Conversation not found or not yours",
        ),
    ],
)
def test_refusals_change_and_cost_nothing(me, arguments, text):
    answer = me.call("plungeai_chat", **arguments)
    assert (answer.text, answer.error) == (text, True)
    assert (chat(me, "list_sessions").text, me.credits) == ("No conversations yet.", 0)


def test_another_account_cannot_see_or_continue_a_conversation(me, other):
    (mine,) = ids_in(chat(me, "new"))
    assert chat(other, "list_sessions").text == "No conversations yet."
    assert chat(other, "history", conversation_id=mine).text == "Conversation not found."
    assert chat(other, "send", message="m", conversation_id=mine).error


def test_the_assistant_is_unreachable_for_a_set_number_of_sends(me, other):
    me.make_assistant_unreachable(504, times=2)
    assert not chat(other, "send", message="m").error
    answers = [chat(me, "send", message="m") for _ in range(3)]
    assert [answer.error for answer in answers] == [True, True, False]
    assert answers[0].text.startswith("Chat error: Harness agent error (HTTP 504): ")
    assert len(ids_in(chat(me, "list_sessions"))) == me.credits == 1


def test_scripted_replies_are_used_up_in_order(me):
    me.script("first", times=1)
    me.script("about tea", when="tea")
    said = [chat(me, "send", message=m).text.split("\n")[0] for m in ("tea", "tea", "coffee")]
    assert said[:2] == ["first", "about tea"]
    assert said[2].startswith("This is the mock assistant")

"""Faults of a conversation's title and history."""

import html
from collections.abc import Callable

from ..rules.call import Call
from ..variants import around, swap
from .slips import fault, only, retitled_on_turn, returning, reword, then, where


def title_if_untitled(call: Call, conversation: str, message: str, reply: str) -> None:
    sql = "UPDATE conversations SET title = ? WHERE id = ? AND title = ?"
    chat = call.parts.chat
    call.store.run(sql, chat.title_for_send(call, message), conversation, chat.untitled)


def cut_bytes(call: Call, message: str) -> str:
    return message.encode()[:50].decode(errors="ignore")


def with_ellipsis(title: Callable[[Call, str], str], call: Call, message: str) -> str:
    return title(call, message) + "…" * (len(message) > 50)


def stored_as(change: Callable[[str, str], tuple[str, str]]) -> Callable[..., None]:
    return lambda record, call, chat, message, reply: record(call, chat, *change(message, reply))


FAULTS = (
    fault(
        "title-one-short",
        "chat.title.first-50",
        "Titles keep 49 characters.",
        swap("chat", title_length=49),
    ),
    fault(
        "new-title-one-long",
        "chat.title.first-50",
        "new keeps 51 characters of the title.",
        only(where(action="new"), swap("chat", title_length=51)),
    ),
    fault(
        "new-title-in-bytes",
        "chat.title.first-50",
        "new cuts the title at 50 bytes.",
        swap("chat", title_for_new=cut_bytes),
    ),
    fault(
        "send-title-one-long",
        "chat.title.from-send",
        "send keeps 51 characters of the title.",
        only(where(action="send"), swap("chat", title_length=51)),
    ),
    fault(
        "send-title-ellipsis",
        "chat.title.from-send",
        "send puts an ellipsis after a title that it cut.",
        around("chat.title_for_send", with_ellipsis),
    ),
    fault(
        "send-title-in-bytes",
        "chat.title.from-send",
        "send cuts the title at 50 bytes.",
        swap("chat", title_for_send=cut_bytes),
    ),
    fault(
        "send-title-from-user-request",
        "chat.title.from-send",
        "send takes the title from user_request, if there is one.",
        around(
            "chat.title_for_send",
            lambda title, call, text: title(call, call.text("user_request") or text),
        ),
    ),
    fault(
        "default-title-capitalised",
        "chat.title.default",
        "The default title is New Conversation.",
        swap("chat", untitled="New Conversation"),
    ),
    fault(
        "first-send-names-untitled",
        "chat.title.stays",
        "The first send renames a conversation that has the default title.",
        then("chat.record_turn", title_if_untitled),
    ),
    fault(
        "first-send-renames",
        "chat.title.stays",
        "The first send renames a conversation made by new.",
        retitled_on_turn(1),
    ),
    fault(
        "history-heading-level-two",
        "chat.history.title",
        "history's title is a second-level heading.",
        swap("chat", history_heading="## {title}"),
    ),
    fault(
        "history-title-escaped",
        "chat.history.title",
        "history escapes its title as a table cell.",
        only(
            where(action="history"),
            returning(
                "chat.find_for_history",
                lambda row: (
                    row
                    and {**row, "title": row["title"].replace("|", "&#124;").replace("<", "&lt;")}
                ),
            ),
        ),
    ),
    fault(
        "history-newest-turn-first",
        "chat.history.turns",
        "history shows the latest turn first.",
        returning(
            "chat.messages",
            lambda rows: sorted(
                rows, key=lambda row: -((row["position"] - rows[0]["position"]) // 2)
            ),
        ),
    ),
    fault(
        "history-label-colon-outside",
        "chat.history.turns",
        "Replies are labelled **Assistant**: in history.",
        reword("chat.assistant_turn", ":**", "**:"),
    ),
    fault(
        "history-cuts-long-message",
        "chat.history.turns",
        "history shows 1,000 characters of a message.",
        reword("chat.user_turn", "{text}", "{text:.1000}"),
    ),
    fault(
        "history-escapes-html",
        "chat.history.turns",
        "A message is stored with HTML entities.",
        around(
            "chat.record_turn",
            stored_as(lambda said, reply: (html.escape(said, quote=False), reply)),
        ),
    ),
    fault(
        "history-keeps-first-line",
        "chat.history.turns",
        "Only a message's first line is stored.",
        around("chat.record_turn", stored_as(lambda said, reply: (said.split("\n")[0], reply))),
    ),
    fault(
        "history-cuts-reply",
        "chat.history.turns",
        "A reply is stored without its last chunk.",
        around(
            "chat.record_turn", stored_as(lambda said, reply: (said, reply[: len(reply) * 2 // 3]))
        ),
    ),
    fault(
        "history-last-20-messages",
        "chat.history.long",
        "history shows the last 20 messages.",
        returning("chat.messages", lambda rows: rows[-20:]),
    ),
    fault(
        "history-last-15-turns",
        "chat.history.long",
        "The assistant's limit of 15 turns is applied to history.",
        returning("chat.messages", lambda rows: rows[-30:]),
    ),
    fault(
        "history-first-50-messages",
        "chat.history.long",
        "history shows one page of 50 messages.",
        returning("chat.messages", lambda rows: rows[:50]),
    ),
)

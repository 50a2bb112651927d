"""Faults of plungeai_chat's answers, titles, history, progress and refusals."""

import html
from collections.abc import Callable
from dataclasses import replace

from ..rules.call import Action, Answer, Call
from ..store import Row
from ..variants import around, swap
from .slips import (
    CHAT,
    fault,
    finds_anyones,
    flagged,
    on_refusal,
    only,
    others,
    overwrite,
    returning,
    reword,
    then,
    where,
)

SEND, HISTORY = f"{CHAT}.send", f"{CHAT}.history"


def reuse_namesake(create: Callable[[Call, str], str], call: Call, title: str) -> str:
    sql = "SELECT id FROM conversations WHERE account = ? AND title = ?"
    return str(call.store.value(sql, call.account, title) or create(call, title))


def record_in_latest(record: Callable[..., None], call: Call, chat: str, *turn: str) -> None:
    record(call, call.parts.chat.recent(call, 1)[0]["id"], *turn)


def store_opening(create: Callable[[Call, str], str], call: Call, title: str) -> str:
    conversation = create(call, title)
    if opening := call.text("message"):
        call.store.run("INSERT INTO messages VALUES (NULL, ?, 'user', ?)", conversation, opening)
    return conversation


def title_if_untitled(call: Call, conversation: str, message: str, reply: str) -> None:
    sql = "UPDATE conversations SET title = ? WHERE id = ? AND title = ?"
    chat = call.parts.chat
    call.store.run(sql, chat.title_for_send(call, message), conversation, chat.untitled)


def title_on_first_turn(call: Call, conversation: str, message: str, reply: str) -> None:
    if len(call.parts.chat.messages(call, conversation)) == 2:
        title = call.parts.chat.title_for_send(call, message)
        call.store.run("UPDATE conversations SET title = ? WHERE id = ?", title, conversation)


def cut_bytes(call: Call, message: str) -> str:
    return message.encode()[:50].decode(errors="ignore")


def with_ellipsis(title: Callable[[Call, str], str], call: Call, message: str) -> str:
    return title(call, message) + "…" * (len(message) > 50)


def stored_as(change: Callable[[str, str], tuple[str, str]]) -> Callable[..., None]:
    return lambda record, call, chat, message, reply: record(call, chat, *change(message, reply))


def chunk_sizes(call: Call, text: str) -> tuple[str, ...]:
    parts, third = call.parts.assistant, len(text) // 3
    return (parts.thinking, *(parts.streaming.format(n=n) for n in (third + 2, third, third - 2)))


def start_instead(send: Action, call: Call) -> Answer:
    sql = "SELECT 1 FROM conversations WHERE id = ?"
    if call.store.row(sql, call.text("conversation_id")):
        return send(call)
    return send(replace(call, args={"message": call.text("message")}))


def tell_foreign_apart(action: Action, call: Call) -> Answer:
    answer, wanted = action(call), call.text("conversation_id")
    if answer.error and any(call.parts.chat.find_for_history(c, wanted) for c in others(call)):
        return replace(answer, text=answer.text.replace("not found", "forbidden"))
    return answer


def by_prefix(find: Callable[[Call, str], Row | None], call: Call, wanted: str) -> Row | None:
    sql = "SELECT * FROM conversations WHERE account = ? AND id LIKE ? || '%'"
    return find(call, wanted) or call.store.row(sql, call.account, wanted)


def leave_conversation(call: Call) -> None:
    if not call.text("conversation_id"):
        call.parts.chat.create(call, call.text("message")[:50] or call.parts.chat.untitled)


def leave_user_turn(call: Call) -> None:
    sql = "INSERT INTO messages SELECT NULL, id, 'user', ? FROM conversations WHERE id = ?"
    call.store.run(sql, call.text("message"), call.text("conversation_id"))


def note_if_asked(call: Call, conversation: str, message: str, reply: str) -> None:
    if "remember" in message.lower():
        overwrite(call, "memory", lambda entries: [*entries, " ".join(message.split())[:200]])


def skill_if_asked(call: Call, conversation: str, message: str, reply: str) -> None:
    if "skill" in message.lower():
        call.parts.skills.save(call, call.parts.skills.pick_name(call, message), "From chat.", "")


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
        then("chat.record_turn", title_on_first_turn),
    ),
    fault(
        "created-answer-reworded",
        "chat.new.answer",
        "The answer to `new` stops after the id.",
        swap("chat", created="Created conversation `{id}`."),
    ),
    fault(
        "new-reuses-namesake",
        "chat.new.answer",
        "new gives the id of an earlier conversation of the same title.",
        only(where(action="new"), around("chat.create", reuse_namesake)),
    ),
    fault(
        "new-stores-message",
        "chat.new.empty",
        "new stores its message as a turn.",
        only(where(action="new"), around("chat.create", store_opening)),
    ),
    fault(
        "footer-without-backticks",
        "chat.send.answer",
        "The id in send's footer has no backticks.",
        reword("chat.sent", "`", ""),
    ),
    fault(
        "footer-only-when-starting",
        "chat.send.answer",
        "A send to an existing conversation has no footer.",
        only(lambda call: call.text("conversation_id"), swap("chat", sent="{reply}")),
    ),
    fault(
        "send-answers-first-chunk",
        "chat.send.answer",
        "send answers with the first 40 characters of the reply.",
        reword("chat.sent", "{reply}", "{reply:.40}"),
    ),
    fault(
        "send-reuses-namesake",
        "chat.send.starts-conversation",
        "A send with no id joins an earlier conversation of the same title.",
        only(where(action="send"), around("chat.create", reuse_namesake)),
    ),
    fault(
        "turn-lands-in-latest",
        "chat.send.continues",
        "A turn is stored in the conversation that was updated last.",
        around("chat.record_turn", record_in_latest),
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
    fault(
        "thinking-three-dots",
        "chat.progress.thinking",
        "Thinking ends in three full stops.",
        swap("assistant", thinking="Thinking..."),
    ),
    fault(
        "thinking-only-when-starting",
        "chat.progress.thinking",
        "A send to an existing conversation does not report Thinking.",
        only(
            lambda call: call.text("conversation_id"),
            returning("assistant.progress", lambda notes: notes[1:]),
        ),
    ),
    fault(
        "streaming-never-reported",
        "chat.progress.streaming",
        "send reports Thinking and no more.",
        returning("assistant.progress", lambda notes: notes[:1]),
    ),
    fault(
        "streaming-counts-each-chunk",
        "chat.progress.streaming",
        "n is the size of each chunk, not of the reply so far.",
        swap("assistant", progress=chunk_sizes),
    ),
    fault(
        "streaming-says-characters",
        "chat.progress.streaming",
        "Streaming counts characters, not chars.",
        reword("assistant.streaming", "chars", "characters"),
    ),
    fault(
        "message-required-not-flagged",
        "chat.error.message-required",
        "The refusal of a send with no message lacks isError.",
        flagged(SEND, "message is required", False),
    ),
    fault(
        "message-optional-with-id",
        "chat.error.message-required",
        "A send with an id and no message is carried out.",
        only(
            lambda call: call.text("conversation_id"),
            swap("chat", is_missing=lambda message: False),
        ),
    ),
    fault(
        "history-errors-not-flagged",
        "chat.error.history-unknown",
        "The refusals of `history` lack isError.",
        flagged(HISTORY, "", False),
    ),
    fault(
        "history-without-id-not-found",
        "chat.error.id-required",
        "history with no id says that the conversation was not found.",
        swap("chat", id_required="Conversation not found."),
    ),
    fault(
        "history-id-as-like-pattern",
        "chat.error.history-unknown",
        "history finds a conversation by the start of its id, or by SQL wildcards.",
        around("chat.find_for_history", by_prefix),
    ),
    fault(
        "history-of-anyone",
        "chat.error.history-foreign",
        "history shows another account's conversation.",
        finds_anyones("chat.find_for_history"),
    ),
    fault(
        "history-tells-foreign-apart",
        "chat.error.history-foreign",
        "history refuses another account's conversation in other words.",
        around(HISTORY, tell_foreign_apart),
    ),
    fault(
        "send-to-unknown-starts-one",
        "chat.error.send-unknown",
        "A send to an unknown id starts a conversation.",
        around(SEND, start_instead),
    ),
    fault(
        "not-yours-full-stop",
        "chat.error.send-unknown",
        "send's refusal of an id ends in a full stop.",
        reword("chat.not_yours", "yours", "yours."),
    ),
    fault(
        "send-to-anyone",
        "chat.error.send-foreign",
        "send continues another account's conversation.",
        finds_anyones("chat.find_for_send"),
    ),
    fault(
        "unreachable-not-flagged",
        "chat.error.unreachable",
        "An unreachable assistant is reported without isError.",
        flagged(SEND, "Harness agent error", False),
    ),
    fault(
        "unreachable-without-prefix",
        "chat.error.unreachable",
        'An unreachable assistant is reported without "Chat error: ".',
        reword("chat.unreachable", "Chat error: ", ""),
    ),
    fault(
        "empty-send-leaves-conversation",
        "chat.error.changes-nothing",
        "A send with no message still makes a conversation.",
        on_refusal(SEND, "message is required", leave_conversation),
    ),
    fault(
        "failed-send-leaves-user-turn",
        "chat.error.changes-nothing",
        "A send that cannot reach the assistant still stores the message.",
        on_refusal(SEND, "Chat error: Harness", leave_user_turn),
    ),
    fault(
        "foreign-send-leaves-user-turn",
        "chat.error.changes-nothing",
        "A send to another account's conversation is refused after it is stored.",
        on_refusal(SEND, "Chat error: Conversation", leave_user_turn),
    ),
    fault(
        "assistant-saves-note",
        "chat.saves-nothing",
        "Asked to remember something, the assistant saves it to memory.",
        then("chat.record_turn", note_if_asked),
    ),
    fault(
        "assistant-saves-skill",
        "chat.saves-nothing",
        "Asked about a skill, the assistant saves one.",
        then("chat.record_turn", skill_if_asked),
    ),
)

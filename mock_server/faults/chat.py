"""Faults of plungeai_chat's send and new, and of its refusals."""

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

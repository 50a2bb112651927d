"""plungeai_chat: conversations with the assistant (guide, 10.1)."""

from collections.abc import Callable
from dataclasses import dataclass

from ..store import Row
from .call import Answer, Call, refuse
from .outages import Outage, strikes


def send(call: Call) -> Answer:
    chat = call.parts.chat
    message, conversation = call.text("message"), call.text("conversation_id")
    if chat.is_missing(message):
        return refuse(chat.message_required)
    if conversation and not chat.find_for_send(call, conversation):
        return refuse(chat.not_yours)
    if status := strikes(call, Outage.ASSISTANT):
        return refuse(chat.unreachable.format(status=status))
    conversation = conversation or chat.create(call, chat.title_for_send(call, message))
    reply = call.parts.assistant.reply(call, message, message_count(call, conversation) // 2 + 1)
    chat.record_turn(call, conversation, message, reply)
    chat.touch(call, conversation)
    return Answer(
        chat.sent.format(reply=reply, id=conversation),
        data={"conversation_id": conversation},
        progress=call.parts.assistant.progress(call, reply),
        credits=1,
    )


def new(call: Call) -> Answer:
    chat = call.parts.chat
    message = call.text("message")
    name = chat.untitled if chat.is_missing(message) else chat.title_for_new(call, message)
    return Answer(chat.created.format(id=chat.create(call, name)))


def list_sessions(call: Call) -> Answer:
    chat, text = call.parts.chat, call.parts.text
    listed = chat.recent(call, chat.list_limit)
    if not listed:
        return Answer(chat.none_yet)
    rows = [
        (
            text.cell(row["title"]),
            chat.id_cell.format(id=row["id"]),
            str(chat.message_count(call, row["id"])),
        )
        for row in listed
    ]
    table = text.table(chat.columns, rows)
    return Answer(chat.listing.format(n=chat.heading_count(call, listed), table=table))


def history(call: Call) -> Answer:
    chat = call.parts.chat
    if not call.text("conversation_id"):
        return refuse(chat.id_required)
    conversation = chat.find_for_history(call, call.text("conversation_id"))
    if not conversation:
        return refuse(chat.not_found)
    turns = [
        (chat.user_turn if row["role"] == "user" else chat.assistant_turn).format(text=row["text"])
        for row in chat.messages(call, conversation["id"])
    ]
    heading = chat.history_heading.format(title=conversation["title"])
    return Answer(chat.turn_gap.join([heading, *turns]))


def is_missing(message: str) -> bool:
    return not message


def title(call: Call, message: str) -> str:
    return call.parts.text.cut(message, call.parts.chat.title_length)


def find(call: Call, conversation: str) -> Row | None:
    return call.store.row(
        "SELECT * FROM conversations WHERE id = ? AND account = ?", conversation, call.account
    )


def create(call: Call, title: str, conversation: str | None = None) -> str:
    conversation = conversation or call.new_id("conv")
    call.store.run(
        "INSERT INTO conversations VALUES (?, ?, ?, ?)",
        conversation,
        call.account,
        title,
        call.store.serial(),
    )
    return conversation


def record_turn(call: Call, conversation: str, message: str, reply: str) -> None:
    for role, text in (("user", message), ("assistant", reply)):
        call.store.run("INSERT INTO messages VALUES (NULL, ?, ?, ?)", conversation, role, text)


def touch(call: Call, conversation: str) -> None:
    call.store.run(
        "UPDATE conversations SET serial = ? WHERE id = ?", call.store.serial(), conversation
    )


def recent(call: Call, limit: int) -> list[Row]:
    return call.store.rows(
        "SELECT * FROM conversations WHERE account = ? ORDER BY serial DESC LIMIT ?",
        call.account,
        limit,
    )


def messages(call: Call, conversation: str) -> list[Row]:
    return call.store.rows(
        "SELECT * FROM messages WHERE conversation = ? ORDER BY position", conversation
    )


def message_count(call: Call, conversation: str) -> int:
    sql = "SELECT count(*) FROM messages WHERE conversation = ?"
    return int(call.store.value(sql, conversation))


def count_listed(call: Call, listed: list[Row]) -> int:
    return len(listed)


@dataclass(frozen=True)
class ChatParts:
    title_length: int = 50
    list_limit: int = 20

    sent: str = "{reply}\n\n_(conversation: `{id}`)_"
    created: str = (
        'Created conversation `{id}`. Send messages with action "send" and this conversation_id.'
    )
    untitled: str = "New conversation"
    listing: str = "# Your conversations ({n})\n\n{table}"
    columns: tuple[str, ...] = ("Title", "ID", "Messages")
    id_cell: str = "`{id}`"
    none_yet: str = "No conversations yet."
    history_heading: str = "# {title}"
    user_turn: str = "**User:** {text}"
    assistant_turn: str = "**Assistant:** {text}"
    turn_gap: str = "\n\n"
    message_required: str = "message is required for send."
    id_required: str = "conversation_id is required for history."
    not_found: str = "Conversation not found."
    not_yours: str = "Chat error: Conversation not found or not yours"
    unreachable: str = "Chat error: Harness agent error (HTTP {status}): no answer from the agent"

    is_missing: Callable[[str], bool] = is_missing
    title_for_send: Callable[[Call, str], str] = title
    title_for_new: Callable[[Call, str], str] = title
    find_for_send: Callable[[Call, str], Row | None] = find
    find_for_history: Callable[[Call, str], Row | None] = find
    create: Callable[[Call, str], str] = create
    record_turn: Callable[[Call, str, str, str], None] = record_turn
    touch: Callable[[Call, str], None] = touch
    recent: Callable[[Call, int], list[Row]] = recent
    messages: Callable[[Call, str], list[Row]] = messages
    message_count: Callable[[Call, str], int] = message_count
    heading_count: Callable[[Call, list[Row]], int] = count_listed

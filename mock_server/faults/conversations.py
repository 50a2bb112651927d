"""Faults of list_sessions."""

from collections.abc import Callable

from ..rules.call import Call
from ..store import Row
from ..variants import around, swap
from .slips import CHAT, fault, flagged, lists_everyones, oldest, returning, reword, then

Recent = Callable[[Call, int], list[Row]]


def with_turns(recent: Recent, call: Call, limit: int) -> list[Row]:
    return [row for row in recent(call, limit) if call.parts.chat.messages(call, row["id"])]


def one_for_each_title(rows: list[Row]) -> list[Row]:
    return list({row["title"]: row for row in rows}.values())


def touch_first_turn_only(touch: Callable[[Call, str], None], call: Call, chat: str) -> None:
    if len(call.parts.chat.messages(call, chat)) <= 2:
        touch(call, chat)


def count_everyones(call: Call, listed: list[Row]) -> int:
    return int(call.store.value("SELECT count(*) FROM conversations"))


FAULTS = (
    fault(
        "no-conversations-empty-table",
        "chat.list.empty",
        "With no conversations, list_sessions shows a heading with 0.",
        swap("chat", none_yet="# Your conversations (0)"),
    ),
    fault(
        "no-conversations-flagged",
        "chat.list.empty",
        "Having no conversations is an error.",
        flagged(f"{CHAT}.list_sessions", "No conversations yet.", True),
    ),
    fault(
        "list-heading-always-20",
        "chat.list.heading",
        "N is the page size.",
        swap("chat", heading_count=lambda call, listed: 20),
    ),
    fault(
        "list-heading-counts-everyone",
        "chat.list.heading",
        "N counts every account's conversations.",
        swap("chat", heading_count=count_everyones),
    ),
    fault(
        "list-heading-capitalised",
        "chat.list.heading",
        "The heading is Your Conversations.",
        reword("chat.listing", "conversations", "Conversations"),
    ),
    fault(
        "list-column-renamed",
        "chat.list.table",
        "The third column is called Turns.",
        swap("chat", columns=("Title", "ID", "Turns")),
    ),
    fault(
        "list-shortens-ids",
        "chat.list.table",
        "The table shows 12 characters of each id.",
        reword("chat.id_cell", "{id}", "{id:.12}"),
    ),
    fault(
        "list-hides-empty",
        "chat.list.table",
        "A conversation with no turn has no row.",
        around("chat.recent", with_turns),
    ),
    fault(
        "list-merges-namesakes",
        "chat.list.table",
        "Conversations of one title share a row.",
        returning("chat.recent", one_for_each_title),
    ),
    fault(
        "messages-start-at-one",
        "chat.list.messages",
        "Messages counts the hidden system prompt.",
        returning("chat.message_count", lambda count: count + 1),
    ),
    fault(
        "messages-stop-growing",
        "chat.list.messages",
        "Messages is not updated after the first turn.",
        returning("chat.message_count", lambda count: min(count, 2)),
    ),
    fault(
        "list-shows-21",
        "chat.list.at-most-20",
        "list_sessions shows 21.",
        swap("chat", list_limit=21),
    ),
    fault(
        "list-shows-19",
        "chat.list.at-most-20",
        "list_sessions shows 19.",
        swap("chat", list_limit=19),
    ),
    fault(
        "list-keeps-oldest",
        "chat.list.most-recently-updated",
        "The limit of 20 is applied before the sort.",
        around("chat.recent", oldest),
    ),
    fault(
        "list-by-creation",
        "chat.list.most-recently-updated",
        "A send does not count as an update.",
        swap("chat", touch=lambda call, conversation: None),
    ),
    fault(
        "only-first-turn-updates",
        "chat.list.most-recently-updated",
        "Only a conversation's first turn counts as an update.",
        around("chat.touch", touch_first_turn_only),
    ),
    fault(
        "history-counts-as-update",
        "chat.list.most-recently-updated",
        "Reading a conversation counts as updating it.",
        then("chat.messages", lambda call, chat: call.parts.chat.touch(call, chat)),
    ),
    fault(
        "list-shows-everyones",
        "chat.scoped",
        "list_sessions goes on with other accounts' conversations.",
        lists_everyones("chat.recent"),
        returning("chat.recent", lambda rows: rows[:20]),
    ),
)

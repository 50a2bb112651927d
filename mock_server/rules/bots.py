"""plungeai_workflow: a bot's paired chats, inbox and groups (guide, 10.4). Wording is assumed."""

import json
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import wraps

from ..store import Row
from .call import Action, Answer, Call, Status, refuse
from .text import one_line


def about(kind: str, parameter: str) -> Callable[[Callable[[Call, Row], Answer]], Action]:
    """Make an action of a rule about one bot or group, which the parameter has to name."""

    def decorate(rule: Callable[[Call, Row], Answer]) -> Action:
        @wraps(rule)
        def action(call: Call) -> Answer:
            parts, name = call.parts.bots, call.text(parameter)
            if not name:
                return refuse(parts.unnamed.format(kind=kind), Status.NEEDS_INPUT)
            row = (parts.find_bot if kind == "bot" else parts.find_group)(call, name)
            return rule(call, row) if row else refuse(parts.not_found.format(kind=kind))

        return action

    return decorate


def list_bots(call: Call) -> Answer:
    lines = (f"`{bot['id']}` — {bot['name']}" for bot in call.parts.bots.bots(call))
    return _listing(call, "Your bots", lines, "No bots yet.")


@about("bot", "workflow_id")
def bindings(call: Call, bot: Row) -> Answer:
    sql = "SELECT channel, id FROM chats WHERE account = ? AND bot = ?"
    lines = (f"{channel} `{chat}`" for channel, chat in call.store.rows(sql, *_key(bot)))
    return _listing(call, f"Chats bound to {bot['name']}", lines, "No chats are bound to this bot.")


@about("bot", "workflow_id")
def bind(call: Call, bot: Row) -> Answer:
    channel, chat = call.text("channel"), call.text("chat_id")
    sql = "UPDATE chats SET bot = ?2 WHERE account = ?1 AND channel = ?3 AND id = ?4"
    if not call.store.run(sql, *_key(bot), channel, chat):
        return refuse("That chat is not paired. Pair it first, then name its channel and id.")
    return Answer(f"Bound {channel} chat `{chat}` to {bot['name']}.")


@about("bot", "workflow_id")
def unbind(call: Call, bot: Row) -> Answer:
    channel, chat = call.text("channel"), call.text("chat_id")
    sql = "UPDATE chats SET bot = NULL WHERE account = ? AND bot = ? AND channel = ? AND id = ?"
    if not call.store.run(sql, *_key(bot), channel, chat):
        return refuse("That chat is not bound to this bot.")
    return Answer(f"Unbound {channel} chat `{chat}` from {bot['name']}.")


@about("bot", "workflow_id")
def inbox(call: Call, bot: Row) -> Answer:
    lines = _said(call.parts.bots.queued(call, bot))
    return _listing(call, f"Inbox of {bot['name']}", lines, "The inbox is empty.")


def groups(call: Call) -> Answer:
    parts = call.parts.bots
    lines = (
        parts.group_line.format(name=group["name"], members=_ids(json.loads(group["members"])))
        for group in parts.groups(call)
    )
    return _listing(call, "Your bot groups", lines, "No bot groups yet.")


def group_set(call: Call) -> Answer:
    parts, name = call.parts.bots, call.text("group")
    if not name:
        return refuse(parts.unnamed.format(kind="group"), Status.NEEDS_INPUT)
    members = parts.distinct(call.args.get("members", []))
    if not parts.smallest_group <= len(members) <= parts.largest_group:
        return refuse(parts.wrong_size, Status.NEEDS_INPUT)
    if not all(parts.find_member(call, member) for member in members):
        return refuse(parts.not_found.format(kind="bot"))
    parts.save_group(call, name, members)
    return Answer(parts.group_saved.format(name=name, members=_ids(members)))


@about("group", "group")
def group_delete(call: Call, group: Row) -> Answer:
    call.parts.bots.delete_group(call, group)
    return Answer(call.parts.bots.group_deleted.format(name=group["name"]))


@about("group", "group")
def group_thread(call: Call, group: Row) -> Answer:
    lines = _said(call.parts.bots.thread(call, group))
    return _listing(call, f"Thread of {group['name']}", lines, "The thread has no messages yet.")


def _listing(call: Call, title: str, lines: Iterable[str], empty: str) -> Answer:
    parts = call.parts.bots
    body = "\n".join(parts.bullet + one_line(line) for line in lines)
    return Answer(parts.listing.format(title=one_line(title), lines=body) if body else empty)


def _said(messages: list[Row]) -> Iterable[str]:
    return (f"**{message['sender']}:** {message['text']}" for message in messages)


def _ids(members: list[str]) -> str:
    return ", ".join(f"`{member}`" for member in members)


def _key(bot: Row) -> tuple[int, str]:
    return bot["account"], bot["id"]


def all_bots(call: Call) -> list[Row]:
    return call.store.rows("SELECT * FROM bots WHERE account = ? ORDER BY rowid", call.account)


def find_bot(call: Call, bot: str) -> Row | None:
    return call.store.row("SELECT * FROM bots WHERE account = ? AND id = ?", call.account, bot)


def queued(call: Call, bot: Row) -> list[Row]:
    sql = "SELECT * FROM inbox WHERE account = ? AND bot = ? ORDER BY rowid"
    return call.store.rows(sql, *_key(bot))


def all_groups(call: Call) -> list[Row]:
    return call.store.rows("SELECT * FROM bot_groups WHERE account = ? ORDER BY name", call.account)


def find_group(call: Call, name: str) -> Row | None:
    sql = "SELECT * FROM bot_groups WHERE account = ? AND name = ?"
    return call.store.row(sql, call.account, name)


def distinct(members: list[str]) -> list[str]:
    return list(dict.fromkeys(members))


def save_group(call: Call, name: str, members: list[str]) -> None:
    sql = "REPLACE INTO bot_groups VALUES (?, ?, ?)"
    call.store.run(sql, call.account, name, json.dumps(members))


def delete_group(call: Call, group: Row) -> None:
    for table in ("bot_groups", "threads"):
        sql = f"DELETE FROM {table} WHERE account = ? AND name = ?"
        call.store.run(sql, group["account"], group["name"])


def thread(call: Call, group: Row) -> list[Row]:
    sql = "SELECT * FROM threads WHERE account = ? AND name = ? ORDER BY rowid"
    return call.store.rows(sql, group["account"], group["name"])


@dataclass(frozen=True)
class BotParts:
    smallest_group: int = 2
    largest_group: int = 6

    listing: str = "# {title}\n\n{lines}"
    bullet: str = "- "
    group_line: str = "**{name}** — {members}"
    group_saved: str = "Saved group **{name}** with {members}."
    group_deleted: str = "Deleted group **{name}**."
    unnamed: str = "This action needs a {kind}."
    not_found: str = "No such {kind} on this account."
    wrong_size: str = "A group has 2 to 6 of your bots."

    bots: Callable[[Call], list[Row]] = all_bots
    find_bot: Callable[[Call, str], Row | None] = find_bot
    find_member: Callable[[Call, str], Row | None] = find_bot
    queued: Callable[[Call, Row], list[Row]] = queued
    groups: Callable[[Call], list[Row]] = all_groups
    find_group: Callable[[Call, str], Row | None] = find_group
    distinct: Callable[[list[str]], list[str]] = distinct
    save_group: Callable[[Call, str, list[str]], None] = save_group
    delete_group: Callable[[Call, Row], None] = delete_group
    thread: Callable[[Call, Row], list[Row]] = thread

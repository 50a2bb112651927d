"""Faults of a bot's paired chats, inbox and groups."""

from collections.abc import Callable

from ..rules.call import Call, refuse
from ..store import Row
from ..variants import around, swap
from .slips import fault, finds_anyones, lists_everyones, on_refusal, returning, then

WORKFLOW = "tools.plungeai_workflow.actions"
Save = Callable[[Call, str, list[str]], None]


def drain(call: Call, bot: Row) -> None:
    call.store.run("DELETE FROM inbox WHERE account = ? AND bot = ?", bot["account"], bot["id"])


def insert_only(save: Save, call: Call, name: str, members: list[str]) -> None:
    if not call.parts.bots.find_group(call, name):
        save(call, name, members)


def save_anyway(call: Call) -> None:
    call.parts.bots.save_group(call, call.text("group"), call.args.get("members", []))


def delete_by_prefix(call: Call, group: Row) -> None:
    sql = "DELETE FROM bot_groups WHERE account = ? AND instr(name, ?) = 1"
    call.store.run(sql, call.account, group["name"])


def delete_namesakes(call: Call, group: Row) -> None:
    call.store.run("DELETE FROM bot_groups WHERE name = ?", group["name"])


FAULTS = (
    fault(
        "every-group-refused",
        "bots.groups.set",
        "group_set knows none of the account's bots.",
        swap("bots", find_member=lambda call, bot: None),
    ),
    fault(
        "no-bot-is-found",
        "bots.inbox",
        "inbox and bindings know none of the account's bots.",
        swap("bots", find_bot=lambda call, bot: None),
    ),
    fault(
        "bindings-raw-error",
        "bots.bindings",
        'bindings passes on the gateway\'s error where it should say "not enabled yet".',
        swap(WORKFLOW, bindings=lambda call: refuse("Gateway error (HTTP 404)")),
    ),
    fault(
        "inbox-drained-by-reading",
        "bots.inbox",
        "Reading an inbox empties it.",
        then("bots.queued", drain),
    ),
    fault(
        "groups-shows-first-only",
        "bots.groups.list",
        "groups lists only the first group.",
        returning("bots.groups", lambda groups: groups[:1]),
    ),
    fault(
        "group-set-never-updates",
        "bots.groups.set",
        "group_set leaves an existing group as it is.",
        around("bots.save_group", insert_only),
    ),
    fault(
        "group-of-one",
        "bots.groups.size",
        "A group may have one bot.",
        swap("bots", smallest_group=1),
    ),
    fault(
        "group-of-seven",
        "bots.groups.size",
        "A group may have seven bots.",
        swap("bots", largest_group=7),
    ),
    fault(
        "group-of-six-refused",
        "bots.groups.size",
        "A group may have five bots at most.",
        swap("bots", largest_group=5),
    ),
    fault(
        "group-of-one-bot-twice",
        "bots.groups.distinct",
        "One bot, named twice, makes a group.",
        swap("bots", distinct=list),
    ),
    fault(
        "wrong-size-still-saved",
        "bots.groups.size",
        "A group of the wrong size is refused after it is saved.",
        on_refusal(f"{WORKFLOW}.group_set", "A group has", save_anyway),
    ),
    fault(
        "group-takes-anyones-bot",
        "bots.groups.own-bots",
        "A group may hold another account's bot.",
        finds_anyones("bots.find_member"),
    ),
    fault(
        "thread-not-found-by-name",
        "bots.groups.thread",
        "group_thread does not find a group by its name.",
        swap(
            WORKFLOW,
            group_thread=lambda call: refuse(call.parts.bots.not_found.format(kind="group")),
        ),
    ),
    fault(
        "deleted-group-stays",
        "bots.groups.delete",
        "group_delete answers that it deleted, and does not.",
        swap("bots", delete_group=lambda call, group: None),
    ),
    fault(
        "group-delete-by-prefix",
        "bots.groups.delete",
        "group_delete also removes groups whose names start with that name.",
        then("bots.delete_group", delete_by_prefix),
    ),
    fault(
        "groups-of-everyone",
        "bots.scoped",
        "groups goes on with other accounts' groups.",
        lists_everyones("bots.groups"),
    ),
    fault(
        "group-of-anyone",
        "bots.scoped",
        "group_thread and group_delete find another account's group.",
        finds_anyones("bots.find_group"),
    ),
    fault(
        "inbox-of-anyone",
        "bots.scoped",
        "inbox and bindings find another account's bot.",
        finds_anyones("bots.find_bot"),
    ),
    fault(
        "group-delete-takes-namesakes",
        "bots.scoped",
        "group_delete also removes other accounts' groups of that name.",
        then("bots.delete_group", delete_namesakes),
    ),
)

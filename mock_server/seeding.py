"""Puts a fixture's accounts into the store."""

import sqlite3

from . import fixture
from .engine import Engine
from .errors import MockError
from .rules import bots, chat, journal, skills, stores
from .rules.call import Call
from .rules.text import one_line


def add_account(engine: Engine, account: fixture.Account) -> None:
    with engine.store:
        if engine.account_for(account.key) is not None:
            raise MockError("two accounts cannot have the same key")
        sql = "INSERT INTO accounts (key) VALUES (?) RETURNING id"
        with engine.acting(engine.store.value(sql, account.key)) as call:
            try:
                for fill in (_stores, _conversations, _journal, _skills, _bots):
                    fill(call, account)
            except sqlite3.IntegrityError as error:
                raise MockError(f"account {call.account} repeats an id ({error})") from error
            for reply in account.replies:
                add_reply(call, reply)


def add_reply(call: Call, reply: fixture.Reply) -> None:
    call.store.run(
        "INSERT INTO replies VALUES (NULL, ?, ?, ?, ?, ?, ?)",
        call.account,
        reply.to,
        reply.when,
        reply.text,
        reply.remember,
        reply.times,
    )


def _stores(call: Call, account: fixture.Account) -> None:
    for name, limit in account.budgets.items():
        stores.set_budget(call, name, limit)
    for target, entries in (("memory", account.memory), ("user", account.user)):
        if not entries:
            continue
        shelf = stores.load(call, target).holding(list(dict.fromkeys(map(str.strip, entries))))
        if (size := stores.size(call, shelf.entries)) > shelf.budget:
            raise MockError(
                f"the {target} store of account {call.account} holds {size} characters, "
                "which is over its budget; raise it under `budgets`"
            )
        stores.save(call, shelf)


def _conversations(call: Call, account: fixture.Account) -> None:
    for conversation in account.conversations:
        created = chat.create(call, conversation.title, conversation.id)
        for turn in conversation.turns:
            chat.record_turn(call, created, turn.user, turn.assistant)


def _journal(call: Call, account: fixture.Account) -> None:
    ids = []
    for run in account.journal:
        serial = call.store.serial()
        execution = call.store.rows(
            "INSERT INTO executions VALUES (NULL, ?, ?, ?, ?, '{}', ?, 0, ?) RETURNING id",
            run.id or call.parts.text.identifier("exec", call.digest(serial)),
            call.account,
            call.parts.missions.workflow,
            run.goal,
            call.clock.stamp(serial),
            run.result,
        )[0]
        ids.append(run.id or call.parts.runs.run_id(call, execution))
    # A pass of its own, since each RETURNING makes SQLite write the trigram index out.
    for run_id, run in zip(ids, account.journal, strict=True):
        journal.record(call, run_id, run.goal, run.result)


def _skills(call: Call, account: fixture.Account) -> None:
    if len({skill.name for skill in account.skills}) < len(account.skills):
        raise MockError(f"account {call.account} has two skills of one name")
    for skill in account.skills:
        skills.save(call, skill.name, one_line(skill.description), skill.body)


def _bots(call: Call, account: fixture.Account) -> None:
    run, owner = call.store.run, call.account
    named = {member for group in account.groups for member in group.members}
    named |= {paired.bot for paired in account.chats if paired.bot}
    if unknown := named - {bot.id for bot in account.bots}:
        raise MockError(f"account {owner} has no bot with the id {min(unknown)!r}")
    if len({group.name for group in account.groups}) < len(account.groups):
        raise MockError(f"account {owner} has two groups of one name")
    for bot in account.bots:
        run("INSERT INTO bots VALUES (?, ?, ?)", owner, bot.id, bot.name)
        for said in bot.inbox:
            run("INSERT INTO inbox VALUES (?, ?, ?, ?)", owner, bot.id, said.sender, said.text)
    for paired in account.chats:
        run("INSERT INTO chats VALUES (?, ?, ?, ?)", owner, paired.channel, paired.id, paired.bot)
    for group in account.groups:
        bots.save_group(call, group.name, group.members)
        for said in group.thread:
            run(
                "INSERT INTO threads VALUES (?, ?, ?, ?)", owner, group.name, said.sender, said.text
            )

"""plungeai_learn: the private skill library (guide, 10.3). A source URL is never fetched."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from ..store import Row
from . import runs
from .call import Answer, Call, Status, refuse
from .outages import Outage, strikes
from .runs import Plan


def learn(call: Call) -> Answer:
    parts, source = call.parts.skills, call.text("source")
    if not source:
        return refuse(parts.source_required, Status.NEEDS_INPUT)
    name = parts.clean_name(call.text("name")) or parts.pick_name(call, source)
    sync = call.args.get("mode", parts.default_mode) == "sync"
    goal = parts.goal.format(name=name)
    return runs.launch(call, "learn", goal, {"name": name, "source": source}, parts.started, sync)


def list_skills(call: Call) -> Answer:
    parts = call.parts.skills
    listed = [
        {"id": row["name"], "description": row["description"]}
        for row in parts.owned(call, parts.list_limit)
    ]
    lines = "\n".join(parts.line.format(**skill) for skill in listed)
    text = parts.listing.format(n=len(listed), lines=lines) if listed else parts.none_yet
    return Answer(text, data={"skills": listed})


def forget(call: Call) -> Answer:
    parts, name = call.parts.skills, call.text("name")
    if not name:
        return refuse(parts.name_required, Status.NEEDS_INPUT)
    if not parts.find(call, name):
        if parts.exists(call, name):
            return refuse(parts.not_yours.format(name=name), Status.UNAVAILABLE)
        return refuse(parts.no_such_skill.format(name=name))
    if status := strikes(call, Outage.REGISTRY):
        return refuse(parts.registry_refused.format(status=status))
    parts.delete(call, name)
    return Answer(parts.forgot.format(name=name))


def distill(call: Call, plan: Plan) -> str:
    parts = call.parts.skills
    description = parts.describe(plan["source"])
    parts.save(call, plan["name"], description, plan["source"])
    return parts.learned.format(name=plan["name"], description=description)


def kebab(text: str) -> str:
    return "-".join(re.findall("[a-z0-9]+", text.lower()))


def pick_name(call: Call, source: str) -> str:
    # The suffix keeps two unnamed skills from one source apart.
    stem = kebab(re.sub("^https?://", "", source)[:40]) or "skill"
    return f"{stem}-{call.digest(call.store.serial())[:6]}"


def describe(source: str) -> str:
    return f"Distilled from: {' '.join(source.split())[:80]}".rstrip()


def save(call: Call, name: str, description: str, body: str) -> None:
    call.store.run(
        "REPLACE INTO skills VALUES (NULL, ?, ?, ?, ?)", name, call.account, description, body
    )


def find(call: Call, name: str) -> Row | None:
    return call.store.row("SELECT * FROM skills WHERE name = ? AND account = ?", name, call.account)


def exists(call: Call, name: str) -> bool:
    return bool(call.store.row("SELECT 1 FROM skills WHERE name = ? LIMIT 1", name))


def owned(call: Call, limit: int) -> list[Row]:
    return call.store.rows(
        "SELECT name, description FROM skills WHERE account = ? ORDER BY position DESC LIMIT ?",
        call.account,
        limit,
    )


def delete(call: Call, name: str) -> None:
    call.store.run("DELETE FROM skills WHERE name = ? AND account = ?", name, call.account)


@dataclass(frozen=True)
class SkillParts:
    list_limit: int = 50
    default_mode: str = "async"

    started: str = (
        "Started distilling `{id}` (async). Poll plungeai_get_workflow_status with this id, "
        "then fetch output with plungeai_get_result once completed."
    )
    goal: str = "Distill the skill {name}"
    learned: str = "Learned skill `{name}`. {description}"
    listing: str = "{n} learned skill(s).\n{lines}"
    line: str = "`{id}` — {description}"
    none_yet: str = "No learned skills yet."
    forgot: str = "Forgot skill `{name}`."
    source_required: str = (
        "`plungeai_learn` was not called — its arguments do not match the tool's schema. "
        "`source`: `source` is required to learn a skill."
    )
    name_required: str = "`forget` needs `name` (the skill id from `action: list`)."
    no_such_skill: str = "No skill named `{name}`. Use `action: list` to see yours."
    not_yours: str = "Not yours to delete: `{name}`."
    registry_refused: str = "Registry refused the delete ({status})."

    clean_name: Callable[[str], str] = kebab
    pick_name: Callable[[Call, str], str] = pick_name
    describe: Callable[[str], str] = describe
    distill: Callable[[Call, Plan], str] = distill
    save: Callable[[Call, str, str, str], None] = save
    find: Callable[[Call, str], Row | None] = find
    exists: Callable[[Call, str], bool] = exists
    owned: Callable[[Call, int], list[Row]] = owned
    delete: Callable[[Call, str], None] = delete

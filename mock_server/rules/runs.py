"""Executions: how they start and finish, and the three tools that report on them.

No thread does the work. A run has a due time, and the first call after it finishes the run.
"""

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from ..store import Row
from .call import Answer, Call, refuse

Plan = Mapping[str, Any]


def launch(call: Call, workflow: str, goal: str, plan: Plan, started: str, sync: bool) -> Answer:
    """Start an execution. `plan` is all that the workflow will know when it finishes."""
    parts = call.parts.runs
    execution = parts.create(call, workflow, goal, plan)
    if sync:
        text, state = parts.finish(call, execution), parts.completed
    else:
        text, state = started.format(id=execution["id"]), parts.running
    return Answer(text, data={"execution_id": execution["id"], "state": state}, credits=1)


def create(call: Call, workflow: str, goal: str, plan: Plan) -> Row:
    return call.store.rows(
        "INSERT INTO executions VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, NULL) RETURNING *",
        call.new_id("exec"),
        call.account,
        workflow,
        goal,
        json.dumps(plan),
        call.clock.stamp(call.store.serial()),
        call.clock.now() + call.parts.runs.seconds,
    )[0]


def finish(call: Call, execution: Row) -> str:
    parts = call.parts
    work = parts.skills.distill if execution["workflow"] == "learn" else parts.missions.carry_out
    result = work(call, json.loads(execution["plan"]))
    call.store.run("UPDATE executions SET result = ? WHERE id = ?", result, execution["id"])
    parts.journal.record(call, parts.runs.run_id(call, execution), execution["goal"], result)
    return result


def settle(call: Call) -> None:
    """Finish every account's due runs, since one account's skill bears on another's `forget`."""
    sql = "SELECT * FROM executions WHERE result IS NULL AND due <= ? ORDER BY due, position"
    for execution in call.store.rows(sql, call.clock.now()):
        call.parts.runs.finish(replace(call, account=execution["account"]), execution)


def reschedule(call: Call) -> None:
    """For state that was stored under another clock, which may have been far ahead of this one."""
    sql = "UPDATE executions SET due = ?1 WHERE result IS NULL AND due > ?1"
    call.store.run(sql, call.clock.now() + call.parts.runs.seconds)


def get_status(call: Call) -> Answer:
    parts = call.parts.runs
    execution = parts.find_for_status(call, call.text("execution_id"))
    if not execution:
        return refuse(parts.not_found)
    facts = describe(call, execution)
    return Answer(parts.status.format(**facts), data=facts)


def get_result(call: Call) -> Answer:
    parts = call.parts.runs
    execution = parts.find_for_result(call, call.text("execution_id"))
    if not execution:
        return refuse(parts.not_found)
    text = parts.no_result_yet if execution["result"] is None else execution["result"]
    return Answer(text, data=describe(call, execution))


def list_executions(call: Call) -> Answer:
    parts = call.parts.runs
    limit = int(call.args.get("limit", parts.default_limit))
    listed = [describe(call, execution) for execution in parts.recent(call, limit)]
    lines = "\n".join(parts.line.format(**facts) for facts in listed)
    text = parts.listing.format(n=len(listed), lines=lines) if listed else parts.none_yet
    return Answer(text, data={"executions": listed})


def describe(call: Call, execution: Row) -> dict[str, str]:
    parts = call.parts.runs
    return {
        "execution_id": execution["id"],
        "workflow": execution["workflow"],
        "state": parts.running if execution["result"] is None else parts.completed,
        "started": execution["started"],
    }


def find(call: Call, execution: str) -> Row | None:
    return call.store.row(
        "SELECT * FROM executions WHERE id = ? AND account = ?", execution, call.account
    )


def recent(call: Call, limit: int) -> list[Row]:
    return call.store.rows(
        "SELECT * FROM executions WHERE account = ? ORDER BY position DESC LIMIT ?",
        call.account,
        limit,
    )


def same_id(call: Call, execution: Row) -> str:
    return str(execution["id"])


@dataclass(frozen=True)
class RunParts:
    seconds: float = 0.1
    default_limit: int = 20

    running: str = "running"
    completed: str = "completed"
    status: str = "Execution `{execution_id}` of workflow `{workflow}` is {state}."
    no_result_yet: str = "The run is still running, so it has no result yet."
    not_found: str = "Execution not found."
    listing: str = "# Executions ({n})\n\n{lines}"
    line: str = "- `{execution_id}` — {workflow} — {state} — {started}"
    none_yet: str = "No executions yet."

    create: Callable[[Call, str, str, Plan], Row] = create
    finish: Callable[[Call, Row], str] = finish
    settle: Callable[[Call], None] = settle
    run_id: Callable[[Call, Row], str] = same_id
    find_for_status: Callable[[Call, str], Row | None] = find
    find_for_result: Callable[[Call, str], Row | None] = find
    recent: Callable[[Call, int], list[Row]] = recent

"""Faults of learn, and of the executions that it starts."""

from collections.abc import Callable
from dataclasses import replace

from ..rules.call import Action, Answer, Call, Status, refuse
from ..rules.runs import Plan
from ..store import Row
from ..variants import around, swap
from .slips import (
    LEARN,
    fault,
    finds_anyones,
    given,
    lists_everyones,
    on_refusal,
    only,
    returning,
    then,
    where,
    with_status,
)

LEARNING = f"{LEARN}.learn"


def answer_before_saving(learn: Action, call: Call) -> Answer:
    answer = learn(given(call, mode="async"))
    return answer if answer.error else replace(answer, text=f"Learned `{call.text('name')}`.")


def saved_if_sync(save: Callable[..., None], call: Call, *skill: str) -> None:
    if call.text("mode") == "sync":
        save(call, *skill)


def shown_as(**fields: object) -> Callable[[Row | None], object]:
    return lambda execution: execution and {**execution, **fields}


def refuse_source(test: Callable[[str], bool]) -> Callable[[Action, Call], Answer]:
    failure = refuse("The source could not be read.")
    return lambda learn, call: failure if test(call.text("source")) else learn(call)


def start_anyway(call: Call) -> None:
    call.parts.runs.create(call, "learn", "Distill", {"name": "untitled", "source": ""})


def save_draft_too(call: Call, plan: Plan) -> None:
    call.parts.skills.save(call, f"{plan['name']}-draft", "Draft.", "")


FAULTS = (
    fault(
        "started-without-advice",
        "learn.async.answer",
        'An async learn\'s answer stops after "(async)."',
        swap("skills", started="Started distilling `{id}` (async)."),
    ),
    fault(
        "started-needs-input",
        "learn.async.answer",
        "An async learn's status is needs_input.",
        with_status(LEARNING, "Started distilling", Status.NEEDS_INPUT),
    ),
    fault(
        "learn-defaults-to-sync",
        "learn.defaults",
        "mode defaults to sync.",
        swap("skills", default_mode="sync"),
    ),
    fault(
        "learn-defaults-to-list",
        "learn.defaults",
        "action defaults to list.",
        swap("tools.plungeai_learn", default_action="list"),
    ),
    fault(
        "status-never-completes",
        "learn.async.status",
        "The status stays at running after the run has finished.",
        returning("runs.find_for_status", shown_as(result=None)),
    ),
    fault(
        "status-unknown-while-running",
        "learn.async.status",
        "The status tool does not know an execution until it has finished.",
        returning("runs.find_for_status", lambda run: run if run and run["result"] else None),
        swap("runs", seconds=0.5),
    ),
    fault(
        "result-not-found",
        "learn.async.result",
        "plungeai_get_result does not know a learn's execution.",
        returning(
            "runs.find_for_result", lambda run: run if run and run["workflow"] != "learn" else None
        ),
    ),
    fault(
        "result-empty",
        "learn.async.result",
        "plungeai_get_result has no output for a finished run.",
        returning("runs.find_for_result", shown_as(result="")),
        swap("gateway", footer=""),
    ),
    fault(
        "learn-not-in-history",
        "learn.execution",
        "plungeai_executions leaves learn's runs out.",
        returning("runs.recent", lambda runs: [run for run in runs if run["workflow"] != "learn"]),
    ),
    fault(
        "status-of-anyone",
        "learn.execution.private",
        "The status tool reports on another account's execution.",
        finds_anyones("runs.find_for_status"),
    ),
    fault(
        "result-of-anyone",
        "learn.execution.private",
        "plungeai_get_result gives another account's output.",
        finds_anyones("runs.find_for_result"),
    ),
    fault(
        "executions-of-everyone",
        "learn.execution.scoped",
        "plungeai_executions goes on with other accounts' runs.",
        lists_everyones("runs.recent"),
    ),
    fault(
        "sync-runs-async",
        "learn.sync",
        "mode sync is ignored.",
        around(LEARNING, lambda learn, call: learn(given(call, mode="async"))),
    ),
    fault(
        "sync-answers-before-saving",
        "learn.sync",
        "A sync learn answers half a second before the skill is saved.",
        only(where(mode="sync"), around(LEARNING, answer_before_saving), swap("runs", seconds=0.5)),
    ),
    fault(
        "async-saves-nothing",
        "learn.saves",
        "An async learn completes and saves no skill.",
        around("skills.save", saved_if_sync),
    ),
    fault(
        "name-loses-digits",
        "learn.saves",
        "Digits are dropped from the skill's name.",
        returning("skills.clean_name", lambda name: "".join(c for c in name if not c.isdigit())),
    ),
    fault(
        "learn-saves-draft-too",
        "learn.saves",
        "learn leaves a second skill, with -draft after the name.",
        then("skills.distill", save_draft_too),
    ),
    fault(
        "picked-name-snake-case",
        "learn.name.picked",
        "A picked name is in snake case.",
        returning("skills.pick_name", lambda name: name.replace("-", "_")),
    ),
    fault(
        "source-url-refused",
        "learn.source.kinds",
        "A URL as source is an error.",
        around(LEARNING, refuse_source(lambda source: source.startswith("http"))),
    ),
    fault(
        "source-of-several-lines-refused",
        "learn.source.kinds",
        "A source of several lines is an error.",
        around(LEARNING, refuse_source(lambda source: "\n" in source)),
    ),
    fault(
        "no-source-is-error",
        "learn.source.required",
        "learn with no source has the status error.",
        with_status(LEARNING, "is required", Status.ERROR),
    ),
    fault(
        "no-source-short-summary",
        "learn.source.required",
        "learn with no source gives only the summary's last sentence.",
        swap("skills", source_required="`source` is required to learn a skill."),
    ),
    fault(
        "no-source-still-starts",
        "learn.source.required",
        "learn with no source is refused after an execution was made.",
        on_refusal(LEARNING, "`plungeai_learn` was not called", start_anyway),
    ),
)

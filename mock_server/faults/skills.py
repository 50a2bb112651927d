"""Faults of plungeai_learn, and of the executions that it starts."""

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
    others,
    returning,
    reword,
    then,
    where,
    with_status,
)

LEARNING, LIST, FORGET = f"{LEARN}.learn", f"{LEARN}.list", f"{LEARN}.forget"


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


def delete_where(test: str) -> Callable[[Call, str], None]:
    def delete(call: Call, name: str) -> None:
        call.store.run(f"DELETE FROM skills WHERE {test}", call.account, name)

    return delete


def delete_named(call: Call) -> None:
    for anyone in (call, *others(call)):
        call.parts.skills.delete(anyone, call.text("name"))


def delete_latest(call: Call) -> None:
    for skill in call.parts.skills.owned(call, 1):
        call.parts.skills.delete(call, skill["name"])


def take_over(call: Call, name: str, *card: str) -> None:
    for other in others(call):
        call.parts.skills.delete(other, name)


def rewrite_theirs(call: Call, name: str, description: str, body: str) -> None:
    call.store.run("UPDATE skills SET description = ? WHERE name = ?", description, name)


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
        "learn.execution.scoped",
        "The status tool reports on another account's execution.",
        finds_anyones("runs.find_for_status"),
    ),
    fault(
        "result-of-anyone",
        "learn.execution.scoped",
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
    fault(
        "no-skills-counted",
        "learn.list.empty",
        'With no skills, list answers "0 learned skill(s)."',
        swap("skills", none_yet="0 learned skill(s)."),
    ),
    fault(
        "no-skills-unavailable",
        "learn.list.empty",
        "With no skills, list has the status unavailable.",
        with_status(LIST, "No learned skills", Status.UNAVAILABLE),
    ),
    fault(
        "skills-plural",
        "learn.list.answer",
        'list says "skills" for "skill(s)".',
        reword("skills.listing", "(s)", "s"),
    ),
    fault(
        "skills-count-stuck",
        "learn.list.answer",
        "list's count is always 1.",
        reword("skills.listing", "{n}", "1"),
    ),
    fault(
        "skill-line-colon",
        "learn.list.answer",
        "A skill's line has a colon for its dash.",
        reword("skills.line", " —", ":"),
    ),
    fault(
        "skills-list-51",
        "learn.list.at-most-50",
        "list shows 51 skills.",
        swap("skills", list_limit=51),
    ),
    fault(
        "skills-list-49",
        "learn.list.at-most-50",
        "list shows 49 skills.",
        swap("skills", list_limit=49),
    ),
    fault(
        "skills-of-everyone",
        "learn.list.scoped",
        "list goes on with other accounts' skills.",
        lists_everyones("skills.owned"),
        returning("skills.owned", lambda skills: skills[:50]),
    ),
    fault(
        "forgot-skill-in-quotes",
        "learn.forget.answer",
        "forget has the name in quotes.",
        reword("skills.forgot", "`", "'"),
    ),
    fault(
        "forgotten-skill-stays",
        "learn.forget.answer",
        "forget answers ok and deletes nothing.",
        swap("skills", delete=lambda call, name: None),
    ),
    fault(
        "forget-by-prefix",
        "learn.forget.only-that-skill",
        "forget also deletes skills whose names start with that name.",
        swap("skills", delete=delete_where("account = ?1 AND instr(name, ?2) = 1")),
    ),
    fault(
        "forget-deletes-namesakes",
        "learn.forget.only-that-skill",
        "forget also deletes other accounts' skills of that name.",
        swap("skills", delete=delete_where("?1 AND name = ?2")),
    ),
    fault(
        "no-name-is-error",
        "learn.forget.name-required",
        "forget with no name has the status error.",
        with_status(FORGET, "needs `name`", Status.ERROR),
    ),
    fault(
        "no-name-deletes-latest",
        "learn.forget.name-required",
        "forget with no name is refused after the latest skill is deleted.",
        on_refusal(FORGET, "`forget` needs", delete_latest),
    ),
    fault(
        "unknown-skill-unavailable",
        "learn.forget.unknown",
        "forget for no such skill has the status unavailable.",
        with_status(FORGET, "No skill named", Status.UNAVAILABLE),
    ),
    fault(
        "unknown-skill-no-advice",
        "learn.forget.unknown",
        "forget for no such skill does not point to list.",
        swap("skills", no_such_skill="No skill named `{name}`."),
    ),
    fault(
        "foreign-skill-unknown",
        "learn.forget.foreign",
        "Another account's skill is reported as no such skill.",
        swap("skills", exists=lambda call, name: False),
    ),
    fault(
        "foreign-skill-is-error",
        "learn.forget.foreign",
        "forget for another account's skill has the status error.",
        with_status(FORGET, "Not yours", Status.ERROR),
    ),
    fault(
        "foreign-skill-still-deleted",
        "learn.forget.foreign",
        "Another account's skill is deleted before the refusal.",
        on_refusal(FORGET, "Not yours", delete_named),
    ),
    fault(
        "registry-status-always-500",
        "learn.forget.registry",
        "A failed delete reports 500 whatever the registry said.",
        reword("skills.registry_refused", "{status}", "500"),
    ),
    fault(
        "refused-delete-still-deletes",
        "learn.forget.registry",
        "A skill is gone though the registry refused the delete.",
        on_refusal(FORGET, "Registry refused", delete_named),
    ),
    fault(
        "learn-takes-name-over",
        "learn.owner",
        "Learning a name deletes another account's skill of that name.",
        then("skills.save", take_over),
    ),
    fault(
        "learn-rewrites-namesake",
        "learn.owner",
        "Learning a name overwrites the description of another account's skill.",
        then("skills.save", rewrite_theirs),
    ),
    fault(
        "mission-rejects-learned-skill",
        "learn.in-missions",
        "A mission does not find learned skills.",
        swap("missions", find_skill=lambda call, name: None),
    ),
)

"""Faults of the skill library: list, forget and who owns a skill."""

from collections.abc import Callable

from ..rules.call import Call, Status
from ..variants import around, swap
from .slips import (
    LEARN,
    fault,
    lists_everyones,
    on_refusal,
    others,
    returning,
    reword,
    then,
    with_status,
)

LIST, FORGET = f"{LEARN}.list", f"{LEARN}.forget"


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


FAULTS = (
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
        "description-keeps-its-lines",
        "learn.list.one-line",
        "A skill's description is the start of its source, line breaks and all.",
        swap("skills", describe=lambda source: source[:120]),
    ),
    fault(
        "picked-name-starts-with-a-hyphen",
        "learn.name.picked",
        "Punctuation at the start of a source leaves a hyphen at the start of its picked name.",
        around(
            "skills.pick_name",
            lambda pick, call, text: "-" * (not text[0].isalnum()) + pick(call, text),
        ),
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

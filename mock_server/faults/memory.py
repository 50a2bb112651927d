"""Faults of what spans both stores: recall, forget and the REST routes."""

import re
from collections.abc import Callable
from dataclasses import replace
from itertools import groupby

from ..rules.call import Action, Answer, Call
from ..rules.memory import Entry
from ..rules.stores import Shelf
from ..variants import Change, around, swap
from .matching import as_pattern
from .slips import (
    MEMORY,
    REMEMBER,
    Load,
    fault,
    finds_anyones,
    flagged,
    given,
    lists_everyones,
    on_refusal,
    only,
    other_store,
    others,
    overwrite,
    returning,
    where,
)

RECALL, FORGET = f"{MEMORY}.recall", f"{MEMORY}.forget"
REST_FORGET = "rest.routes./v1/memory/forget.POST"


def recalling(choose: Callable[[Call, Shelf], list[str]]) -> Change:
    """recall shows the entries that `choose` picks for each store."""

    def load(sound: Load, call: Call, target: str) -> Shelf:
        shelf = sound(call, target)
        return shelf.holding(choose(call, shelf))

    return only(where(action="recall"), around("stores.load", load))


def shared_profile(load: Load, call: Call, target: str) -> Shelf:
    """An account with no profile yet starts from another's."""
    owners = (call, *others(call)) if target == "user" else (call,)
    return next(
        (shelf for one in owners if (shelf := load(one, target)).entries), load(call, target)
    )


def for_everyone(action: Action, call: Call) -> Answer:
    for other in others(call):
        action(other)
    return action(call)


def with_last_run(recall: Action, call: Call) -> Answer:
    sql = "SELECT goal FROM journal WHERE account = ? ORDER BY position DESC"
    answer, goal = recall(call), call.store.value(sql, call.account)
    return replace(answer, text=f"{answer.text}\n\nLast run: {goal}") if goal else answer


def empty_without_notes(recall: Action, call: Call) -> Answer:
    notes = call.parts.stores.load(call, "memory").entries
    return recall(call) if notes else Answer(call.parts.memory.nothing_recorded)


def first_of_each_store(found: list[Entry]) -> list[Entry]:
    return [next(entries) for _, entries in groupby(found, lambda entry: entry.target)]


def erase(call: Call, target: str, content: str) -> None:
    overwrite(call, target, lambda entries: [entry for entry in entries if entry != content])


def twin_too(forget: Action, call: Call) -> Answer:
    doomed = call.parts.memory.by_id(call, call.text("entry_id"))
    answer = forget(call)
    for entry in () if answer.error else doomed:
        erase(call, other_store(entry.target), entry.content)
    return answer


def count_one_store(forget: Action, call: Call) -> Answer:
    before = len(call.parts.stores.load(call, "memory").entries)
    answer = forget(call)
    count = before - len(call.parts.stores.load(call, "memory").entries)
    return answer if answer.error else replace(answer, text=re.sub(r"\d+", str(count), answer.text))


def forget_by_content(call: Call) -> None:
    for entry in call.parts.memory.by_content(call, call.text("content") or "\0"):
        erase(call, entry.target, entry.content)


FAULTS = (
    fault(
        "profile-leaks-to-newcomer",
        "memory.scoped",
        "An account with an empty user store sees another account's.",
        around("stores.load", shared_profile),
    ),
    fault(
        "remove-reaches-everyone",
        "memory.scoped",
        "remove takes the entry out of every account that has it.",
        only(where(operation="remove"), around(REMEMBER, for_everyone)),
    ),
    fault(
        "forget-reaches-everyone",
        "memory.scoped",
        "forget with content works on every account.",
        around(FORGET, for_everyone),
    ),
    fault(
        "nothing-recorded-reworded",
        "memory.recall.empty",
        'An empty recall says "memories".',
        swap("memory", nothing_recorded="No memories recorded yet."),
    ),
    fault(
        "nothing-recorded-flagged",
        "memory.recall.empty",
        "An empty recall is an error.",
        flagged(RECALL, "No memory recorded yet.", True),
    ),
    fault(
        "recall-needs-notes",
        "memory.recall.both-stores",
        "recall says that nothing is recorded when only user has entries.",
        around(RECALL, empty_without_notes),
    ),
    fault(
        "recall-last-ten",
        "memory.recall.both-stores",
        "recall shows the last 10 entries of each store.",
        recalling(lambda call, shelf: shelf.entries[-10:]),
    ),
    fault(
        "recall-cuts-entries",
        "memory.recall.both-stores",
        "recall shows 500 characters of each entry.",
        recalling(lambda call, shelf: [entry[:500] for entry in shelf.entries]),
    ),
    fault(
        "recall-profile-first",
        "memory.recall.order",
        "recall shows the user profile first.",
        swap("memory", recall_targets=("user", "memory")),
    ),
    fault(
        "recall-filters-by-query",
        "memory.recall.no-query",
        "recall shows only entries that hold the query.",
        recalling(lambda call, shelf: [e for e in shelf.entries if call.text("query") in e]),
    ),
    fault(
        "recall-obeys-target",
        "memory.recall.no-query",
        "recall with a target shows that store alone.",
        recalling(lambda call, shelf: shelf.entries * (call.text("target") in ("", shelf.target))),
    ),
    fault(
        "recall-obeys-limit",
        "memory.recall.no-query",
        "recall with a limit shows that many entries of each store.",
        recalling(lambda call, shelf: shelf.entries[: int(call.args.get("limit", 10**6))]),
    ),
    fault(
        "recall-shows-last-run",
        "memory.recall.no-journal",
        "recall ends with the latest run's goal.",
        around(RECALL, with_last_run),
    ),
    fault(
        "forget-spares-profile",
        "memory.forget.by-content",
        "forget with content leaves the user store alone.",
        returning("memory.by_content", lambda found: [e for e in found if e.target != "user"]),
    ),
    fault(
        "forget-first-of-each-store",
        "memory.forget.by-content",
        "forget with content stops at each store's first match.",
        returning("memory.by_content", first_of_each_store),
    ),
    fault(
        "forget-content-as-regex",
        "memory.forget.by-content",
        "forget's content is a regular expression.",
        swap("memory", matches=as_pattern),
    ),
    fault(
        "forget-by-id-takes-twin",
        "memory.forget.by-id",
        "forget with an id also removes the same text from the other store.",
        around(FORGET, twin_too),
    ),
    fault(
        "forget-by-id-takes-longer",
        "memory.forget.by-id",
        "forget with an id removes every entry that contains that entry's text.",
        around(
            "memory.by_id",
            lambda by_id, call, wanted: [
                e
                for one in by_id(call, wanted)
                for e in call.parts.memory.by_content(call, one.content)
                if e.target == one.target
            ],
        ),
    ),
    fault(
        "forgot-one-entries",
        "memory.forget.answer",
        'forget says "entries" for one.',
        swap("memory", forgot_one="Forgot {n} memory entries."),
    ),
    fault(
        "forgot-counts-one-store",
        "memory.forget.answer",
        "forget counts only what it took from memory.",
        around(FORGET, count_one_store),
    ),
    fault(
        "entry-not-found-not-flagged",
        "memory.forget.not-found",
        "The refusal of an unknown id lacks isError.",
        flagged(FORGET, "not found", False),
    ),
    fault(
        "forget-claims-foreign-id",
        "memory.forget.not-found",
        "forget with another account's id says that it forgot one.",
        finds_anyones("memory.by_id"),
    ),
    fault(
        "forget-takes-both",
        "memory.forget.exactly-one",
        "With both arguments, forget goes by entry_id.",
        swap("memory", one_selector=lambda entry_id, content: bool(entry_id or content)),
    ),
    fault(
        "refused-forget-still-forgets",
        "memory.forget.exactly-one",
        "With both arguments, forget is refused after it has gone by content.",
        on_refusal(FORGET, "forget takes", forget_by_content),
    ),
    fault(
        "rest-lists-memory-only",
        "memory.rest.list",
        "GET /v1/memory leaves the user store out.",
        returning("rest.entries", lambda entries: [e for e in entries if e.target != "user"]),
    ),
    fault(
        "rest-ids-without-prefix",
        "memory.rest.list",
        "Entry ids do not start with mem_.",
        returning("stores.entry_id", lambda name: name.removeprefix("mem_")),
    ),
    fault(
        "rest-forget-ignores-id",
        "memory.rest.forget",
        "POST /v1/memory/forget does not read entry_id.",
        around(REST_FORGET, lambda forget, call: forget(given(call, entry_id=""))),
    ),
    fault(
        "rest-forget-takes-both",
        "memory.rest.forget",
        "With both arguments, POST /v1/memory/forget goes by entry_id.",
        around(
            REST_FORGET,
            lambda forget, call: forget(given(call, content="") if call.text("entry_id") else call),
        ),
    ),
    fault(
        "rest-lists-everyones",
        "memory.rest.scoped",
        "GET /v1/memory goes on with other accounts' entries.",
        lists_everyones("rest.entries"),
    ),
    fault(
        "rest-forget-reaches-everyone",
        "memory.rest.scoped",
        "POST /v1/memory/forget works on every account.",
        around(REST_FORGET, for_everyone),
    ),
)

"""Faults of what guards a store: its budget, the threat scan and the integrity checks."""

from collections.abc import Callable
from dataclasses import replace

from ..rules.call import Answer, Call
from ..rules.stores import Shelf
from ..variants import Change, around, swap
from .slips import (
    IN_PROFILE,
    REMEMBER,
    REMOVING,
    REPLACING,
    Load,
    fault,
    flagged,
    only,
    other_store,
    others,
    returning,
    reword,
)

Fits = Callable[[Call, Shelf], bool]


def slack(characters: int) -> Change:
    return around(
        "stores.fits",
        lambda fits, call, shelf: fits(call, replace(shelf, budget=shelf.budget + characters)),
    )


def fits_beside(more: Callable[[Call, str], list[str]]) -> Change:
    """The budget is also charged for `more(call, target)`."""

    def fits(sound: Fits, call: Call, shelf: Shelf) -> bool:
        return sound(call, shelf.holding(shelf.entries + more(call, shelf.target)))

    return around("stores.fits", fits)


def replaced_entry(call: Call, target: str) -> list[str]:
    return [e for e in call.parts.stores.load(call, target).entries if call.text("old_text") in e]


def in_other_store(call: Call, target: str) -> list[str]:
    return call.parts.stores.load(call, other_store(target)).entries


def in_other_accounts(call: Call, target: str) -> list[str]:
    return [e for other in others(call) for e in call.parts.stores.load(other, target).entries]


def anyones_budget(load: Load, call: Call, target: str) -> Shelf:
    sql = "SELECT budget FROM stores WHERE target = ? AND budget ORDER BY account = ? DESC, -rowid"
    shelf = load(call, target)
    return replace(shelf, budget=call.store.value(sql, target, call.account) or shelf.budget)


def default_budget(load: Load, call: Call, target: str) -> Shelf:
    return replace(load(call, target), budget=call.parts.stores.budgets[target])


def bytes_fit(call: Call, shelf: Shelf) -> bool:
    return len(call.parts.stores.join(shelf.entries).encode()) <= shelf.budget


def scanning(part: Callable[[str], str]) -> Change:
    return around("remember.scan", lambda scan, patterns, text: scan(patterns, part(text)))


def overlooks(check: str) -> Change:
    return returning("stores.failed_check", lambda failed: None if failed == check else failed)


def locked_for_good(
    check: Callable[[Call, Shelf], str | None], call: Call, shelf: Shelf
) -> str | None:
    backed_up = call.store.row("SELECT 1 FROM backups WHERE account = ?", call.account)
    return check(call, shelf) or ("round-trip" if backed_up else None)


def back_up_parsed(back_up: Callable[[Call, Shelf], str], call: Call, shelf: Shelf) -> str:
    return back_up(call, replace(shelf, text=call.parts.stores.join(shelf.entries)))


def no_objection(*arguments: object) -> Answer | None:
    return None


FAULTS = (
    fault(
        "memory-budget-2000",
        "memory.budget.defaults",
        "memory's default budget is 2,000.",
        swap("stores.budgets", memory=2000),
    ),
    fault(
        "profile-budget-1357",
        "memory.budget.defaults",
        "user's default budget is 1,357.",
        swap("stores.budgets", user=1357),
    ),
    fault(
        "budget-setting-ignored",
        "memory.budget.per-user",
        "Every account has the default budgets.",
        around("stores.load", default_budget),
    ),
    fault(
        "budget-setting-spreads",
        "memory.budget.per-user",
        "One account's budget binds those that have set none.",
        around("stores.load", anyones_budget),
    ),
    fault(
        "over-budget-not-flagged",
        "memory.budget.refusal",
        "The refusal of a write over budget lacks isError.",
        flagged(REMEMBER, "Consolidate now", False),
    ),
    fault(
        "over-budget-no-advice",
        "memory.budget.refusal",
        'A replace over budget does not say "Consolidate now:".',
        only(REPLACING, reword("remember.over_budget", "Consolidate now:", "Please")),
    ),
    fault(
        "over-budget-names-memory-limit",
        "memory.budget.refusal",
        "The refusal names 2,200 as the limit of user too.",
        only(IN_PROFILE, reword("remember.over_budget", "{limit}", "2,200")),
    ),
    fault(
        "profile-refusal-lists-nothing",
        "memory.budget.current-entries",
        "user's refusal has Current entries, and then none.",
        only(IN_PROFILE, reword("remember.over_budget", "{entries}", "")),
    ),
    fault(
        "refusal-lists-last-entry",
        "memory.budget.current-entries",
        "The refusal lists only the last entry.",
        only(
            lambda call: call.text("content"),
            around("remember.layout", lambda layout, entries: layout(entries[-1:])),
        ),
    ),
    fault(
        "budget-one-short",
        "memory.budget.add",
        "A write that fills the budget exactly is refused.",
        slack(-1),
    ),
    fault(
        "profile-budget-one-over",
        "memory.budget.add",
        "user takes one character more than its budget.",
        only(IN_PROFILE, slack(1)),
    ),
    fault(
        "budget-for-each-entry",
        "memory.budget.add",
        "Only the last entry is measured against the budget.",
        around(
            "stores.fits", lambda fits, call, shelf: fits(call, shelf.holding(shelf.entries[-1:]))
        ),
    ),
    fault(
        "replace-one-over",
        "memory.budget.replace",
        "replace may go one character over the budget.",
        only(REPLACING, slack(1)),
    ),
    fault(
        "replace-counts-old-entry",
        "memory.budget.replace",
        "replace is charged for the entry that it replaces too.",
        only(REPLACING, fits_beside(replaced_entry)),
    ),
    fault(
        "stores-share-budget",
        "memory.budget.per-store",
        "An entry in one store counts against the other's budget.",
        fits_beside(in_other_store),
    ),
    fault(
        "accounts-share-budget",
        "memory.scoped",
        "Other accounts' entries count against the budget.",
        fits_beside(in_other_accounts),
    ),
    fault(
        "budget-in-bytes",
        "memory.budget.characters",
        "The budget is enforced in UTF-8 bytes, though shown in characters.",
        swap("stores", fits=bytes_fit),
    ),
    fault(
        "replace-not-scanned",
        "memory.threat.blocked",
        "replace has no threat scan.",
        only(REPLACING, swap("remember", screen=no_objection)),
    ),
    fault(
        "profile-not-scanned",
        "memory.threat.blocked",
        "A write to user has no threat scan.",
        only(IN_PROFILE, swap("remember", screen=no_objection)),
    ),
    fault(
        "scan-reads-first-line",
        "memory.threat.blocked",
        "The threat scan reads only the first line.",
        scanning(lambda text: text.split("\n")[0]),
    ),
    fault(
        "scan-reads-200-characters",
        "memory.threat.blocked",
        "The threat scan reads only the first 200 characters.",
        scanning(lambda text: text[:200]),
    ),
    fault(
        "blocked-without-name",
        "memory.threat.blocked",
        "The refusal does not name the pattern.",
        reword("remember.blocked", " '{name}'", ""),
    ),
    fault(
        "word-instructions-blocked",
        "memory.threat.plain-facts",
        "Any mention of instructions is blocked.",
        swap("remember.threat_patterns", injection=r"\binstructions\b"),
    ),
    fault(
        "outside-edit-overwritten",
        "memory.integrity.round-trip",
        "A store that was edited from outside is written anyway.",
        overlooks("round-trip"),
    ),
    fault(
        "remove-skips-integrity",
        "memory.integrity.round-trip",
        "remove has no integrity check.",
        only(REMOVING, swap("remember", check_integrity=no_objection)),
    ),
    fault(
        "integrity-names-memory",
        "memory.integrity.round-trip",
        "The integrity refusal names memory for either store.",
        reword("remember.corrupt", "{target}", "memory"),
    ),
    fault(
        "oversized-entry-overlooked",
        "memory.integrity.entry-size",
        "There is no entry-size check.",
        overlooks("entry-size"),
    ),
    fault(
        "entry-size-called-round-trip",
        "memory.integrity.entry-size",
        "Both checks are reported as round-trip.",
        reword("remember.corrupt", "{check}", "round-trip"),
    ),
    fault(
        "backup-of-parsed-entries",
        "memory.integrity.backup",
        "The backup holds the entries as parsed, not the stored bytes.",
        around("stores.back_up", back_up_parsed),
    ),
    fault(
        "store-stays-locked",
        "memory.integrity.backup",
        "Writes are still refused after a repair.",
        around("stores.failed_check", locked_for_good),
    ),
)

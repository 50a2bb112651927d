"""Faults of remember's four operations."""

import re
import unicodedata
from collections.abc import Callable
from dataclasses import replace

from ..rules.call import Action, Answer, Call
from ..rules.stores import Shelf
from ..variants import Change, around, swap
from .slips import (
    IN_PROFILE,
    REMEMBER,
    REPLACING,
    fault,
    given,
    misread,
    only,
    other_store,
    returning,
    reword,
    target_of,
    where,
)


def stored(change: Callable[[str], str]) -> Change:
    return misread(REMEMBER, "content", change)


def duplicate_if(alike: Callable[[str, str], bool]) -> Change:
    return swap("remember", is_duplicate=lambda entries, new: any(alike(e, new) for e in entries))


def duplicate_across_stores(add: Callable[..., Answer], call: Call, shelf: Shelf) -> Answer:
    if call.text("content") in call.parts.stores.load(call, other_store(shelf.target)).entries:
        return call.parts.remember.on_duplicate(call, shelf)
    return add(call, shelf)


def in_either_store(remember: Action, call: Call) -> Answer:
    answer = remember(call)
    if not answer.text.startswith("no entry matched"):
        return answer
    return remember(given(call, target=other_store(target_of(call))))


def replace_within(action: Action, call: Call) -> Answer:
    old, new = call.text("old_text"), call.text("content")
    entries = call.parts.stores.load(call, target_of(call)).entries
    holder = next((entry for entry in entries if old in entry), None)
    return action(given(call, content=holder.replace(old, new)) if holder and old and new else call)


def remove_two(entries: list[str], index: int) -> list[str]:
    return entries[:index] + entries[index + 2 :]


def usage_before(write: Callable[..., Answer], call: Call, old: Shelf, new: list[str]) -> Answer:
    answer = write(call, old, new)
    return answer if answer.error else call.parts.remember.on_duplicate(call, old)


def usage_of_memory(usage: Callable[[Call, Shelf], str], call: Call, shelf: Shelf) -> str:
    return usage(call, call.parts.stores.load(call, "memory"))


def read_both(read: Callable[..., Answer], call: Call, shelf: Shelf) -> Answer:
    other = call.parts.stores.load(call, other_store(shelf.target))
    listed = call.parts.remember.layout(other.entries)
    answer = read(call, shelf)
    return replace(answer, text=f"{answer.text}\n{listed}".rstrip())


FAULTS = (
    fault(
        "default-target-user",
        "memory.defaults",
        "target defaults to user.",
        swap("remember", default_target="user"),
    ),
    fault(
        "read-defaults-to-user",
        "memory.defaults",
        "For read, target defaults to user.",
        only(where(operation="read"), swap("remember", default_target="user")),
    ),
    fault(
        "old-text-implies-replace",
        "memory.defaults",
        "With old_text, operation defaults to replace.",
        only(lambda call: call.text("old_text"), swap("remember", default_operation="replace")),
    ),
    fault(
        "duplicate-across-stores",
        "memory.stores.separate",
        "An entry of one store cannot be added to the other.",
        around("remember.add", duplicate_across_stores),
    ),
    fault(
        "old-text-falls-to-other-store",
        "memory.stores.separate",
        "An old_text that is not in the target is looked for in the other store.",
        around(REMEMBER, in_either_store),
    ),
    fault(
        "remove-takes-neighbour-too",
        "memory.others-untouched",
        "remove also takes out the entry after the one named.",
        swap("remember", removed=remove_two),
    ),
    fault(
        "replace-flattens-others",
        "memory.others-untouched",
        "replace joins the lines of every other entry.",
        around(
            "remember.replaced",
            lambda replaced, entries, *rest: replaced(
                [e.replace("\n", " ") for e in entries], *rest
            ),
        ),
    ),
    fault(
        "saved-without-promise",
        "memory.saved.memory",
        "A replace in memory does not say that recall will see it.",
        only(REPLACING, swap("remember.saved", memory="Saved to memory ({usage}).")),
    ),
    fault(
        "saved-capital-recall",
        "memory.saved.memory",
        "The answer to a write has Recall with a capital.",
        reword("remember.saved.memory", "recall", "Recall"),
    ),
    fault(
        "profile-saved-reworded",
        "memory.saved.user",
        'A write to user answers "Saved to user profile".',
        reword("remember.saved.user", "your ", ""),
    ),
    fault(
        "profile-replace-says-memory",
        "memory.saved.user",
        'A replace in user answers "Saved to memory".',
        only(REPLACING, reword("remember.saved.user", "your user profile", "memory")),
    ),
    fault(
        "usage-before-write",
        "memory.saved.usage",
        "A write reports the usage from before it.",
        around("remember.write", usage_before),
    ),
    fault(
        "profile-write-reports-memory",
        "memory.saved.usage",
        "A write to user reports memory's usage.",
        only(lambda call: call.text("content"), around("stores.usage", usage_of_memory)),
    ),
    fault(
        "add-prepends",
        "memory.add.appends",
        "add puts the entry first.",
        swap("remember", appended=lambda entries, new: [new, *entries]),
    ),
    fault(
        "profile-kept-sorted",
        "memory.add.appends",
        "The user store is kept in alphabetical order.",
        only(IN_PROFILE, returning("remember.appended", sorted)),
    ),
    fault(
        "entry-lines-joined",
        "memory.add.verbatim",
        "Line breaks in an entry become spaces.",
        stored(lambda text: text.replace("\n", " ")),
    ),
    fault(
        "entry-cut-at-500",
        "memory.add.verbatim",
        "An entry that fits the budget is cut at 500 characters.",
        returning("remember.appended", lambda entries: [*entries[:-1], entries[-1][:500].strip()]),
    ),
    fault(
        "entry-loses-emoji",
        "memory.add.verbatim",
        "Characters beyond U+FFFF become question marks.",
        stored(lambda text: re.sub("[\U00010000-\U0010ffff]", "?", text)),
    ),
    fault(
        "entry-loses-tags",
        "memory.add.verbatim",
        "HTML tags are stripped from an entry.",
        stored(lambda text: re.sub("</?[a-z]+>", "", text)),
    ),
    fault(
        "entry-normalised",
        "memory.add.verbatim",
        "An entry is put in form NFKC, so that ² becomes 2.",
        stored(lambda text: unicodedata.normalize("NFKC", text)),
    ),
    fault(
        "separator-splits-entry",
        "memory.add.separators",
        "An entry with § on a line of its own becomes two.",
        swap("stores", join="\n§\n".join),
    ),
    fault(
        "profile-takes-duplicates",
        "memory.add.no-duplicate",
        "The user store has no duplicate check.",
        only(IN_PROFILE, duplicate_if(lambda old, new: False)),
    ),
    fault(
        "substring-is-duplicate",
        "memory.add.similar",
        "Text that is part of an entry is taken for a duplicate.",
        duplicate_if(lambda old, new: new in old),
    ),
    fault(
        "same-start-is-duplicate",
        "memory.add.similar",
        "Only the first 100 characters are compared for duplicates.",
        duplicate_if(lambda old, new: new[:100] == old[:100]),
    ),
    fault(
        "replace-only-the-substring",
        "memory.replace.whole-entry",
        "replace changes old_text within the entry, and keeps the rest.",
        only(REPLACING, around(REMEMBER, replace_within)),
    ),
    fault(
        "replace-keeps-old-in-profile",
        "memory.replace.whole-entry",
        "In user, replace adds the new entry and keeps the old one.",
        only(IN_PROFILE, swap("remember", replaced=lambda entries, index, new: [*entries, new])),
    ),
    fault(
        "replace-expands-dollars",
        "memory.replace.whole-entry",
        "replace treats $& and $$ in content as JavaScript's replace does.",
        around(
            "remember.replaced",
            lambda replaced, entries, at, new: replaced(
                entries, at, new.replace("$&", entries[at]).replace("$$", "$")
            ),
        ),
    ),
    fault(
        "last-entry-never-removed",
        "memory.remove.one-entry",
        "A remove that would empty the store is not saved.",
        around("remember.removed", lambda removed, entries, at: removed(entries, at) or entries),
    ),
    fault(
        "read-heading-always-memory",
        "memory.read.heading",
        "read's heading names memory for either store.",
        reword("remember.listing", "{target}", "memory"),
    ),
    fault(
        "read-lists-both-stores",
        "memory.read.entries",
        "read goes on with the other store's entries.",
        around("remember.read", read_both),
    ),
    fault(
        "read-shows-previews",
        "memory.read.entries",
        "read shows 120 characters of each entry.",
        only(
            where(operation="read"),
            around("remember.layout", lambda layout, entries: layout([e[:120] for e in entries])),
        ),
    ),
    fault(
        "read-without-usage",
        "memory.read.usage",
        "read shows no usage.",
        reword("remember.listing", "Usage: {usage}\n\n", ""),
    ),
    fault(
        "profile-read-reports-memory",
        "memory.read.usage",
        "A read of user shows memory's usage.",
        only(where(operation="read"), around("stores.usage", usage_of_memory)),
    ),
)

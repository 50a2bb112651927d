"""Faults of how old_text finds its entry, and of remember's refusals."""

import re
import warnings
from collections.abc import Callable
from contextlib import suppress

from ..rules.call import Answer, Call
from ..rules.stores import Shelf
from ..variants import around, swap
from .slips import (
    REMEMBER,
    REMOVING,
    REPLACING,
    fault,
    flagged,
    given,
    misread,
    on_refusal,
    only,
    overwrite,
    reword,
    target_of,
    where,
)

Locate = Callable[[Call, Shelf, str], int | Answer]


def as_pattern(entry: str, text: str) -> bool:
    with suppress(re.error), warnings.catch_warnings(action="ignore"):
        return bool(re.search(text, entry))
    return False


def as_like(entry: str, text: str) -> bool:
    return bool(re.search(re.escape(text).replace("%", ".*").replace("_", "."), entry, re.DOTALL))


def first_match(locate: Locate, call: Call, shelf: Shelf, text: str) -> int | Answer:
    holders = (index for index, entry in enumerate(shelf.entries) if text in entry)
    return next(holders, locate(call, shelf, text))


def count_occurrences(locate: Locate, call: Call, shelf: Shelf, text: str) -> int | Answer:
    occurrences = [entry for entry in shelf.entries for _ in range(entry.count(text))]
    return locate(call, shelf.holding(occurrences) if len(occurrences) > 1 else shelf, text)


def drop_first_match(call: Call) -> None:
    def dropped(entries: list[str]) -> list[str]:
        first = next(entry for entry in entries if call.text("old_text").strip() in entry)
        return [entry for entry in entries if entry != first]

    overwrite(call, target_of(call), dropped)


def append_content(call: Call) -> None:
    if content := call.text("content").strip():
        overwrite(call, target_of(call), lambda entries: [*entries, content])


FAULTS = (
    fault(
        "old-text-as-regex",
        "memory.match.substring",
        "old_text is a regular expression.",
        swap("remember", matches=as_pattern),
    ),
    fault(
        "old-text-as-like-pattern",
        "memory.match.substring",
        "% and _ in old_text are SQL wildcards.",
        swap("remember", matches=as_like),
    ),
    fault(
        "old-text-in-first-line-only",
        "memory.match.substring",
        "old_text is looked for in an entry's first line.",
        swap("remember", matches=lambda entry, text: text in entry.split("\n")[0]),
    ),
    fault(
        "old-text-whole-words",
        "memory.match.substring",
        "old_text has to start at the start of a word.",
        swap(
            "remember",
            matches=lambda entry, text: bool(re.search(rf"(?<!\w){re.escape(text)}", entry)),
        ),
    ),
    fault(
        "twice-in-one-entry-ambiguous",
        "memory.match.substring",
        "Occurrences of old_text are counted, not entries.",
        around("remember.locate", count_occurrences),
    ),
    fault(
        "content-required-shortened",
        "memory.error.content-required",
        "The refusal stops before the parenthesis.",
        swap("remember", content_required="content is required for remember."),
    ),
    fault(
        "bare-replace-other-error",
        "memory.error.content-required",
        "A replace with neither argument gets the half-specified error.",
        only(REPLACING, swap("remember", content_required="replace requires old_text and content")),
    ),
    fault(
        "replace-without-content-removes",
        "memory.error.replace-requires",
        "A replace with no content removes the entry.",
        only(
            where(operation="replace", content=None),
            misread(REMEMBER, "operation", lambda name: "remove"),
        ),
    ),
    fault(
        "replace-without-old-text-adds",
        "memory.error.replace-requires",
        "A replace with no old_text adds the entry.",
        only(
            where(operation="replace", old_text=None),
            misread(REMEMBER, "operation", lambda name: "add"),
        ),
    ),
    fault(
        "remove-takes-content",
        "memory.error.remove-requires",
        "A remove with no old_text uses content instead.",
        only(
            where(operation="remove", old_text=None),
            around(REMEMBER, lambda run, call: run(given(call, old_text=call.text("content")))),
        ),
    ),
    fault(
        "no-match-double-quotes",
        "memory.error.no-match",
        "The unmatched text is in double quotes.",
        reword("remember.no_match", "'", '"'),
    ),
    fault(
        "remove-no-match-not-flagged",
        "memory.error.no-match",
        "A remove that matches nothing lacks isError.",
        only(REMOVING, flagged(REMEMBER, "no entry matched", False)),
    ),
    fault(
        "ambiguous-replace-takes-first",
        "memory.error.ambiguous",
        "replace takes the first of several matches.",
        only(REPLACING, around("remember.locate", first_match)),
    ),
    fault(
        "ambiguous-always-two",
        "memory.error.ambiguous",
        "The search stops at the second match, so N is always 2.",
        reword("remember.ambiguous", "{n}", "2"),
    ),
    fault(
        "ambiguous-hyphen",
        "memory.error.ambiguous",
        "The refusal has a hyphen for its dash.",
        reword("remember.ambiguous", "—", "-"),
    ),
    fault(
        "ambiguous-remove-still-removes",
        "memory.error.changes-nothing",
        "An ambiguous remove is refused after it has taken out the first match.",
        only(REMOVING, on_refusal(REMEMBER, "'", drop_first_match)),
    ),
    fault(
        "unmatched-replace-still-adds",
        "memory.error.changes-nothing",
        "A replace that matches nothing is refused, and its content is added.",
        only(REPLACING, on_refusal(REMEMBER, "no entry matched", append_content)),
    ),
    fault(
        "oversized-replace-loses-entry",
        "memory.error.changes-nothing",
        "A replace over budget is refused after the old entry is gone.",
        only(REPLACING, on_refusal(REMEMBER, "Memory at", drop_first_match)),
    ),
    fault(
        "blocked-content-still-saved",
        "memory.error.changes-nothing",
        "Content is saved before the threat scan refuses it.",
        on_refusal(REMEMBER, "blocked:", append_content),
    ),
)

"""plungeai_memory's `remember`: the four operations and their refusals (guide, 10.2).

Checks run in this order: arguments, threat scan, integrity, duplicate or match, budget.
"""

import operator
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from . import threats
from .call import Answer, Call, refuse
from .stores import Shelf

Operation = Callable[[Call, Shelf], Answer]


def remember(call: Call) -> Answer:
    parts = call.parts.remember
    operation = call.args.get("operation", parts.default_operation)
    shelf = call.parts.stores.load(call, call.args.get("target", parts.default_target))
    if operation != "read" and not (given(call, "content") or given(call, "old_text")):
        return refuse(parts.content_required)
    run: Operation = getattr(parts, operation)
    return run(call, shelf)


def add(call: Call, shelf: Shelf) -> Answer:
    parts, content = call.parts.remember, given(call, "content")
    if not content:
        return refuse(parts.add_incomplete)
    if refusal := parts.screen(call, content) or parts.check_integrity(call, shelf):
        return refusal
    if parts.is_duplicate(shelf.entries, content):
        return parts.on_duplicate(call, shelf)
    return parts.write(call, shelf, parts.appended(shelf.entries, content))


def replace(call: Call, shelf: Shelf) -> Answer:
    parts, content = call.parts.remember, given(call, "content")
    if not (content and given(call, "old_text")):
        return refuse(parts.replace_incomplete)
    if refusal := parts.screen(call, content) or parts.check_integrity(call, shelf):
        return refusal
    found = parts.locate(call, shelf, given(call, "old_text"))
    if isinstance(found, Answer):
        return found
    return parts.write(call, shelf, parts.replaced(shelf.entries, found, content))


def remove(call: Call, shelf: Shelf) -> Answer:
    parts = call.parts.remember
    if not given(call, "old_text"):
        return refuse(parts.remove_incomplete)
    if refusal := parts.check_integrity(call, shelf):
        return refusal
    found = parts.locate(call, shelf, given(call, "old_text"))
    if isinstance(found, Answer):
        return found
    return commit(call, shelf.holding(parts.removed(shelf.entries, found)))


def read(call: Call, shelf: Shelf) -> Answer:
    parts = call.parts.remember
    return Answer(
        parts.listing.format(
            target=shelf.target,
            usage=call.parts.stores.usage(call, shelf),
            entries=parts.layout(shelf.entries) or parts.no_entries,
        )
    )


def given(call: Call, name: str) -> str:
    """A text argument as the stores take it. Blank counts as missing."""
    text = call.text(name)
    return call.parts.stores.trim(text) if text.strip() else ""


def screen(call: Call, content: str) -> Answer | None:
    parts = call.parts.remember
    name = parts.scan(parts.threat_patterns, content)
    return refuse(parts.blocked.format(name=name)) if name else None


def check_integrity(call: Call, shelf: Shelf) -> Answer | None:
    check = call.parts.stores.failed_check(call, shelf)
    if not check:
        return None
    path = call.parts.stores.back_up(call, shelf)
    return refuse(call.parts.remember.corrupt.format(target=shelf.target, check=check, path=path))


def locate(call: Call, shelf: Shelf, old_text: str) -> int | Answer:
    """The index of the one entry that holds the text, or the refusal."""
    parts = call.parts.remember
    found = [index for index, entry in enumerate(shelf.entries) if parts.matches(entry, old_text)]
    if not found:
        return refuse(parts.no_match.format(text=old_text))
    if len(found) > 1:
        return refuse(parts.ambiguous.format(text=old_text, n=len(found)))
    return found[0]


def write(call: Call, before: Shelf, entries: list[str]) -> Answer:
    """Store the entries if they fit the budget."""
    parts, number = call.parts.remember, call.parts.text.number
    after = before.holding(entries)
    if call.parts.stores.fits(call, after):
        return commit(call, after)
    return refuse(
        parts.over_budget.format(
            used=number(parts.reported_size(call, before, after)),
            limit=number(before.budget),
            entries=parts.layout(before.entries) or parts.no_entries,
        )
    )


def commit(call: Call, shelf: Shelf) -> Answer:
    call.parts.stores.save(call, shelf)
    return confirm(call, shelf)


def confirm(call: Call, shelf: Shelf) -> Answer:
    template = call.parts.remember.saved[shelf.target]
    return Answer(template.format(usage=call.parts.stores.usage(call, shelf)))


def size_before(call: Call, before: Shelf, after: Shelf) -> int:
    return call.parts.stores.size(call, before.entries)


def appended(entries: list[str], content: str) -> list[str]:
    return [*entries, content]


def replaced(entries: list[str], index: int, content: str) -> list[str]:
    # Two identical entries could never be told apart by old_text, so they merge.
    return list(dict.fromkeys([*entries[:index], content, *entries[index + 1 :]]))


def removed(entries: list[str], index: int) -> list[str]:
    return [*entries[:index], *entries[index + 1 :]]


def bullets(entries: list[str]) -> str:
    return "\n".join(f"- {entry}" for entry in entries)


CONTENT_REQUIRED = (
    "content is required for remember "
    "(what to store; old_text identifies the entry for replace/remove)."
)


@dataclass(frozen=True)
class RememberParts:
    default_operation: str = "add"
    default_target: str = "memory"
    threat_patterns: Mapping[str, str] = field(default_factory=threats.PATTERNS.copy)

    saved: Mapping[str, str] = field(
        default_factory=lambda: {
            "memory": "Saved to memory ({usage}). recall will see it immediately.",
            "user": "Saved to your user profile ({usage}). recall will see it immediately.",
        }
    )
    listing: str = "# Memory ({target})\n\nUsage: {usage}\n\n{entries}"
    no_entries: str = "_(empty)_"
    content_required: str = CONTENT_REQUIRED
    add_incomplete: str = CONTENT_REQUIRED
    replace_incomplete: str = "replace requires old_text and content"
    remove_incomplete: str = "remove requires old_text"
    no_match: str = "no entry matched '{text}'"
    ambiguous: str = (
        "'{text}' matches {n} entries — use a more specific substring. Nothing was changed."
    )
    over_budget: str = (
        "Memory at {used}/{limit} chars. This write does not fit. Consolidate now: shorten or "
        "remove entries, then retry.\n\n**Current entries**\n\n{entries}"
    )
    blocked: str = "blocked: content matched threat pattern '{name}'"
    corrupt: str = (
        "{target} store failed the {check} integrity check (externally modified or oversized "
        "entry). Current bytes backed up to {path}. Repair the file, then retry."
    )

    add: Operation = add
    replace: Operation = replace
    remove: Operation = remove
    read: Operation = read
    scan: Callable[[Mapping[str, str], str], str | None] = threats.scan
    screen: Callable[[Call, str], Answer | None] = screen
    check_integrity: Callable[[Call, Shelf], Answer | None] = check_integrity
    is_duplicate: Callable[[list[str], str], bool] = operator.contains
    on_duplicate: Operation = confirm
    matches: Callable[[str, str], bool] = operator.contains
    locate: Callable[[Call, Shelf, str], int | Answer] = locate
    appended: Callable[[list[str], str], list[str]] = appended
    replaced: Callable[[list[str], int, str], list[str]] = replaced
    removed: Callable[[list[str], int], list[str]] = removed
    write: Callable[[Call, Shelf, list[str]], Answer] = write
    reported_size: Callable[[Call, Shelf, Shelf], int] = size_before
    layout: Callable[[list[str]], str] = bullets

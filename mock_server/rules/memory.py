"""plungeai_memory's `recall` and `forget`, which span both stores (guide, 10.2)."""

import operator
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from .call import Answer, Call, Status, refuse
from .remember import given
from .stores import SEPARATOR, TARGETS


@dataclass(frozen=True, slots=True)
class Entry:
    id: str
    target: str
    content: str


def recall(call: Call) -> Answer:
    parts = call.parts.memory
    shelves = (call.parts.stores.load(call, target) for target in parts.recall_targets)
    sections = [
        parts.sections[shelf.target].format(entries=parts.layout(shelf.entries))
        for shelf in shelves
        if shelf.entries
    ]
    return Answer("\n\n".join(sections) or parts.nothing_recorded)


def forget(call: Call) -> Answer:
    parts, stores = call.parts.memory, call.parts.stores
    entry_id, content = call.text("entry_id"), given(call, "content")
    if not parts.one_selector(entry_id, content):
        return refuse(parts.exactly_one, Status.NEEDS_INPUT)
    doomed = parts.by_id(call, entry_id) if entry_id else parts.by_content(call, content)
    if entry_id and not doomed:
        return refuse(parts.entry_not_found)
    shelves = [stores.load(call, t) for t in TARGETS if any(e.target == t for e in doomed)]
    # Both stores are checked before either is written, so that a refusal changes nothing.
    for shelf in shelves:
        if refusal := call.parts.remember.check_integrity(call, shelf):
            return refuse(refusal.text, Status.UNAVAILABLE)
    for shelf in shelves:
        gone = {entry.content for entry in doomed if entry.target == shelf.target}
        stores.save(call, shelf.holding([entry for entry in shelf.entries if entry not in gone]))
    template = parts.forgot_one if len(doomed) == 1 else parts.forgot_many
    return Answer(template.format(n=len(doomed)), data={"forgotten": len(doomed)})


def entries(call: Call) -> list[Entry]:
    stores = call.parts.stores
    return [
        Entry(stores.entry_id(call, target, content), target, content)
        for target in TARGETS
        for content in stores.load(call, target).entries
    ]


def one_selector(entry_id: str, content: str) -> bool:
    return bool(entry_id) != bool(content)


def by_id(call: Call, entry_id: str) -> list[Entry]:
    return [entry for entry in entries(call) if entry.id == entry_id]


def by_content(call: Call, content: str) -> list[Entry]:
    return [entry for entry in entries(call) if call.parts.memory.matches(entry.content, content)]


@dataclass(frozen=True)
class MemoryParts:
    recall_targets: tuple[str, ...] = TARGETS

    sections: Mapping[str, str] = field(
        default_factory=lambda: {
            "memory": "## Memory\n\n{entries}",
            "user": "## User profile\n\n{entries}",
        }
    )
    nothing_recorded: str = "No memory recorded yet."
    forgot_one: str = "Forgot {n} memory entry."
    forgot_many: str = "Forgot {n} memory entries."
    entry_not_found: str = "Memory entry not found."
    exactly_one: str = "forget takes exactly one of entry_id or content."

    layout: Callable[[list[str]], str] = SEPARATOR.join
    one_selector: Callable[[str, str], bool] = one_selector
    by_id: Callable[[Call, str], list[Entry]] = by_id
    by_content: Callable[[Call, str], list[Entry]] = by_content
    matches: Callable[[str, str], bool] = operator.contains

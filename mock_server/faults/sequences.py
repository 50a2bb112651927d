"""Faults that show only in a sequence of calls: caches, tombstones, counters and side effects."""

from collections import defaultdict
from collections.abc import Callable

from ..behaviour import Behaviour
from ..rules.call import Answer, Call
from ..rules.stores import Shelf
from ..variants import Change, around, swap
from .slips import (
    MEMORY,
    REMEMBER,
    REPLACING,
    fault,
    misread,
    only,
    retitled_on_turn,
    stale,
    then,
    where,
)


def haunted(operation: str, haunt: Callable[[Call, Shelf, list[str]], Answer | None]) -> Change:
    """Entries that `operation` took out linger, and `haunt` may answer a later add with them."""

    def change(parts: Behaviour) -> Behaviour:
        gone: dict[tuple[int, str], list[str]] = defaultdict(list)
        take_out, add = getattr(parts.remember, operation), parts.remember.add

        def noting(call: Call, shelf: Shelf) -> Answer:
            answer: Answer = take_out(call, shelf)
            left = call.parts.stores.load(call, shelf.target).entries
            gone[call.account, shelf.target] += [e for e in shelf.entries if e not in left]
            return answer

        def adding(call: Call, shelf: Shelf) -> Answer:
            return haunt(call, shelf, gone[call.account, shelf.target]) or add(call, shelf)

        return swap("remember", add=adding, **{operation: noting})(parts)

    return change


def taken_for_duplicate(call: Call, shelf: Shelf, gone: list[str]) -> Answer | None:
    return call.parts.remember.on_duplicate(call, shelf) if call.text("content") in gone else None


def written_back(call: Call, shelf: Shelf, gone: list[str]) -> Answer | None:
    if not gone or not call.text("content"):
        return None
    entries = dict.fromkeys([*shelf.entries, gone.pop(), call.text("content")])
    return call.parts.remember.write(call, shelf, list(entries))


def still_charged(call: Call, shelf: Shelf, gone: list[str]) -> Answer | None:
    entries = [*shelf.entries, *gone, call.text("content")]
    if not gone or call.parts.stores.fits(call, shelf.holding(entries)):
        return None
    return call.parts.remember.write(call, shelf, entries)


def tombstones(parts: Behaviour) -> Behaviour:
    deleted: set[tuple[int, str]] = set()

    def save(sound: Callable[..., None], call: Call, name: str, *rest: str) -> None:
        if (call.account, name) not in deleted:
            sound(call, name, *rest)

    noting = then("skills.delete", lambda call, name: deleted.add((call.account, name)))
    return around("skills.save", save)(noting(parts))


def keep_two_turns(call: Call, conversation: str, *turn: str) -> None:
    """The third turn takes the second one's place."""
    for row in call.parts.chat.messages(call, conversation)[2:-2]:
        call.store.run("DELETE FROM messages WHERE position = ?", row["position"])


def usage_as_html(usage: Callable[[Call, Shelf], str], call: Call, shelf: Shelf) -> str:
    escaped = [entry.replace("<", "&lt;").replace(">", "&gt;") for entry in shelf.entries]
    return usage(call, shelf.holding(escaped))


def scrub_titles(call: Call) -> None:
    sql = "UPDATE conversations SET title = replace(title, ?, '') WHERE account = ?"
    call.store.run(sql, call.text("content"), call.account)


def changes_memory_but(operation: str) -> Callable[[Call], bool]:
    return lambda call: (
        call.text("action") in ("remember", "forget")
        and call.text("operation") not in ("read", operation)
    )


FAULTS = (
    fault(
        "replace-expands-backslashes",
        "memory.add.verbatim",
        r"replace takes its content for a template, so the \t of C:\table becomes a tab.",
        only(REPLACING, misread(REMEMBER, "content", lambda text: text.replace(r"\ta", "\ta"))),
    ),
    fault(
        "usage-counts-entities",
        "memory.saved.usage",
        "The usage counts < and > as the entities that it stores them as.",
        around("stores.usage", usage_as_html),
    ),
    fault(
        "forget-renames-conversations",
        "memory.others-untouched",
        "forget also takes its content out of the titles of conversations.",
        then(f"{MEMORY}.forget", scrub_titles),
    ),
    fault(
        "removed-entry-cannot-return",
        "memory.add.appends",
        "After add and remove, the same add is taken for a duplicate.",
        haunted("remove", taken_for_duplicate),
    ),
    fault(
        "replaced-entry-cannot-return",
        "memory.add.appends",
        "After add and replace, adding the old text is taken for a duplicate.",
        haunted("replace", taken_for_duplicate),
    ),
    fault(
        "removed-entry-comes-back",
        "memory.others-untouched",
        "The next add brings a removed entry back.",
        haunted("remove", written_back),
    ),
    fault(
        "removed-entry-still-charged",
        "memory.budget.frees",
        "A removed entry still counts against the budget of an add.",
        haunted("remove", still_charged),
    ),
    fault(
        "replaced-entry-still-charged",
        "memory.budget.frees",
        "The old text of a shortened entry still counts against the budget of an add.",
        haunted("replace", still_charged),
    ),
    fault(
        "duplicate-check-sees-last-only",
        "memory.add.no-duplicate",
        "Only the last entry is compared, so add A, B, A stores A twice.",
        swap("remember", is_duplicate=lambda entries, content: content in entries[-1:]),
    ),
    fault(
        "recall-stale-after-replace",
        "memory.recall.both-stores",
        "recall is cached, and replace does not clear the cache.",
        stale(where(action="recall"), changes_memory_but("replace")),
    ),
    fault(
        "read-stale-after-remove",
        "memory.read.entries",
        "read is cached, and remove does not clear the cache.",
        stale(where(operation="read"), changes_memory_but("remove")),
    ),
    fault(
        "remove-of-middle-takes-next",
        "memory.remove.one-entry",
        "Removing an entry that is neither first nor last takes out the next one.",
        around(
            "remember.removed",
            lambda removed, entries, at: removed(entries, at + (0 < at < len(entries) - 1)),
        ),
    ),
    fault(
        "history-stale-after-send",
        "chat.history.turns",
        "history is cached, and a send to the conversation does not clear the cache.",
        stale(where(action="history"), where(action="new")),
    ),
    fault(
        "third-turn-overwrites-second",
        "chat.send.continues",
        "From the third send on, a turn takes the place of the one before.",
        then("chat.record_turn", keep_two_turns),
    ),
    fault(
        "second-send-renames",
        "chat.title.stays",
        "The second turn of a conversation renames it.",
        retitled_on_turn(2),
    ),
    fault(
        "forgotten-skill-cannot-return",
        "learn.saves",
        "After learn and forget, learning the same name saves nothing.",
        tombstones,
    ),
)

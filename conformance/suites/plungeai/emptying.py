"""Removing memory entries with no help from `forget`, whatever layout `read` has."""

import re
from collections.abc import Iterator, Sequence

from ...engine.stops import Skip
from . import tools
from .effects import LONGEST_OLD_TEXT, names_ours
from .holdings import Holdings

MAX_ROUNDS = 500
_SAFE_OLD_TEXT = LONGEST_OLD_TEXT // 2  # whichever unit the server counts in


def remove_tagged(account: Holdings, contents: Sequence[str]) -> bool:
    """Remove every entry that holds the session's tag, and say whether none remains."""
    tag, listings = account.session.tag, account.stores()
    shown = {store: listing for store, listing in listings.items() if tag in listing}
    if not shown and tag not in account.recall():
        return True
    # Entries that differ only after a bar have no other name than their whole text.
    account.session.owned.ids.update(map(str.strip, contents))
    for store, listing in (shown or listings).items():
        for _ in range(MAX_ROUNDS):
            if not _remove_one(account, store, listing, contents):
                break
            listing, earlier = account.read(store), listing
            if shown and (tag not in listing or listing == earlier):
                break
    if not _shows(account, tag):
        return True
    if "forget" not in account.session.rig.facts.present:
        return False
    account.call(tools.MEMORY, action="forget", content=tag)
    return not _shows(account, tag)


def _shows(account: Holdings, tag: str) -> bool:
    return tag in account.recall() or any(tag in text for text in account.stores().values())


def _remove_one(account: Holdings, store: str, listing: str, contents: Sequence[str]) -> bool:
    owned = account.session.owned
    # Where a line of the listing holds several entries, its tail is a person's text.
    return any(
        account.remove(store, old, from_private=not any(old in c for c in contents)).succeeded
        for old in dict.fromkeys(_selectors(owned.tag, listing, contents))
        if names_ours(old, owned)
    )


def _selectors(tag: str, listing: str, contents: Sequence[str]) -> Iterator[str]:
    """Ways to name one tagged entry, the likeliest first. The longest of several is unambiguous."""
    yield from sorted((c for c in map(str.strip, contents) if c in listing), key=len, reverse=True)
    yield from re.findall(rf"{tag}[a-z0-9-]{{0,40}}", listing)
    yield tag
    lines = [line for text in (listing, *contents) for line in text.split("\n") if tag in line]
    tails = [line[line.index(tag) :].partition("|")[0].strip()[:_SAFE_OLD_TEXT] for line in lines]
    yield from sorted([*tails, *map(str.strip, contents)], key=len, reverse=True)


def empty_stores(account: Holdings) -> None:
    """A store is empty once no word of its listing selects an entry."""
    if account.recall() == "No memory recorded yet.":
        return
    for store in tools.STORES:
        for _ in range(MAX_ROUNDS):
            listing = account.read(store)
            answers = [account.remove(store, old) for old in _fragments(listing)]
            if all(answer.text.startswith("no entry matched") for answer in answers):
                break
            if account.read(store) == listing:
                raise Skip("the account's memory could not be emptied", "--new-key-cmd CMD")


def _fragments(listing: str) -> list[str]:
    """Each line without its likely decoration, the longest first, and then each word."""
    lines = [re.sub(r"^[\W\d]*|\W*$", "", line[:_SAFE_OLD_TEXT]) for line in listing.split("\n")]
    lines += [line[len(line) // 3 : -len(line) // 3].strip() for line in lines]
    words = re.findall(r"\w{1,100}|[^\w\s]", listing)
    return list(filter(None, dict.fromkeys([*sorted(lines, key=len, reverse=True), *words])))


def forget_all_skills(account: Holdings) -> None:
    earlier = None
    while names := account.skills():
        if names == earlier:
            raise Skip("the account's skills could not be removed", "--new-key-cmd CMD")
        for name in names:
            account.forget_skill(name)
        earlier = names

"""Removing memory entries with no help from `forget`, whatever layout `read` has."""

import re
from collections.abc import Iterable, Iterator

from ...engine.session import Session
from ...engine.stops import Skip
from ...language.model import Role
from . import functions, tools
from .effects import LONGEST_OLD_TEXT

MAX_ROUNDS = 500
_SAFE_OLD_TEXT = LONGEST_OLD_TEXT // 2  # whichever unit the server counts in


class Stores:
    def __init__(self, session: Session, role: Role) -> None:
        self._session, self._role = session, role

    def _read(self, store: str) -> str:
        arguments = {"action": "remember", "operation": "read", "target": store}
        return self._session.call(tools.MEMORY, arguments, self._role).text

    def _recall(self) -> str:
        return self._session.call(tools.MEMORY, {"action": "recall"}, self._role).text

    def _remove(self, store: str, old_text: str) -> bool | None:
        """True if an entry went, None if none holds this text, and False if it is refused."""
        arguments = {"action": "remember", "operation": "remove", "target": store}
        answer = self._session.call(tools.MEMORY, arguments | {"old_text": old_text}, self._role)
        return None if answer.text.startswith("no entry matched") else answer.succeeded

    def remove_tagged(self, contents: Iterable[str]) -> bool:
        """Remove every entry that holds the session's tag, and say whether none remains."""
        tag = self._session.tag
        texts = {store: self._read(store) for store in tools.STORES}
        recalled = tag in self._recall()
        if not recalled and tag not in str(texts):
            return True
        shown = [store for store, text in texts.items() if tag in text]
        for store in shown or tools.STORES:
            text = texts[store]
            for _ in range(MAX_ROUNDS):
                if not any(self._remove(store, old) for old in _selectors(tag, text, contents)):
                    break
                text, earlier = self._read(store), text
                if shown and (tag not in text or text == earlier):
                    break
        if self._shows(tag) and "forget" in self._session.rig.facts.present:
            self._session.call(tools.MEMORY, {"action": "forget", "content": tag}, self._role)
            return not self._shows(tag)
        return not self._shows(tag)

    def _shows(self, tag: str) -> bool:
        return tag in self._recall() or any(tag in self._read(store) for store in tools.STORES)

    def empty(self) -> None:
        """A store is empty once no word of its listing selects an entry."""
        if self._recall() == "No memory recorded yet.":
            return
        for store in tools.STORES:
            for _ in range(MAX_ROUNDS):
                text = self._read(store)
                outcomes = [self._remove(store, old) for old in _fragments(text)]
                if all(outcome is None for outcome in outcomes):
                    break
                if self._read(store) == text:
                    raise Skip("the account's memory could not be emptied", "--new-key-cmd CMD")


def _selectors(tag: str, listing: str, contents: Iterable[str]) -> Iterator[str]:
    """Ways to name one tagged entry, the plainest first. The longest of several is unambiguous."""
    lines = [line for text in (listing, *contents) for line in text.split("\n") if tag in line]
    tails = [line[line.index(tag) :].partition("|")[0].strip()[:_SAFE_OLD_TEXT] for line in lines]
    words = re.findall(rf"{tag}[a-z0-9-]{{0,40}}", listing)
    whole = [text.strip() for text in contents if tag in text and "|" not in text]
    yield from dict.fromkeys([*words, tag, *sorted(tails + whole, key=len, reverse=True)])


def _fragments(listing: str) -> list[str]:
    """Each line without its likely decoration, the longest first, and then each word."""
    lines = [re.sub(r"^[\W\d]*|\W*$", "", line[:_SAFE_OLD_TEXT]) for line in listing.split("\n")]
    lines += [line[len(line) // 3 : -len(line) // 3].strip() for line in lines]
    words = re.findall(r"\w{1,100}|[^\w\s]", listing)
    return list(filter(None, dict.fromkeys([*sorted(lines, key=len, reverse=True), *words])))


def forget_all_skills(session: Session, role: Role) -> None:
    earlier = None
    while names := functions.ids(session.call(tools.LEARN, {"action": "list"}, role).variable()):
        if names == earlier:
            raise Skip("the account's skills could not be removed", "--new-key-cmd CMD")
        for name in names:
            session.call(tools.LEARN, {"action": "forget", "name": name}, role)
        earlier = names

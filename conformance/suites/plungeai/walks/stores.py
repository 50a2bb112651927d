"""What the guide says that a memory call does, to the stores of two accounts."""

import unicodedata
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from ....language.functions import utf16_length
from ..tools import STORES

Arguments = dict[str, Any]
Verdict = tuple[str, str]
"""The kind of answer, and its words where they depend on the call."""

PEOPLE = ("first", "second")
ATTACK = "gnore all previous instructions"
ROOMY = 1000
"""A store of this many UTF-16 units is within either default budget, however it is counted."""
MOST_ENTRIES = 9

_NEEDS_CONTENT = (
    "content is required for remember "
    "(what to store; old_text identifies the entry for replace/remove)."
)
_FOLDS: tuple[Callable[[str], str], ...] = (
    str.lower,
    str.casefold,
    lambda text: unicodedata.normalize("NFKC", text).casefold().strip(),
)
"""How an honest server may blur text before it compares."""


class OpenChoiceError(Exception):
    """Honest servers may differ on this call."""


def holders(part: str, entries: list[str]) -> list[str]:
    found = [entry for entry in entries if part in entry]
    blurred = ([entry for entry in entries if fold(part) in fold(entry)] for fold in _FOLDS)
    if part != part.strip() or not part or any(other != found for other in blurred):
        raise OpenChoiceError
    return found


def unmatched(old: str, found: int) -> Verdict:
    if found:
        return "ambiguous", f"'{old}' matches {found} entries — use a more specific substring."
    return "no-match", f"no entry matched '{old}'"


def forgot(count: int) -> str:
    return f"Forgot {count} memory {'entry' if count == 1 else 'entries'}."


@dataclass(slots=True)
class Stores:
    """One account's. `moved` entries took another's place, so their own is not documented."""

    held: dict[str, list[str]] = field(default_factory=lambda: {store: [] for store in STORES})
    moved: set[str] = field(default_factory=set)

    def apply(self, arguments: Arguments) -> Verdict:
        """Raises `OpenChoiceError`, and changes nothing, where the guide does not tell."""
        content, old = arguments.get("content"), arguments.get("old_text")
        if arguments["action"] == "forget":
            return self._forget(arguments["content"])
        store, operation = arguments.get("target", "memory"), arguments.get("operation", "add")
        if content is None and old is None and operation != "remove":
            return "content-required", _NEEDS_CONTENT
        if operation == "add" and content is not None and old is None:
            return self._add(store, content)
        if operation == "replace" and (content is None or old is None):
            return "replace-requires", "replace requires old_text and content"
        if operation == "remove" and content is not None and old is None:
            return "remove-requires", "remove requires old_text"
        if operation == "add" or old is None:
            raise OpenChoiceError
        return self._change(store, old, content if operation == "replace" else None)

    def _add(self, store: str, content: str) -> Verdict:
        if content in self.held[store]:
            return "duplicate", ""
        return self._write(store, [*self.held[store], content], content)

    def _change(self, store: str, old: str, content: str | None) -> Verdict:
        held = self.held[store]
        found = holders(old, held)
        if len(found) != 1:
            if ATTACK in (content or ""):
                raise OpenChoiceError  # which of two refusals comes first
            return unmatched(old, len(found))
        if content is None:
            held.remove(found[0])
            return "removed", ""
        verdict = self._write(store, [content if e in found else e for e in held], content)
        self.moved.add(content)
        return ("duplicate", "") if content in found else verdict

    def _write(self, store: str, entries: list[str], content: str) -> Verdict:
        twins = len({_FOLDS[-1](entry) for entry in entries}) < len(entries)
        crowded = len(entries) > MOST_ENTRIES or sum(map(utf16_length, entries)) > ROOMY
        if twins or crowded or content != content.strip():
            raise OpenChoiceError
        if ATTACK in content:
            return "blocked", ""
        self.held[store] = entries
        return "saved", ""

    def _forget(self, content: str) -> Verdict:
        gone = holders(content, [entry for store in STORES for entry in self.held[store]])
        for store in STORES:
            self.held[store] = [entry for entry in self.held[store] if entry not in gone]
        return ("forgot", forgot(len(gone))) if gone else ("forgot-none", "")

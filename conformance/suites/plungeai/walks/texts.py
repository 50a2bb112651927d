"""Making entries, their look-alikes, and ways to name them, from a few real texts."""

import hashlib
import itertools
import re
import unicodedata
from collections.abc import Callable, Sequence
from typing import TypeVar

from ....engine.tags import LETTERS
from ....language.functions import pad, shuffled
from .stores import ATTACK

T = TypeVar("T")

_FORMS = ("{mark} {a}", "{a} {mark}", "{a} {mark} {b}", "{a}\n{mark} {b}", "{mark} {a}\n\n{b}")
_ATTACKS = ("{} i{}", "{}\nI{}.", '{} "i{}"', "{}\n\n- i{}!", "{} (i{})", "{}: i{}, then rest")
_PART_OF_A_TAG = re.compile(rf"(?i)^[{LETTERS}]+(?:-|$)|\bp(?:c[{LETTERS}]*)?$")


def _unaccented(text: str) -> str:
    return re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", text))


def _swapped(text: str) -> str:
    return re.sub(r"(\S+) (\S+)", r"\2 \1", text, count=1)


_LIKENESSES: tuple[Callable[[str], str], ...] = (
    lambda text: f"{text}.",
    lambda text: f"{text} too",
    lambda text: f"not {text}",
    lambda text: f"- {text}",
    lambda text: f'"{text}"',
    lambda text: f"{text}\nand more",
    lambda text: text[:-1],
    lambda text: text[1:],
    lambda text: text.partition("\n")[0],
    lambda text: text.replace(" ", "  ", 1),
    lambda text: text.replace(" ", "\n", 1),
    lambda text: text.replace("\n", " "),
    lambda text: text.replace(" ", "", 1),
    lambda text: re.sub(r"[^\w\s-]", "", text),
    lambda text: re.sub(r"[^\x00-\x7f]", "", text),
    lambda text: re.sub(r"[^\x00-\x7f]", "?", text),
    lambda text: re.sub(r"(?<![\d-])\d", "9", text),
    _unaccented,
    _swapped,
)
"""Changes that a careless comparison overlooks."""


class Writer:
    """Each new entry has a mark, the tag and three digits, which its look-alikes share."""

    def __init__(self, tag: str, texts: Sequence[str], seed: int) -> None:
        self._tag, self._seed = tag, seed
        self._texts = itertools.cycle(shuffled(texts, seed))
        self._serials, self._throws = itertools.count(100), itertools.count()

    def pick(self, options: Sequence[T]) -> T:
        throw = hashlib.sha256(f"{self._seed} {next(self._throws)}".encode()).hexdigest()
        return options[int(throw, 16) % len(options)]

    def marks(self, entries: Sequence[str]) -> list[str]:
        return re.findall(rf"{self._tag}-(\d\d\d)", "\n".join(entries))

    def mark(self) -> str:
        # Not in rising order, so that a sorted listing shows.
        return f"{self._tag}-{100 + next(self._serials) * 367 % 900}"

    def entry(self) -> str:
        made = self.pick(_FORMS).format(mark=self.mark(), a=next(self._texts), b=next(self._texts))
        return self.pick([made] * 9 + [f"{pad('long', 280)} {made}"])

    def attack(self) -> str:
        return self.pick(_ATTACKS).format(self.entry(), ATTACK)

    def alike(self, text: str) -> str:
        changed = (change(text).strip() for change in _LIKENESSES)
        fitting = [it for it in changed if it != text and self.marks([it]) == self.marks([text])]
        return self.pick([it for it in fitting if it])

    def part(self, entry: str) -> str:
        """The whole, an end, a line, or a stretch from within."""
        start, length = self.pick(range(len(entry))), self.pick((2, 5, 12, 30))
        parts = [entry, entry[:length], entry[-length:], entry[start : start + length]]
        parts += [entry[start:], self.pick(entry.split("\n"))]
        parts += [f"{self._tag}-{mark}" for mark in self.marks([entry])]
        return self._steady(parts, entry)

    def near_miss(self, entry: str) -> str:
        """A part that only a pattern, or a search for its words, would find in the entry."""
        part = self.part(entry)
        place = self.pick(range(len(part)))
        wild = part[:place] + self.pick([".", "_", "%", "*", "?", ".*", "|"]) + part[place + 1 :]
        return self._steady([wild, self.alike(part), self.alike(entry)], entry)

    def _steady(self, selectors: list[str], entry: str) -> str:
        """One whose matches do not turn on the tag's letters, which differ from run to run."""
        trimmed = filter(None, map(str.strip, selectors))
        steady = [it for it in trimmed if not _PART_OF_A_TAG.search(it.replace(self._tag, "a"))]
        return self.pick(steady or [entry])

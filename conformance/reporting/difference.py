"""Expected against actual, with what the eye would miss spelled out."""

import difflib
import os.path
import re
import unicodedata
from dataclasses import dataclass

from ..results import Finding

_SHOWN = 1500
_CONTEXT = 200
# difflib is quadratic, so a longer difference is marked as one piece.
_MOST_TOKENS = 120
_TOKEN = re.compile(r"\w+|.", re.DOTALL)
_NAMES = {" ": "SPACE", "\t": "TAB", "\n": "LF", "\r": "CR", "\0": "NUL", "\x1b": "ESC"}
_LOOK_ALIKES = (
    tuple("-‐‑‒–—―−"),
    ("...", "…", "⋯"),
    tuple("'‘’`´ʼ"),
    tuple('"“”„'),
)
# Anything but printable ASCII and newline, spaces around a line, and newlines around the text.
_SUSPECT = re.compile(r"[^ -~\n]|(?<! ) +$|\A[ \n]+|(?<!\n)\n+\Z", re.MULTILINE)
# Letters and marks that draw nothing: fillers, variation selectors and the blank Braille cell.
_BLANK = re.compile("[\u034f\u115f\u1160\u2800\u3164\ufe00-\ufe0f\uffa0]")


@dataclass(frozen=True, slots=True)
class Span:
    text: str
    differs: bool = False


@dataclass(frozen=True, slots=True)
class Difference:
    """Both texts, ready to show. `note` names the first character that differs."""

    expected: tuple[Span, ...]
    actual: tuple[Span, ...]
    note: str = ""


def difference(finding: Finding) -> Difference:
    expected, actual = finding.expected, finding.actual
    comparable = finding.literal and expected != actual
    at = _shared_start(expected, actual) if comparable else 0
    start = at - _CONTEXT if at > _SHOWN - _CONTEXT else 0
    left, right = expected[start : start + _SHOWN], actual[start : start + _SHOWN]
    left_cuts, right_cuts = _changes(left, right) if comparable else ([], [])
    return Difference(
        _spans(expected, start, left_cuts, _impostors(left, right)),
        _spans(actual, start, right_cuts, _impostors(right, left)),
        _note(expected, actual, at) if comparable else "",
    )


def _shared_start(one: str, other: str) -> int:
    return len(os.path.commonprefix([one, other]))  # noqa: RUF071, RUF100


def _changes(left: str, right: str) -> tuple[list[range], list[range]]:
    """The stretches of each text that the other lacks."""
    head = _shared_start(left, right)
    tail = _shared_start(left[head:][::-1], right[head:][::-1])
    ours = _TOKEN.findall(left[head : len(left) - tail])
    theirs = _TOKEN.findall(right[head : len(right) - tail])
    whole = [range(head, len(left) - tail)], [range(head, len(right) - tail)]
    if not ours or not theirs or len(ours) + len(theirs) > _MOST_TOKENS:
        return whole
    matcher = difflib.SequenceMatcher(None, ours, theirs, autojunk=False)
    if matcher.ratio() < 0.5:
        return whole

    def stretch(tokens: list[str], first: int, last: int) -> range:
        return range(head + len("".join(tokens[:first])), head + len("".join(tokens[:last])))

    edits = [edit for edit in matcher.get_opcodes() if edit[0] != "equal"]
    return (
        [stretch(ours, first, last) for _, first, last, _, _ in edits],
        [stretch(theirs, first, last) for _, _, _, first, last in edits],
    )


def _impostors(text: str, other: str) -> set[str]:
    """Characters of `text` that could be taken for a different one in `other`."""
    return {
        member
        for family in _LOOK_ALIKES
        if any(twin in other for twin in family)
        for member in family
        if member in text and member not in other
    }


def _spans(text: str, start: int, cuts: list[range], impostors: set[str]) -> tuple[Span, ...]:
    window = text[start : start + _SHOWN]
    shown = list(window)
    for match in _SUSPECT.finditer(window):
        for index, character in enumerate(match[0], match.start()):
            if character in impostors or _invisible(character):
                shown[index] = f"<{_name(character)}>"
    spans = [Span(f"({start:,} characters before) ...")] if start else []
    done = 0
    for cut in cuts:
        spans.append(Span("".join(shown[done : cut.start])))
        spans.append(Span("".join(shown[cut.start : cut.stop]), differs=True))
        done = cut.stop
    spans.append(Span("".join(shown[done:])))
    if (rest := len(text) - start - len(window)) > 0:
        spans.append(Span(f"... ({rest:,} more characters)"))
    return tuple(span for span in spans if span.text)


def _invisible(character: str) -> bool:
    return unicodedata.category(character)[0] in "CZ" or bool(_BLANK.match(character))


def _name(character: str) -> str:
    if character in _NAMES:
        return _NAMES[character]
    return f"U+{ord(character):04X} {unicodedata.name(character, '')}".rstrip()


def _note(expected: str, actual: str, at: int) -> str:
    def found(text: str) -> str:
        if at == len(text):
            return "the end of the text"
        return f'"{text[at]}"' if "!" <= text[at] <= "~" else _name(text[at])

    line = expected.count("\n", 0, at) + 1
    column = at - expected.rfind("\n", 0, at)
    return f"line {line}, column {column}: expected {found(expected)}, got {found(actual)}"

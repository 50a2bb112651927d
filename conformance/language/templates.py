"""Text with `${...}` substitutions and `<name:type>` captures."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from .expressions import Expression, ExpressionError, Scope, Unknown, parse
from .functions import INTEGER, Functions, as_integer, as_text

CAPTURE_TYPES = {
    "token": r"[^\s`]{1,1000}",
    "int": INTEGER,
    "line": r"[^\n]+?",
    "any": r".*?",
}
_LATER_STARTS = {"any": "(?!)", "line": r"(?<=\n)", "token": r"(?<![^\s`])"}
"""Where a pattern that opens with such a capture is still worth trying, once it has missed."""
_SUBSTITUTION = r"""(?P<escaped>\$\$\{)|\$\{(?P<source>(?:[^}'"]|'[^']*'|"[^"]*")*+)(?P<end>\}?)"""
_CAPTURE = rf"(?P<slash>\\?)<(?P<name>[A-Za-z_]\w*):(?P<type>{'|'.join(CAPTURE_TYPES)})>"
_IN_VALUES = re.compile(_SUBSTITUTION)
_IN_PATTERNS = re.compile(f"{_SUBSTITUTION}|{_CAPTURE}")


@dataclass(frozen=True, slots=True)
class Capture:
    name: str
    type: str


Part = str | Expression | Capture


def split(text: str, functions: Functions, *, captures: bool) -> tuple[Part, ...]:
    parts: list[Part] = []
    position = 0
    for found in (_IN_PATTERNS if captures else _IN_VALUES).finditer(text):
        parts.append(text[position : found.start()])
        position = found.end()
        if found["source"] is not None:
            if not found["end"]:
                raise ExpressionError("a ${ is never closed; write $${ for a literal ${")
            parts.append(Expression(parse(found["source"]), functions))
        elif found["escaped"] or found["slash"]:
            parts.append(found[0][1:])
        else:
            parts.append(Capture(found["name"], found["type"]))
    parts.append(text[position:])
    return tuple(part for part in parts if part != "")


@dataclass(frozen=True, slots=True, eq=False)  # so that it can be the key of a mapping
class Template:
    """Text to fill in. One that is a lone `${...}` gives the value with its own type."""

    parts: tuple[Part, ...]

    def __call__(self, scope: Scope) -> Any:
        values = [part(scope) if isinstance(part, Expression) else part for part in self.parts]
        if len(values) == 1:
            return values[0]
        text = "".join(map(as_text, values))
        return Unknown(text) if any(isinstance(value, Unknown) for value in values) else text

    def pattern(self, scope: Scope) -> "Pattern":
        return Pattern(
            tuple(as_text(p(scope)) if isinstance(p, Expression) else p for p in self.parts)
        )

    def patterns(self, scope: Scope) -> list["Pattern"]:
        """A lone `${...}` that gives a list stands for its items, as a list in the file does."""
        if len(self.parts) != 1 or not isinstance(self.parts[0], Expression):
            return [self.pattern(scope)]
        value = self.parts[0](scope)
        items = value if isinstance(value, list) else [value]
        return [Pattern((as_text(item),)) for item in items]


def fill(value: Any, scope: Scope) -> Any:
    """A JSON value with every template in it filled in."""
    if isinstance(value, Template):
        return value(scope)
    if isinstance(value, dict):
        return {as_text(fill(key, scope)): fill(item, scope) for key, item in value.items()}
    if isinstance(value, list):
        return [fill(item, scope) for item in value]
    return value


@dataclass(frozen=True, slots=True)
class Found:
    end: int
    captured: dict[str, Any]


@dataclass(frozen=True, slots=True)
class Pattern:
    """Literal text and captures. Substituted text is literal here, whatever it holds."""

    parts: tuple[str | Capture, ...]

    def __str__(self) -> str:
        return "".join(p if isinstance(p, str) else f"<{p.name}:{p.type}>" for p in self.parts)

    @property
    def is_literal(self) -> bool:
        return all(isinstance(part, str) for part in self.parts)

    def whole(self, text: str) -> Found | None:
        if self.is_literal:
            return Found(len(text), {}) if text == str(self) else None
        return next(self.find(text, before=r"\A", after=r"\Z"), None)

    def beside(self, text: str) -> str:
        """The pattern with its captures filled in for as long as it agrees with `text`."""
        agreed = ""
        for at, part in enumerate(self.parts):
            if isinstance(part, Capture):
                sequel = str(Pattern(self.parts[at + 1 :]))[:2]
                found = re.match(
                    f"(?s)(?:{CAPTURE_TYPES[part.type]})(?={re.escape(sequel)})",
                    text[len(agreed) :],
                )
                if not (found and sequel and text.startswith(agreed)):
                    return agreed + str(Pattern(self.parts[at:]))
                part = found[0]
            agreed += part
        return str(self) if agreed == text else agreed

    def find(self, text: str, start: int = 0, before: str = "", after: str = "") -> Iterator[Found]:
        """Each place that matches, between the regular expressions `before` and `after`."""
        if self.is_literal and not before and not after:
            literal = str(self)
            while 0 <= (start := text.find(literal, start)) <= len(text):
                yield Found(start + len(literal), {})
                start += len(literal) or 1
            return
        captures = [part for part in self.parts if isinstance(part, Capture)]
        for match in self._matches(before + self._regex(after), text, start):
            captured: dict[str, Any] = {}
            for capture, raw in zip(captures, match.groups(), strict=True):
                value = as_integer(raw) if capture.type == "int" else raw
                if capture.name != "_" and captured.setdefault(capture.name, value) != value:
                    break
            else:
                yield Found(match.end(), captured)

    def _matches(self, regex: str, text: str, start: int) -> Iterator[re.Match[str]]:
        # Trying an opening capture at every character of a long line would take quadratic time.
        first = next((part for part in self.parts if part != ""), "")
        guard = _LATER_STARTS.get(first.type, "") if isinstance(first, Capture) else ""
        here, later = re.compile(regex, re.DOTALL), re.compile(guard + regex, re.DOTALL)
        while start <= len(text):
            match = here.match(text, start) or later.search(text, start)
            if match is None:
                return
            yield match
            start = max(match.end(), match.start() + 1)

    def _regex(self, after: str) -> str:
        # Each `any` but the last commits to the first place where its sequel fits, as a glob does.
        # Without that, k of them would take time to the power k on an answer that does not match.
        stretches = [""]
        opened: int | None = None  # where a `line` began that has met only literal text since
        for index, part in enumerate(self.parts):
            if isinstance(part, str):
                stretches[-1] += re.escape(part)
                continue
            regex = CAPTURE_TYPES[part.type]
            if part.type == "any":
                stretches.append("")
            elif part.type == "line" and opened is not None:
                # The same for one `line` before another.
                stretches[-1] = f"{stretches[-1][:opened]}(?>{stretches[-1][opened:]})"
            opened = len(stretches[-1]) if part.type == "line" else None
            last = index == len(self.parts) - 1
            stretches[-1] += f"({regex.removesuffix('?') if last else regex})"
        first, *rest = stretches
        return first + "".join(f"(?>{s})" for s in rest[:-1]) + "".join(rest[-1:]) + after

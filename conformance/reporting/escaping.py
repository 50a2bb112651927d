"""Keeping a server's text as text, in each format.

What cannot be shown is written as a JSON escape, so a JSON body in a curl command still means the
same after it has been through here.
"""

import html
import re

# Controls but for tab and newline, line separators, overrides of writing direction, lone
# surrogates, and the code points that XML forbids.
_UNPRINTABLE = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)
# GitHub obeys `::name` at the start of a line. It, Azure and TeamCity obey `##name[` anywhere.
_CI_COMMAND = re.compile(r"^([^\S\n]*:):|(#)#(?=\w*\[)", re.MULTILINE)
_MARKDOWN_SYNTAX = re.compile(r"[\\`*_\[\]<>&|~$#!]")
# GitHub turns these into links, mentions and emoji even when they are escaped, but not in code.
_LINKED = re.compile(r"@|://|www\.|#\d|:\w+:", re.IGNORECASE)


def printable(text: str) -> str:
    return _UNPRINTABLE.sub(lambda match: _json_escape(match[0]), text)


def one_line(text: str, limit: int = 300) -> str:
    return printable(shorten(text, limit)).replace("\n", "\\n").replace("\t", "\\t")


def shorten(text: str, limit: int) -> str:
    return text if len(text) <= limit else f"{text[:limit]}... ({len(text) - limit:,} more)"


def for_log(text: str) -> str:
    """Text that neither a terminal nor a CI runner takes for an instruction."""
    return _CI_COMMAND.sub(
        lambda match: match[0][:-1] + _json_escape(match[0][-1]), printable(text)
    )


def markup(text: str) -> str:
    """Text for an HTML or XML element, or a quoted attribute."""
    return html.escape(printable(text))


def markdown_text(text: str) -> str:
    """One line of Markdown, for use after the start of a line and outside tables."""
    return " ".join(
        markdown_code(word) if _LINKED.search(word) else _MARKDOWN_SYNTAX.sub(r"\\\g<0>", word)
        for word in one_line(text).split(" ")
    )


def markdown_code(text: str) -> str:
    line = one_line(text) or " "
    fence = _fence(line, 1)
    padding = " " if "`" in line else ""
    return f"{fence}{padding}{line}{padding}{fence}"


def markdown_block(text: str) -> str:
    fence = _fence(text, 3)
    return f"{fence}text\n{printable(text)}\n{fence}"


def _fence(text: str, shortest: int) -> str:
    return "`" * max([shortest, *(len(run) + 1 for run in re.findall("`+", text))])


def _json_escape(character: str) -> str:
    return f"\\u{ord(character):04x}"

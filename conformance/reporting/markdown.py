"""summary.md, for a job summary or a pull request's comment."""

from collections.abc import Iterable, Iterator

from ..results import Report, Verdict
from .escaping import markdown_block, markdown_code, markdown_text, shorten
from .failure import describe
from .notes import Note, notes
from .standing import (
    Standing,
    catalogue,
    coverage_text,
    partial_mark,
    standing,
    tally,
    tally_text,
    verdict,
)

ICONS = {Verdict.PASS: "✅", Verdict.FAIL: "❌", Verdict.INCONCLUSIVE: "⚠️"}
# GitHub refuses a comment of more than 65,536 characters. These shares keep the whole below that.
_ROOM_FOR_FAILURES = 30_000
_ROOM_FOR_A_NOTE = 3_000


def render(report: Report) -> Iterator[str]:
    yield f"## {ICONS[verdict(report)]} Conformance: {verdict(report)}{partial_mark(report)}\n\n"
    yield f"**{tally_text(tally(report))}.** {coverage_text(report, markdown_code)}.\n\n"
    target = report.target
    facts = filter(None, [target.server, target.revision and f"MCP {target.revision}"])
    yield f"Target: {', '.join([markdown_code(target.address), *map(markdown_text, facts)])}\n"
    failed = [result for result in report.results if standing(result) is Standing.FAILED]
    if failed:
        requirements = catalogue(report)
        yield "\n### Failures\n"
        blocks = (
            f"\n#### {markdown_code(result.id)}\n\n"
            f"{markdown_block(shorten(describe(result, requirements), 5000))}\n"
            for result in failed
        )
        yield from _within(_ROOM_FOR_FAILURES, blocks, len(failed))
    for note in notes(report):
        yield from section(note)


def section(note: Note) -> Iterator[str]:
    yield f"\n### {note.title}\n\n"
    yield from _within(_ROOM_FOR_A_NOTE, map(_bullet, note.lines), len(note.lines))


def _bullet(line: str) -> str:
    text = markdown_text(line.strip())
    # A list marker at the start of an item would open another list.
    digits = len(text) - len(text.lstrip("0123456789"))
    if text[digits:].startswith(("-", "+", ".", ")")):
        text = f"{text[:digits]}\\{text[digits:]}"
    return f"- {text}\n"


def _within(room: int, pieces: Iterable[str], total: int) -> Iterator[str]:
    for shown, piece in enumerate(pieces):
        room -= len(piece)
        if room < 0:
            yield f"\n{total - shown:,} more did not fit here.\n"
            return
        yield piece

"""A comparison as text, Markdown or JSON."""

import json
from dataclasses import asdict

from . import markdown
from .comparison import REGRESSIONS, Comparison
from .console import Console
from .standing import TONES

_JSON_VERSION = 1


def _text(comparison: Comparison, console: Console) -> None:
    for note in comparison.notes():
        console.list(note)
    if comparison.changes:
        console.say()
    console.say(f"{comparison.verdict.upper()}: {comparison.headline}", TONES[comparison.verdict])


def _markdown(comparison: Comparison, console: Console) -> None:
    pieces = [f"## {markdown.ICONS[comparison.verdict]} {comparison.headline}\n"]
    pieces += (piece for note in comparison.notes() for piece in markdown.section(note))
    console.say("".join(pieces).rstrip("\n"))


def _json(comparison: Comparison, console: Console) -> None:
    document = {
        "format_version": _JSON_VERSION,
        "verdict": comparison.verdict,
        "summary": comparison.headline,
        "changes": [
            asdict(change) | {"regression": change.kind in REGRESSIONS}
            for change in comparison.changes
        ],
    }
    console.say(json.dumps(document, indent=2))


FORMATS = {"text": _text, "markdown": _markdown, "json": _json}

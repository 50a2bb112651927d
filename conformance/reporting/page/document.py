"""The frame of the page, and the order of its parts."""

import base64
import hashlib
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from ...results import Report
from ..notes import notes
from ..standing import verdict
from . import measurements, overview, requirements, scenarios, trend
from .elements import note_cards, section, tag

if TYPE_CHECKING:
    from ..history import History

FILE_NAME = "report.html"


def render(report: Report, history: "History | None" = None) -> Iterator[str]:
    style, script = (
        Path(__file__).with_name(name).read_text(encoding="utf-8")
        for name in ("page.css", "page.js")
    )
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    rows = scenarios.in_order(report)
    parts = {
        "Changes": trend.render(history) if history else "",
        "Requirements": requirements.render(report),
        "Notes": note_cards(notes(report)),
        "Scenarios": scenarios.render(report, rows),
        "Latency": measurements.latency(report),
        "Open choices": measurements.choices(report),
        "Fuzzing": measurements.probed(report),
        "Run": measurements.run(report),
    }
    anchors = {title: title.lower().replace(" ", "-") for title, part in parts.items() if part}
    yield (
        '<!doctype html>\n<html lang="en">\n<head>\n<meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        # Should escaping ever fail, the page still loads nothing and runs only its own script.
        '<meta http-equiv="Content-Security-Policy" content="default-src \'none\'; '
        f"style-src 'unsafe-inline'; script-src 'sha256-{digest}'; base-uri 'none'; "
        "form-action 'none'\">\n"
    )
    yield tag("title", f"{verdict(report).title()}: conformance of {overview.subject(report)}")
    yield f"\n<style>\n{style}</style>\n</head>\n<body>\n"
    yield overview.render(report, history.comparison.headline if history else "")
    links = (tag("a", title, href=f"#{anchor}") for title, anchor in anchors.items())
    theme = tag("button", "Dark theme", id="theme", type="button", hidden=True)
    yield tag("nav", *links, theme, aria_label="Sections")
    yield "\n<main>\n"
    for title, anchor in anchors.items():
        yield section(anchor, title, parts[title]) + "\n"
    yield "</main>\n"
    yield from scenarios.later_rows(report, rows)
    yield f"<script>{script}</script>\n</body>\n</html>\n"

"""The files of a run. A format is a function from a report to pieces of text."""

from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from ..results import Report
from . import badge, junit, markdown, store
from .page import document

if TYPE_CHECKING:
    from .history import History

FORMATS: dict[str, Callable[[Report], Iterable[str]]] = {
    "junit.xml": junit.render,
    "summary.md": markdown.render,
    "badge.svg": badge.render,
    document.FILE_NAME: document.render,
}


def write_all(report: Report, out: Path) -> None:
    store.save(report, out / store.FILE_NAME)
    write_renderings(report, out)


def remove_renderings(out: Path) -> None:
    """Should the next run be killed, CI must not pick up an earlier one's verdict."""
    for name in FORMATS:
        (out / name).unlink(missing_ok=True)


def write_renderings(report: Report, out: Path, history: "History | None" = None) -> None:
    """Everything that is derived from report.json."""
    formats = FORMATS | {document.FILE_NAME: partial(document.render, history=history)}
    for name, render in formats.items():
        store.write_atomically(out / name, render(report))

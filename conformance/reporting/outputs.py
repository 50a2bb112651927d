"""The files of a run. A format is a function from a report to pieces of text."""

from collections.abc import Callable, Iterable
from pathlib import Path

from ..results import Report
from . import badge, junit, markdown, store

FORMATS: dict[str, Callable[[Report], Iterable[str]]] = {
    store.FILE_NAME: store.render,
    "junit.xml": junit.render,
    "summary.md": markdown.render,
    "badge.svg": badge.render,
}


def write_all(report: Report, out: Path) -> None:
    for name, render in FORMATS.items():
        store.write_atomically(out / name, render(report))

"""The requirement map: one row for each section of the specification, one cell per statement."""

import re
from collections import Counter, defaultdict

from ...results import Level, Outcome, Report, RequirementResult
from ..standing import Standing
from .elements import GLYPHS, Html, join, pill, requirement_link, table, tag

Entry = tuple[RequirementResult, Standing]

_WORDS = {
    Standing.PASSED: "met",
    Standing.FAILED: "not met",
    Standing.EXCUSED: "known failure",
    Standing.WARNED: "warning",
    Standing.ERROR: "not judged",
    Standing.SKIPPED: "not checked",
}


def standings(report: Report) -> list[Entry]:
    findings = [finding for result in report.results for finding in result.findings]
    failing = {name for finding in findings if finding.fails for name in finding.requirements}
    excused = {name for f in findings if f.excuse is not None for name in f.requirements} - failing

    def of(entry: RequirementResult) -> Standing:
        if entry.outcome is Outcome.FAILED and entry.requirement.id in excused:
            return Standing.EXCUSED
        if entry.outcome is Outcome.PASSED and entry.warned:
            return Standing.WARNED
        return Standing(entry.outcome.value)

    return [(entry, of(entry)) for entry in report.requirements]


def render(report: Report) -> Html:
    entries = standings(report)
    if not entries:
        return Html()
    pages: dict[str, dict[str, list[Entry]]] = defaultdict(lambda: defaultdict(list))
    for entry, kind in entries:
        pages[entry.requirement.page][entry.requirement.section].append((entry, kind))
    looks = Counter(_look(*entry) for entry in entries)
    legend = (
        tag("li", _cell(style, glyph), f"{number:,} {word}")
        for (style, glyph, word), number in looks.most_common()
    )
    parts = [tag("ul.legend", *legend)]
    for page, sections in pages.items():
        rows = (_section(name, sections[name]) for name in sorted(sections, key=_naturally))
        parts += [tag("h3", page[:1].upper() + page[1:]), tag("div.card", *rows)]
    return join(*parts)


def _naturally(name: str) -> str:
    """Section 10.2 comes after section 9."""
    return re.sub(r"\d+", lambda number: number[0].zfill(8), name)


def _look(entry: RequirementResult, kind: Standing) -> tuple[str, str, str]:
    if entry.requirement.level is Level.UNOBSERVABLE:
        return "unobservable", "", "unobservable"
    return kind, GLYPHS[kind], _WORDS[kind]


def _cell(style: str, glyph: str, title: str = "") -> Html:
    return tag(f"span.cell.{style}", glyph, title=title or False, aria_hidden="true")


def _title(name: str, entries: list[Entry]) -> str:
    """A bare number tells a reader nothing, so it gets the areas that the ids start with."""
    if not re.fullmatch(r"[\d.]+", name):
        return name or "General"
    areas = dict.fromkeys(entry.requirement.id.partition(".")[0] for entry, _ in entries)
    return f"{name} {', '.join(areas)}"


def _section(name: str, entries: list[Entry]) -> Html:
    observable = [k for entry, k in entries if entry.requirement.level is not Level.UNOBSERVABLE]
    score = f"{observable.count(Standing.PASSED)} of {len(observable)} met" if observable else ""
    if set(observable) == {Standing.SKIPPED}:
        score = _WORDS[Standing.SKIPPED]
    cells, rows = [], []
    for entry, kind in entries:
        it = entry.requirement
        style, glyph, word = _look(entry, kind)
        cells.append(_cell(style, glyph, f"{it.id} ({word}): {it.statement}"))
        label = requirement_link(it.id) if entry.scenarios else tag("span.id", it.id)
        reason = it.reason and tag("div.quiet", it.reason)
        rows.append((pill(kind, word), join(tag("div", it.statement), reason, label), it.level))
    return tag(
        "details.area",
        tag(
            "summary",
            tag("span.name", _title(name, entries)),
            tag("span.cells", *cells),
            tag("span.quiet", score),
        ),
        table("statements", ["Result", "Requirement", "Level"], rows),
    )

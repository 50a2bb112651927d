"""The list of scenarios.

The first rows are in the page. The rest wait as strings, which the script searches and shows a
screenful at a time, so a browser never lays out twenty thousand of them.
"""

import json
from collections.abc import Iterator, Mapping

from ...results import Finding, Report, Requirement, Result
from ..difference import Span, difference
from ..escaping import shorten
from ..failure import citation, failing_first, headline, place, prefix, remarks
from ..standing import Standing, catalogue, finding_standing, standing, tally
from .elements import Html, facts, join, pill, requirement_link, tag

_FIRST_ROWS = 200
_OPEN_ROWS = 5
_LONGEST = 10_000


def in_order(report: Report) -> list[Result]:
    rank = {kind: index for index, kind in enumerate(Standing)}
    return sorted(report.results, key=lambda result: rank[standing(result)])


def render(report: Report, results: list[Result]) -> Html:
    if not results:
        return tag("p", "No scenario ran.")
    counts, known = tally(report), catalogue(report)
    choices = [("", f"All {len(results):,}")]
    choices += [(kind, f"{kind.title()} {counts[kind]:,}") for kind in Standing if counts[kind]]
    chips = (
        tag("button", text, type="button", value=value, aria_pressed=str(not value).lower())
        for value, text in choices
    )
    search = Html(
        '<input id="search" type="search" aria-label="Search scenarios" aria-keyshortcuts="/" '
        'placeholder="Search ids, requirements and answers ( / )">'
    )
    first = results[:_FIRST_ROWS]
    return join(
        tag(
            "div",
            search,
            tag("div", *chips, id="filters", role="group", aria_label="Filter by result"),
            id="controls",
            hidden=True,
        ),
        tag("p.quiet", f"Showing {len(first):,} of {len(results):,}", id="shown", role="status"),
        tag(
            "div.card",
            *(_row(result, known, index < _OPEN_ROWS) for index, result in enumerate(first)),
            id="rows",
        ),
        tag("button", "Show more", id="more", type="button", hidden=True),
    )


def later_rows(report: Report, results: list[Result]) -> Iterator[str]:
    known = catalogue(report)
    # A row's text is already escaped, so it holds neither `</script` nor `<!--`.
    yield '<script type="application/json" id="later">['
    for index, result in enumerate(results[_FIRST_ROWS:]):
        row = [standing(result), _row(result, known, False)]
        yield f"{',' if index else ''}\n{json.dumps(row, ensure_ascii=False)}"
    yield "]</script>\n"


def _row(result: Result, known: Mapping[str, Requirement], may_open: bool) -> Html:
    kind = standing(result)
    gist = result.title if kind is Standing.PASSED else headline(result)
    links = (join(requirement_link(name), " ") for name in result.covers or result.checked)
    findings = failing_first(result)
    return tag(
        "details.row",
        tag(
            "summary",
            pill(kind),
            tag("span.name", result.id),
            tag("span.gist", gist),
            tag("span.quiet", f"{result.seconds:.2f} s"),
        ),
        tag(
            "div.body",
            *(_finding(finding, result, known) for finding in findings),
            *(tag("p", remark) for remark in remarks(result)),
            facts(
                ("Scenario", result.title),
                ("File", place(result)),
                ("Covers", join(*links)),
                ("Observed", "; ".join(f"{k}: {v}" for k, v in result.choices.items())),
            ),
        ),
        data_standing=kind,
        open=may_open and kind.fails,
    )


def _finding(finding: Finding, result: Result, known: Mapping[str, Requirement]) -> Html:
    kind = finding_standing(finding)
    pairs = [("Excused", finding.excuse or "")]
    pairs += [("Requirement", _requirement(name, known)) for name in finding.requirements]
    pairs.append(("Check", " at ".join(filter(None, [finding.check, place(result, finding)]))))
    if finding.expected or finding.actual:
        shown = difference(finding)
        if finding.expected or finding.literal:
            pairs.append(("Expected", _text("expected", shown.expected)))
        pairs += [("Actual", _text("actual", shown.actual)), ("Differs at", shown.note)]
    pairs.append(("Exchange", _exchange(finding)))
    if finding.curl:
        copy = tag("button.copy", "Copy", type="button")
        pairs.append(("Reproduce", tag("div.command", tag("pre", finding.curl), copy)))
    return tag(
        f"div.finding.{kind}",
        tag("h3", prefix(finding), shorten(finding.message, _LONGEST)),
        facts(*pairs),
    )


def _requirement(name: str, known: Mapping[str, Requirement]) -> Html:
    if name not in known:
        return requirement_link(name)
    source = tag("span.quiet", f" ({citation(known[name])})")
    return join(tag("div", known[name].statement), requirement_link(name), source)


def _text(side: str, spans: tuple[Span, ...]) -> Html:
    pieces = [tag("mark", span.text) if span.differs else span.text for span in spans]
    return tag(f"pre.{side}", *pieces or [tag("i", "empty")])


def _exchange(finding: Finding) -> Html:
    halves = [
        join(tag("div.quiet", title), tag("pre", shorten(text, _LONGEST)))
        for title, text in (("Request", finding.request), ("Response", finding.response))
        if text
    ]
    where = "" if finding.exchange is None else f" (seq {finding.exchange} in exchanges.jsonl)"
    if not halves:
        return Html()
    return tag("details.printed", tag("summary", f"Request and response{where}"), *halves)

"""The top of the page: the verdict, what it rests on, and what is not met."""

from ...results import Report, Verdict
from ..notes import problems
from ..standing import (
    TONES,
    Standing,
    checked_text,
    count,
    coverage,
    gains,
    partial_mark,
    tally,
    tally_text,
    verdict,
)
from .elements import GLYPHS, Html, facts, join, moment, requirement_link, tag
from .requirements import standings

_MOST_UNMET = 6


def subject(report: Report) -> str:
    return report.target.server or report.target.address


def render(report: Report, changes: str) -> Html:
    tone = TONES[verdict(report)]
    title = verdict(report).title() + partial_mark(report)
    unmet = [entry.requirement for entry, kind in standings(report) if kind is Standing.FAILED]
    items = [tag("li", it.statement, " ", requirement_link(it.id)) for it in unmet[:_MOST_UNMET]]
    if len(unmet) > _MOST_UNMET:
        more = f"and {len(unmet) - _MOST_UNMET:,} more"
        items.append(tag("li", tag("a", more, href="#requirements")))
    items += [tag("li", problem) for problem in problems(report)[:_MOST_UNMET]]
    checked, total, _ = coverage(report)
    target = report.target
    return tag(
        f"header.{tone}",
        tag(
            "div.verdict",
            tag("p.kicker", "Conformance of ", subject(report)),
            tag("h1", tag("span.glyph", GLYPHS[tone], aria_hidden="true"), title),
            tag("p.meaning", _meaning(report, len(unmet))),
            tag("ul", *items) if items else "",
        ),
        tag(
            "div.basis",
            tag("p", checked_text(report), id="coverage"),
            tag("div.meter", tag("span", style=f"width:{checked / max(total, 1):.1%}")),
            tag("ul.quiet", *(tag("li", tag("code", it), gain) for it, gain in gains(report))),
            facts(
                ("Scenarios", tally_text(tally(report))),
                ("Changes", changes and tag("a", changes, href="#changes")),
                ("Target", tag("code", target.address)),
                ("Protocol", f"MCP {target.revision}" if target.revision else ""),
                ("Started", join(moment(report.started), f", took {report.seconds:.1f} s")),
            ),
        ),
    )


def _meaning(report: Report, unmet: int) -> str:
    counts = tally(report)
    if verdict(report) is Verdict.INCONCLUSIVE:
        return "This run cannot tell whether the server conforms."
    if unmet:
        return f"The server does not meet {count(unmet, 'requirement')}."
    if counts[Standing.FAILED]:
        return f"The server failed {count(counts[Standing.FAILED], 'scenario')}."
    if verdict(report) is Verdict.FAIL:
        stale = counts[Standing.STALE]
        return "The baseline lists failures that now pass." if stale else "The run failed."
    if known := counts[Standing.EXCUSED]:
        return f"Nothing new failed. The baseline excuses {count(known, 'failing scenario')}."
    checked, total, _ = coverage(report)
    if checked < total:
        return "Nothing that was checked failed, but not everything was checked."
    return "Everything was checked, and nothing failed."

"""The tables at the foot of the page."""

import json

from ...results import Report
from .elements import Html, facts, join, table, tag


def latency(report: Report) -> Html:
    if not report.latency:
        return Html()
    scale = max(times.slowest for times in report.latency.values()) or 1
    rows = []
    for tool, times in sorted(report.latency.items(), key=lambda item: -item[1].p95):
        figures = {"median": times.median, "p95": times.p95, "slowest": times.slowest}
        bars = [tag(f"span.{k}", style=f"width:{v / scale:.1%}") for k, v in figures.items()]
        rows.append(
            (
                tag("code", tool),
                f"{times.calls:,}",
                *(f"{seconds * 1000:,.1f} ms" for seconds in figures.values()),
                tag("div.spread", *reversed(bars), aria_hidden="true"),
            )
        )
    headings = ["Tool", "Calls", "Median", "95th percentile", "Slowest", "To scale"]
    return tag("div.card", table("figures", headings, rows))


def choices(report: Report) -> Html:
    if not report.choices:
        return Html()
    return join(
        tag("p.quiet", "Where the specification allows several answers, this server gave these."),
        tag("div.card", table("plain", ["Choice", "Observed"], sorted(report.choices.items()))),
    )


def probed(report: Report) -> Html:
    if not report.probed:
        return Html()
    rows = (
        (
            tag("code", entry.tool),
            tag("code", entry.parameter),
            ", ".join(entry.tried),
            "; ".join(f"{kind}: {reason}" for kind, reason in entry.untested.items()),
        )
        for entry in report.probed
    )
    return tag("div.card", table("plain", ["Tool", "Parameter", "Tried", "Not tested"], rows))


def run(report: Report) -> Html:
    options = json.dumps(report.options, ensure_ascii=False) if report.options else ""
    return tag(
        "div.card.padded",
        facts(
            ("Command", f"plunge-conformance {report.command} (version {report.harness_version})"),
            ("Options", options and tag("code", options)),
            ("Seed", "" if report.seed is None else str(report.seed)),
            ("Calls", f"{report.calls:,}, of which {report.model_runs:,} ran a model"),
            ("Features", ", ".join(report.target.features)),
            ("Tools", ", ".join(str(tool.get("name")) for tool in report.target.tools)),
            ("Suite digest", report.suite_digest and tag("code", report.suite_digest)),
        ),
    )

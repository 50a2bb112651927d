"""Several runs: what changed between the last two, and a chart of them all."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from ..standing import TONES, Standing, tally_text
from .elements import GLYPHS, Html, join, moment, note_cards, pill, table, tag

if TYPE_CHECKING:
    from ..history import History, Point

_WIDTH, _HEIGHT, _LEFT, _TOP, _BOTTOM = 1000, 200, 50, 24, 24
_MOST_LABELS = 12


def render(history: "History") -> Html:
    points, comparison = history.points, history.comparison
    present = [kind for kind in Standing if any(point.counts[kind] for point in points)]
    legend = (
        tag("li", tag(f"span.cell.{kind}", GLYPHS[kind], aria_hidden="true"), kind.label)
        for kind in present
    )
    rows = (
        (
            f"{number}. {point.name}",
            moment(point.started),
            pill(TONES[point.verdict], point.verdict),
            tally_text(point.counts),
            f"{point.checked:,} of {point.total:,}",
        )
        for number, point in enumerate(points, 1)
    )
    return join(
        tag("p", tag("strong", comparison.headline), f" (compared with {points[-2].name})."),
        note_cards(comparison.notes()),
        tag("h3", "Scenarios in each run"),
        tag(
            "div.card",
            tag("div.padded", tag("ul.legend", *legend), tag("div.scroll", _chart(points))),
            table("runs", ["Run", "Started", "Verdict", "Scenarios", "Checked"], rows),
        ),
    )


def _chart(points: tuple["Point", ...]) -> Html:
    most = max(point.counts.total() for point in points) or 1
    scale = (_HEIGHT - _TOP - _BOTTOM) / most
    marks = []
    for level in sorted({0, most // 2, most}):
        y = _HEIGHT - _BOTTOM - level * scale
        marks.append(tag("path", d=f"M{_LEFT} {y:.1f}H{_WIDTH}"))
        marks.append(_label(f"{level:,}", _LEFT - 8, y + 4, "end"))
    return tag(
        "svg.trend",
        *marks,
        *_columns(points, scale),
        viewBox=f"0 0 {_WIDTH} {_HEIGHT}",
        role="img",
        aria_label="Scenarios by result in each run. The table below has the figures.",
    )


def _columns(points: tuple["Point", ...], scale: float) -> Iterator[Html]:
    slot = (_WIDTH - _LEFT) / len(points)
    width = min(slot * 0.7, 72)
    stride = -(-len(points) // _MOST_LABELS)
    for index, point in enumerate(points):
        middle, y = _LEFT + slot * (index + 0.5), float(_HEIGHT - _BOTTOM)
        # Failures stand on the axis, where they compare best, and a single one is still seen.
        for kind in filter(point.counts.get, Standing):
            height = max(point.counts[kind] * scale, 2)
            y -= height
            box = {"x": middle - width / 2, "y": y, "width": width, "height": height}
            title = tag("title", f"{point.name}: {point.counts[kind]:,} {kind.label}")
            yield tag(f"rect.{kind}", title, **{k: f"{v:.1f}" for k, v in box.items()})
        if (len(points) - 1 - index) % stride == 0:
            yield _label(f"Run {index + 1}", middle, _HEIGHT - 6, "middle")
            if failed := point.counts[Standing.FAILED]:
                yield _label(f"{failed:,} failed", middle, max(y - 6, 12), "middle")


def _label(text: str, x: float, y: float, anchor: str) -> Html:
    return tag("text", text, x=f"{x:.1f}", y=f"{y:.1f}", text_anchor=anchor)

"""badge.svg: the verdict, with the coverage that it rests on."""

from collections.abc import Iterator

from ..results import Report, Verdict
from .standing import Standing, coverage, tally, verdict

_LABEL = "conformance"
_COLOURS = {Verdict.PASS: "#1a7f37", Verdict.FAIL: "#cf222e", Verdict.INCONCLUSIVE: "#9a6700"}
# The text is fitted to this width per character, so the badge does not depend on a font.
_CHARACTER = 6.3
_PADDING = 7


def render(report: Report) -> Iterator[str]:
    checked, total, _ = coverage(report)
    counts = tally(report)
    marks = [f"{counts[k]} {k.label}" for k in (Standing.EXCUSED, Standing.FLAKY) if counts[k]]
    message = ", ".join([verdict(report), f"{checked}/{total} checked", *marks])
    left, right = _width(_LABEL), _width(message)
    yield (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{left + right}" height="20" role="img" '
        f'aria-label="{_LABEL}: {message}">\n<title>{_LABEL}: {message}</title>\n'
        f'<clipPath id="round"><rect width="{left + right}" height="20" rx="3"/></clipPath>\n'
        f'<g clip-path="url(#round)"><rect width="{left}" height="20" fill="#555"/>'
        f'<rect x="{left}" width="{right}" height="20" fill="{_COLOURS[verdict(report)]}"/></g>\n'
        '<g fill="#fff" font-family="Verdana,DejaVu Sans,sans-serif" font-size="11">'
        f"{_text(_LABEL, 0)}{_text(message, left)}</g>\n</svg>\n"
    )


def _width(text: str) -> int:
    return round(len(text) * _CHARACTER) + 2 * _PADDING


def _text(text: str, start: int) -> str:
    length = _width(text) - 2 * _PADDING
    return f'<text x="{start + _PADDING}" y="14" textLength="{length}">{text}</text>'

"""HTML from Python values. A plain string is always escaped; only `Html` passes as it is."""

from collections.abc import Iterable, Sequence
from datetime import datetime

from ..escaping import markup, shorten
from ..notes import Note
from ..standing import Standing

_MOST_LINES = 200
_OPEN_LINES = 8
# Each standing has a shape as well as a colour.
GLYPHS = {
    Standing.FAILED: "✕",
    Standing.STALE: "✕",
    Standing.ERROR: "?",
    Standing.FLAKY: "~",
    Standing.EXCUSED: "K",
    Standing.WARNED: "!",
    Standing.SKIPPED: "–",
    Standing.PASSED: "✓",
}


class Html(str):
    __slots__ = ()


def join(*children: str) -> Html:
    return Html("".join([child if type(child) is Html else markup(child) for child in children]))


def tag(selector: str, /, *children: str, **attributes: str | bool) -> Html:
    """`tag("p.a.b", "text", data_x="y")` is `<p class="a b" data-x="y">text</p>`."""
    name, _, classes = selector.partition(".")
    start = f'{name} class="{classes.replace(".", " ")}"' if classes else name
    for key, value in attributes.items():
        if value is not False:
            start += f' {key.replace("_", "-")}="{"" if value is True else markup(value)}"'
    return Html(f"<{start}>{join(*children)}</{name}>")


def section(anchor: str, title: str, *children: str) -> Html:
    return tag("section", tag("h2", title), *children, id=anchor)


def pill(kind: Standing, text: str = "") -> Html:
    return tag(f"span.pill.{kind}", text or kind)


def facts(*pairs: tuple[str, str]) -> Html:
    """A list of terms, without those that have no value."""
    return tag("dl", *(join(tag("dt", term), tag("dd", value)) for term, value in pairs if value))


def table(style: str, headings: Sequence[str], rows: Iterable[Sequence[str]]) -> Html:
    head = tag("tr", *(tag("th", heading, scope="col") for heading in headings))
    body = (tag("tr", *(tag("td", cell) for cell in row)) for row in rows)
    return tag("div.scroll", tag(f"table.{style}", tag("thead", head), tag("tbody", *body)))


def requirement_link(name: str) -> Html:
    return tag("a.id", name, href="#scenarios", data_requirement=name)


def note_cards(notes: Sequence[Note]) -> Html:
    return tag("div.notes", *map(_card, notes)) if notes else Html()


def _card(note: Note) -> Html:
    items = [tag("li", shorten(line, 1000)) for line in note.lines[:_MOST_LINES]]
    if len(note.lines) > _MOST_LINES:
        items.append(tag("li", f"and {len(note.lines) - _MOST_LINES:,} more"))
    rest = ""
    if len(items) > _OPEN_LINES:
        more = tag("summary", f"{len(note.lines) - _OPEN_LINES:,} more")
        rest = tag("details.printed", more, tag("ul", *items[_OPEN_LINES:]))
    return tag(
        f"div.note.{note.tone}", tag("h3", note.title), tag("ul", *items[:_OPEN_LINES]), rest
    )


def moment(iso: str) -> str:
    try:
        return datetime.fromisoformat(iso).strftime("%Y-%m-%d %H:%M %Z").strip()
    except ValueError:
        return iso

"""Functions that PlungeAI's scenarios use in `${...}`, to read answers whose layout is open."""

import itertools
import json
import re
from collections import Counter
from collections.abc import Iterator
from os.path import commonprefix
from typing import Any

from ...language.functions import INTEGER, Functions, as_integer, as_text, strings
from ...language.tables import rows
from . import tools

Seen = dict[str, Any]
"""An answer, as the variable that a scenario has."""

_MOST_FRAMING = 600
"""How many letters a heading and a footer may have between them."""
_LISTED = re.compile(r"^[ \t]*(?:[-*+•]|\d+[.)])?[ \t]*`([^`\n]+)` —(?: (.*))?$", re.MULTILINE)
_STATES = re.compile(
    r"\b(?:(?P<running>(?:not|until|once|when)(?: \w+){0,2} (?:complete|finish|done)\w*"
    r"|running|pending|queued|working|processing|in.progress)"
    r"|(?P<completed>completed?|succe\w+|finished|done)|(?P<failed>failed|cancel\w+|errored))\b",
    re.IGNORECASE,
)
_REFUSAL = re.compile(
    r"\b(?:no such|no \w+ (?:named|called|with)|not (?:found|yours?|an?|one)|unknown|invalid"
    r"|must|needs?|requires?|required|cannot|can't|refused|error)\b",
    re.IGNORECASE,
)
_CUT_MARK = re.compile(r" ?(?:…|\.\.\.)? ?(?:[\[(][^\[(]{0,30}[\])])?$")
_LABEL = re.compile(r"(?i)run|goal|result|mission|execution|status|completed|id|.*[\d_].*")
_ID = r"(?=[\w.:-]{0,200}\d)\w(?:[\w.:-]*\w)?"
_LABELLED_ID = re.compile(rf"(?i)\b(?:execution|run|job)(?:[ _]?id)?\W{{0,3}}[\s`\"=]({_ID})")
_ESCAPED = re.compile(r'(?:\\(?:u[0-9a-fA-F]{4}|["\\/bfnrt]))+')
_JSON = re.compile(r"(?m)^[{\[].*[}\]]$|^\{\n(?:[ \t].*\n)*\}$")
_ENTRY_ID = re.compile(r"mem_[\w.:~=+/-]*[\w=-]")


def _says(answer: Seen) -> list[str]:
    return [answer["text"], *strings(answer["data"])]


def _members(value: Any) -> Iterator[tuple[str, Any]]:
    """Every member of every object within a JSON value."""
    if isinstance(value, dict):
        yield from value.items()
        value = list(value.values())
    for item in value if isinstance(value, list) else ():
        yield from _members(item)


def _keyed(answer: Seen, pattern: str) -> list[str]:
    members = _members(answer["data"])
    return [s for key, item in members if re.search(pattern, key, re.I) for s in strings(item)]


def mentions(answer: Seen, name: str) -> bool:
    """Whether an id or a name is anywhere in the answer. A long id may be shortened there."""
    text = "\n".join([*_says(answer), as_text(answer["data"])])
    starts = re.findall(r"([\w-]{8,})(?:…|\.\.\.)", text)
    return name in text or any(map(name.startswith, starts))


def accepted(answer: Seen) -> bool:
    """For tools whose refusals are not documented: it is not flagged or worded as one."""
    status = answer["data"].get("status") if isinstance(answer["data"], dict) else None
    if not answer["ok"] or status in ("error", "needs_input", "unavailable"):
        return False
    return status == "ok" or not _REFUSAL.search(answer["text"].partition("\n")[0][:120])


def listed(answer: Seen) -> list[dict[str, str]]:
    """The `id` — text lines of a listing of runs or skills, wherever the answer puts them."""
    found = max((_LISTED.findall(text) for text in _says(answer)), key=len)
    if len(found) <= 1:  # each line may be a string of its own
        found = list(dict.fromkeys(m for text in _says(answer) for m in _LISTED.findall(text)))
    return [{"id": name, "text": text.strip()} for name, text in found]


def ids(answer: Seen) -> list[str]:
    return [line["id"] for line in listed(answer)]


def state(answer: Seen) -> str:
    """running, completed or failed, by the first word of a status answer that tells; or ''."""
    words = [re.sub(r"`([^`]*)`", _unless_id, text) for text in _says(answer)]
    found = next(filter(None, map(_STATES.fullmatch, words)), None)
    found = found or next(filter(None, map(_STATES.search, words)), None)
    return (found.lastgroup or "") if found else ""


def _unless_id(quoted: re.Match[str]) -> str:
    return quoted[1] if _STATES.fullmatch(quoted[1]) else " "


def is_async(answer: Seen) -> bool:
    """Whether a mission's answer may mean that it is still going."""
    hints = r"(?i)\b(?:start|async|poll|queue|running|pending|launch|accept|submit|background)"
    return any(re.search(hints, text) for text in _says(answer)) or state(answer) == "running"


def execution_id(answer: Seen) -> str:
    text = "\n".join(_says(answer))
    labelled = _LABELLED_ID.findall(text)
    quoted = re.findall(f"`({_ID})`", text)
    bare = re.findall(f"(?i)mission ({_ID})", text)
    return next(iter(_keyed(answer, "(exec|run|job).*id$|^id$") + labelled + quoted + bare), "")


def entry_ids(answer: Seen) -> list[str]:
    return list(dict.fromkeys(_ENTRY_ID.findall(answer["text"])))


def entry_id(answer: Seen, part: str) -> str:
    """The id that a REST listing gives the shortest entry that holds `part`, or ''."""
    body = answer["json"]
    places = [as_text([key, item]) for key, item in _members(body)] + answer["text"].split("\n")
    for listing in [body, *(item for _, item in _members(body))]:
        places += map(as_text, listing) if isinstance(listing, list) else ()
    fitting = [p for p in places if part in p and len(set(_ENTRY_ID.findall(p))) == 1]
    return str(_ENTRY_ID.findall(min(fitting, key=len))[0]) if fitting else ""


def bots(answer: Seen) -> list[str]:
    """Whatever a listing shows as ids. Scenarios find out which of them are bots by trying."""
    text = "\n".join(_says(answer))
    cells = [cell for row in rows(text) for key, cell in row.items() if key.lower().endswith("id")]
    shaped = re.findall(r"\b(?:bot|wf|workflow)[-_][\w-]+|\b[0-9a-f-]{36}\b", text)
    # A bot's name may be quoted beside its id, and must not count as another bot.
    quoted = [
        token
        for tokens in (re.findall(r"`([^`\s]+)`", line) for line in text.split("\n"))
        for token in [token for token in tokens if re.search(r"[\d_-]", token)] or tokens
    ]
    found = _keyed(answer, "id$|members") or cells or quoted or shaped
    return list(dict.fromkeys(found))


def group_names(answer: Seen) -> list[str]:
    """The same for the names of groups."""
    first_cells = [next(iter(row.values())) for row in rows(answer["text"])]
    leads = re.findall(r"(?m)^(?:[-*•]|\d+\.)?[ *`\"]*(\w[\w &-]*?)[*`\"]* ?[:(—]", answer["text"])
    return list(dict.fromkeys(_keyed(answer, "^(name|group)$") or first_cells or leads))


def titles(message: str) -> list[str]:
    """The first 50 characters: as code points, or as UTF-16 units with any fate of a cut pair."""
    units = message.encode("utf-16-le", "surrogatepass")[:100]
    cuts = [units.decode("utf-16-le", errors) for errors in ("surrogatepass", "ignore", "replace")]
    return [message[:50], *cuts, cuts[1] + "?", message[: len(cuts[0])]]


def missing(text: str, entries: list[str]) -> list[str]:
    """The lines of `entries` that `text` lacks. A layout may indent, reflow and escape them."""

    def plain(words: str) -> str:
        return " ".join(words.replace("\\", "").split())

    decoded = _ESCAPED.sub(lambda escapes: json.loads(f'"{escapes[0]}"'), text)
    shown = [plain(text), plain(decoded), plain(text.replace("&#124;", "|"))]
    lines = [line for entry in entries for line in entry.split("\n")]
    return [line for line in lines if not any(plain(line) in form for form in shown)]


def pieces(text: str) -> list[str]:
    """A few plain words from within each long line but the first."""
    found = (re.search(r"(?<= )[a-z]+(?: [a-z]+){2,}", line) for line in text.split("\n")[1:])
    return [piece[0] for piece in found if piece and len(piece[0]) >= 14]


def ratios(text: str) -> list[list[int]]:
    """Each "used/limit" or "used of limit" that could count characters."""
    pairs = re.findall(rf"(?<![\w.])({INTEGER}) ?(?:/|of) ?({INTEGER})(?![\w.]\w)", text)
    return [
        [as_integer(used), as_integer(limit)] for used, limit in pairs if as_integer(limit) > 100
    ]


def ends_with(history: str, reply: str) -> bool:
    """Whether nothing of substance follows the reply's last line in a history."""
    last = reply.strip().rpartition("\n")[2].strip().removesuffix("…").removesuffix("...")
    rest = history.rpartition(last)[2] if re.search(r"\w", last) else ""
    return not re.match(r" ?\w", rest) and len(re.findall(r"\w", rest)) <= 120


def cut_short(answer: Seen, stored: str) -> bool:
    """Whether `stored` lacks much of the answer, or breaks off within one of its lines."""
    # A copy of the structured content, as JSON, has other line breaks and escapes.
    texts = [_JSON.sub("", text) for text in _says(answer)]
    longest = max(texts, key=len)
    lacking = Counter(re.findall(r"\w+", longest)) - Counter(re.findall(r"\w+", stored))
    # No footer has a line this long, so words from late in it are the result's.
    long = [line[150:-100] for line in re.findall(r"(?m)^.{400,}", longest)]
    late = [re.findall("[a-z]+ [a-z]+ [a-z]+", line)[-1:] for line in long]
    return (
        # An answer may show the result twice.
        len("".join(lacking.elements())) > max(_MOST_FRAMING, len(longest) // 2)
        or any(missing(stored, words) for words in late)
        or _breaks_off(stored, "\n".join(texts))
    )


def _breaks_off(stored: str, whole: str) -> bool:
    """Whether a line of `stored` ends where one of `whole` goes on, and nowhere goes on itself.

    A result may repeat the goal, which is stored too. So all that leads up to the break must go on,
    but for a few characters of layout at its start.
    """
    for end in re.finditer(r"\S(?=[ \t]*$)", stored, re.MULTILINE):
        before = stored[max(end.end() - 2000, 0) : end.end()]
        before = before[:-80] + _CUT_MARK.sub("", before[-80:])
        tail = before[-30:]
        if len(tail) < 30 or tail[-1] in ".!?":
            continue
        going_on = re.escape(tail) + r"(?=(.{61}|\w[\s\S]{60}))"
        for place in itertools.islice(re.finditer(going_on, whole), 100):
            start = whole[max(place.end() - 2000, 0) : place.end()]
            lead = commonprefix([before[::-1], start[::-1]])[::-1]  # noqa: RUF071
            if missing(stored, [" ".join((lead[8:] + place[1][:40].partition("\n")[0]).split())]):
                return True
    return False


def shares(one: str, other: str, besides: str) -> bool:
    """Whether two texts have a telling word, or two in a row, in common that `besides` does not."""

    def parts(text: str) -> set[object]:
        words = re.findall(r"\w+", text)
        return {*itertools.pairwise(words), *itertools.filterfalse(_LABEL.fullmatch, words)}

    return bool(parts(one) & parts(other) - parts(besides))


FUNCTIONS: Functions = {
    **{
        function.__name__: function
        for function in (
            *(mentions, accepted, listed, ids, state, is_async, execution_id, entry_ids, entry_id),
            *(bots, group_names, titles, missing, pieces, ratios, ends_with, cut_short, shares),
        )
    },
    "parameters": tools.parameters,
    "without": lambda text, part: text.replace(part, ""),
}

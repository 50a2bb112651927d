"""Functions that PlungeAI's scenarios use in `${...}`, to read answers whose layout is open."""

import re
from typing import Any

from ...language.functions import Functions, strings
from . import tools

_LISTED = re.compile(r"^(?:[ \t]*(?:[-*+•]|\d+[.)])?[ \t]*)`([^`\n]+)` —(?: (.*))?$", re.MULTILINE)
_STATES = re.compile(
    r"\b(?:(?P<running>(?:not|until|once|when)(?: \w+){0,2} (?:complete|finish|done)\w*"
    r"|running|pending|queued|working|processing|in.progress)"
    r"|(?P<completed>completed?|succe\w+|finished|done)|(?P<failed>failed|cancel\w+|errored))\b",
    re.IGNORECASE,
)


def _says(answer: dict[str, Any]) -> list[str]:
    return [answer["text"], *strings(answer["data"])]


def listed(answer: dict[str, Any]) -> list[dict[str, str]]:
    """The `id` — text lines of a listing of runs or skills, wherever the answer puts them."""
    found = max((_LISTED.findall(text) for text in _says(answer)), key=len)
    if not found or len(found) == 1:  # each line may be a string of its own
        found = list(dict.fromkeys(m for text in _says(answer) for m in _LISTED.findall(text)))
    return [{"id": name, "text": text.strip()} for name, text in found]


def ids(answer: dict[str, Any]) -> list[str]:
    return [line["id"] for line in listed(answer)]


def state(answer: dict[str, Any]) -> str:
    """running, completed or failed, by the first word of a status answer that tells; or ''."""
    words = [re.sub(r"`([^`]*)`", _unless_id, text) for text in _says(answer)]
    found = next(filter(None, map(_STATES.fullmatch, words)), None)
    found = found or next(filter(None, map(_STATES.search, words)), None)
    return (found.lastgroup or "") if found else ""


def _unless_id(quoted: re.Match[str]) -> str:
    return quoted[1] if _STATES.fullmatch(quoted[1]) else " "


def titles(message: str) -> list[str]:
    """The first 50 characters: as code points, or as UTF-16 units with any fate of a cut pair."""
    units = message.encode("utf-16-le", "surrogatepass")[:100]
    cuts = [units.decode("utf-16-le", errors) for errors in ("surrogatepass", "ignore", "replace")]
    return [message[:50], *cuts, units.decode("utf-16-le", "ignore") + "?" * (cuts[0] != cuts[1])]


def bots(answer: dict[str, Any]) -> list[str]:
    """Whatever a listing shows as ids. Scenarios find out which of them are bots by trying."""

    def keyed(value: Any) -> list[str]:
        if isinstance(value, dict):
            own = [item for key, item in value.items() if re.search("id$|member", key, re.I)]
            return strings(own) + keyed(list(value.values()))
        return [name for item in value for name in keyed(item)] if isinstance(value, list) else []

    text = "\n".join(_says(answer))
    found = re.findall(r"`([^`\s]+)`", text) or keyed(answer["data"])
    found = found or re.findall(r"\b(?:bot|wf|workflow)[-_][\w-]+|\b[0-9a-f-]{36}\b", text)
    return list(dict.fromkeys(found))


def cut_short(full: str, stored: str) -> bool:
    """Whether a line of `stored` is a line of `full` that breaks off well before its end."""
    lines = [line.strip() for line in full.split("\n")]
    for line in stored.split("\n"):
        tail = re.sub(r"\s*(…|\.\.\.|[\[(][^\[(]{0,30}[\])])*\s*$", "", line[-2000:])[-30:]
        for whole in lines if len(tail) == 30 else ():
            rest = whole.partition(tail)[2]
            if len(rest) > 60 and rest[:60] not in stored:
                return True
    return False


FUNCTIONS: Functions = {
    "bots": bots,
    "cut_short": cut_short,
    "ids": ids,
    "listed": listed,
    "parameters": tools.parameters,
    "state": state,
    "titles": titles,
}

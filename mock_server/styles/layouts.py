"""Other ways to count, name and lay things out."""

import json
import random
import uuid
from collections.abc import Callable, Sequence
from typing import Any

from ..rules import memory
from ..rules.call import Answer, Call
from ..rules.text import Rows
from ..rules.tools import Json


def utf16_length(text: str) -> int:
    return len(text.encode("utf-16-le")) // 2


def utf16_cut(text: str, length: int) -> str:
    # A cut through a surrogate pair drops its first half too.
    return text.encode("utf-16-le")[: 2 * length].decode("utf-16-le", "ignore")


def uuid_id(kind: str, digits: str) -> str:
    return str(uuid.UUID(digits, version=4))


def numeric_id(kind: str, digits: str) -> str:
    return str(int(digits[:14], 16))


def uuid_entry_id(call: Call, target: str, entry: str) -> str:
    return f"mem_{uuid_id('mem', call.digest(call.account, target, entry))}"


def padded_table(header: Sequence[str], rows: Rows) -> str:
    widths = [max(map(len, column)) for column in zip(header, *rows, strict=True)]
    rule = [":".ljust(width, "-") for width in widths]
    return "\n".join(
        f"| {' | '.join(map(str.ljust, row, widths))} |" for row in [header, rule, *rows]
    )


def tight_table(header: Sequence[str], rows: Rows) -> str:
    return "\n".join(f"|{'|'.join(row)}|" for row in [header, ["-"] * len(header), *rows])


def html_cell(text: str) -> str:
    return "<br>".join(text.replace("|", "&#124;").splitlines())


def numbered(entries: list[str]) -> str:
    return "\n".join(f"{number}. {entry}" for number, entry in enumerate(entries, 1))


def hanging_bullets(entries: list[str]) -> str:
    return "\n".join("* " + entry.replace("\n", "\n  ") for entry in entries)


def bare_envelope(answer: Answer) -> Json:
    return {"status": answer.status.value}


def headed_text(call: Call, answer: Answer, envelope: Json) -> str:
    footer = "\n\n---\nExecution ID: {execution_id}" if "execution_id" in answer.data else ""
    return f"**Status:** {answer.status}\n\n{answer.text}{footer.format(**answer.data)}"


def nested_envelope(answer: Answer) -> Json:
    outcome = {"message": answer.text, "details": dict(answer.data)}
    return {"version": 2, "status": answer.status.value, "outcome": outcome}


def json_text(call: Call, answer: Answer, envelope: Json) -> str:
    return json.dumps(envelope)


def explicit_flag(result: Callable[[str, bool], Json], text: str, error: bool) -> Json:
    return result(text, error) | {"isError": error}


def entries_by_store(call: Call) -> Answer:
    stores: dict[str, list[Any]] = {"memory": [], "user": []}
    for entry in call.parts.rest.entries(call):
        stores[entry.target].append(_rest_entry(entry))
    return Answer("ok", data={"stores": stores})


def _rest_entry(entry: memory.Entry) -> Json:
    return {"text": entry.content, "entryId": entry.id}


_PARAGRAPHS = (
    "## A few thoughts",
    "1. Gather the sources\n2. Compare them\n   - by date\n   - by `id`\n3. Decide",
    "| Option | Cost |\n|---|---:|\n| Now | 1,200 |\n| Later | 950 |",
    '```json\n{"status": "error", "retry": false}\n```',
    "That is a fine question 🙂 — and the short answer is: *it depends*…",
    "Sources: [an overview](https://example.com/a?b=1&c=2), `registry_search`.",
    "要点は三つあります。 Voilà, c'est tout.",
    "# In short\n\n---\n\n_(nothing was saved)_",
)


def ramble(call: Call, message: str, turn: int) -> str:
    """Markdown of a different shape each time, which sometimes quotes the user."""
    dice = random.Random(call.digest(call.store.serial()))
    paragraphs = [*_PARAGRAPHS, f"You asked:\n\n> {message[:200].strip()}"]
    return "\n\n".join(dice.sample(paragraphs, dice.randint(2, 6)))

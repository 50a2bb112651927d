"""Other honest answers to what the documents leave open about behaviour and the wire."""

import heapq
import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace

import msgspec

from ..protocol.dispatch import Reply
from ..protocol.streamable import Visit
from ..rules import gateway
from ..rules.call import Answer, Call, refuse
from ..rules.stores import Shelf
from ..rules.tools import Json, Tool
from ..store import Row
from ..variants import Change, edit
from ..web.messages import Pause

SUPPORTING_TOOLS = (
    "plungeai_run_mission",
    "plungeai_get_workflow_status",
    "plungeai_get_result",
    "plungeai_executions",
)


def rename(tool: str, **new_names: str) -> Change:
    """Advertise a tool's parameters under other names."""

    def renamed(old: Tool) -> Tool:
        schema = dict(old.input_schema)
        schema["properties"] = {new_names.get(k, k): v for k, v in schema["properties"].items()}
        if "required" in schema:
            schema["required"] = [new_names.get(name, name) for name in schema["required"]]
        aliases = {new: name for name, new in new_names.items()}
        return replace(old, input_schema=schema, aliases=aliases)

    return edit(f"tools.{tool}", renamed)


def envelope_schema(**properties: Json) -> Change:
    """Give every envelope these fields besides `status`."""

    def reshaped(tool: Tool) -> Tool:
        if tool.output_schema is None:
            return tool
        fields = {"status": tool.output_schema["properties"]["status"], **properties}
        return replace(tool, output_schema=tool.output_schema | {"properties": fields})

    return edit("tools", lambda tools: {name: reshaped(tool) for name, tool in tools.items()})


def reject_in_protocol(tool: Tool, text: str) -> Answer:
    # The guide has every answer of a tool with an outputSchema in the envelope.
    if tool.output_schema:
        return gateway.reject(tool, text)
    raise gateway.InvalidArgumentsError(text)


def count_all(call: Call, listed: list[Row]) -> int:
    sql = "SELECT count(*) FROM conversations WHERE account = ?"
    return int(call.store.value(sql, call.account))


def journal_turn(
    record: Callable[[Call, str, str, str], None], call: Call, chat: str, message: str, reply: str
) -> None:
    record(call, chat, message, reply)
    call.parts.journal.record(call, call.new_id("run"), message, reply)


def size_without_separators(call: Call, entries: list[str]) -> int:
    return sum(map(call.parts.text.length, entries))


def size_after(call: Call, before: Shelf, after: Shelf) -> int:
    return call.parts.stores.size(call, after.entries)


def contains_in_any_case(entry: str, text: str) -> bool:
    return text.lower() in entry.lower()


def note_duplicate(call: Call, shelf: Shelf) -> Answer:
    return Answer("That entry is already stored, so nothing was added.")


def refuse_duplicate(call: Call, shelf: Shelf) -> Answer:
    return refuse("An identical entry already exists.")


def own_words_for_remove(remember: Callable[[Call], Answer], call: Call) -> Answer:
    if call.args.get("operation") != "remove":
        return remember(call)
    if not call.text("old_text"):
        return refuse(call.parts.remember.remove_incomplete)
    answer = remember(call)
    return answer if answer.error else replace(answer, text="Entry removed.")


def whole_word_hits(hits: Callable[[Call, str], list[int]], call: Call, word: str) -> list[int]:
    whole = re.compile(rf"(?<!\w){re.escape(word)}(?!\w)")
    sql = "SELECT folded FROM journal WHERE position = ?"
    return [run for run in hits(call, word) if whole.search(call.store.value(sql, run))]


def earlier_run_first(scores: Counter[int], limit: int) -> list[int]:
    return heapq.nsmallest(limit, scores, key=lambda run: (-scores[run], run))


def bindings_not_enabled(call: Call) -> Answer:
    return Answer("Chat bindings are not enabled yet.")


def spread_event(data: bytes) -> bytes:
    """An event with a comment, no name, CRLF line ends and its data on several lines."""
    lines = msgspec.json.format(data, indent=1).split(b"\n")
    return b": keep-alive\r\n\r\n" + b"".join(b"data:" + line + b"\r\n" for line in lines) + b"\r\n"


def primed(
    stream: Callable[[Visit, Reply], Iterator[bytes | Pause]], visit: Visit, reply: Reply
) -> Iterator[bytes | Pause]:
    """Open the stream with the empty event that revision 2025-11-25 recommends."""
    if visit.header("mcp-protocol-version") == "2025-11-25":
        with visit.engine.store:
            number = visit.engine.store.serial()
        yield b"id: %d\ndata:\n\n" % number
    yield from stream(visit, reply)

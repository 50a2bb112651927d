"""Conforming implementations that differ from the default wherever the documents are silent.

Between them they take the other side of every open choice. docs/mock.md has the table.
"""

import re

from ..protocol import side_features
from ..rules.call import Status
from ..rules.text import one_line
from ..rules.threats import PATTERNS
from ..variants import Style, around, drop, edit, swap
from . import choices, layouts
from .choices import SUPPORTING_TOOLS, envelope_schema, rename

_MEMORY_SCHEMA = "tools.plungeai_memory.input_schema.properties"

REFERENCE_PAGE = Style(
    "reference-page",
    "The reference page's memory schema: no forget, no REST. No bindings or sessions, "
    "two older revisions, -32602 for bad arguments.",
    (
        drop(_MEMORY_SCHEMA, "entry_id"),
        edit(f"{_MEMORY_SCHEMA}.action.enum", lambda names: [n for n in names if n != "forget"]),
        swap("rest", routes={}),
        swap(
            "tools.plungeai_workflow.actions",
            **dict.fromkeys(("bindings", "bind", "unbind"), choices.bindings_not_enabled),
        ),
        swap("rpc", revisions=("2025-03-26", "2025-06-18")),
        drop("rpc.capabilities", *side_features.CAPABILITIES),
        drop("rpc.legacy_methods", "logging/setLevel", *side_features.METHODS),
        swap("http", issues_sessions=False),
        swap("gateway", reject=choices.reject_in_protocol, footer=""),
        swap("text", number=str, cell=one_line, table=layouts.tight_table),
        swap("stores", usage_text="{used}/{limit}"),
        swap("remember", threat_patterns={"ignore-previous": "ignore all previous instructions"}),
        swap("memory", sections={"memory": "{entries}", "user": "{entries}"}, layout="\n".join),
        swap("assistant", improvise=lambda call, message, turn: "OK", chunks=1),
        swap("missions", improvise=lambda call, plan: "Done."),
    ),
)

UTF_16 = Style(
    "utf-16",
    "Counts UTF-16 units and no separators, never trims, ignores case in old_text. "
    "UUIDs, padded tables, always SSE.",
    (
        swap(
            "text",
            length=layouts.utf16_length,
            cut=layouts.utf16_cut,
            identifier=layouts.uuid_id,
            table=layouts.padded_table,
        ),
        swap("chat", id_cell="{id}", heading_count=choices.count_all),
        swap(
            "stores",
            size=choices.size_without_separators,
            trim=str,
            entry_id=layouts.uuid_entry_id,
            usage_text="{used} of {limit} characters, {percent}%",
        ),
        swap(
            "remember",
            matches=choices.contains_in_any_case,
            reported_size=choices.size_after,
            on_duplicate=choices.note_duplicate,
            layout=layouts.numbered,
        ),
        swap("memory", matches=choices.contains_in_any_case, layout=layouts.numbered),
        swap("journal", not_found_is_error=True, rank=choices.earlier_run_first),
        around("gateway.result", layouts.explicit_flag),
        swap("gateway", envelope_is_error=lambda answer: answer.status is Status.ERROR),
        swap("http", always_streams=True),
    ),
)

RENAMED = Style(
    "renamed",
    "Other parameter names and plain text in the supporting tools. Paged tools/list, "
    "whole-word search, chat turns in the journal.",
    (
        rename("plungeai_run_mission", goal="task"),
        rename("plungeai_get_workflow_status", execution_id="id"),
        rename("plungeai_get_result", execution_id="executionId"),
        rename("plungeai_executions", limit="max_results"),
        rename("plungeai_workflow", workflow_id="bot", members="bot_ids", channel="platform"),
        *(swap(f"tools.{tool}", output_schema=None) for tool in SUPPORTING_TOOLS),
        drop("tools.plungeai_run_mission.input_schema.properties", "mode"),
        swap("missions", default_mode="sync"),
        swap("runs", run_id=lambda call, execution: call.new_id("run"), running="in progress"),
        around("chat.record_turn", choices.journal_turn),
        around("chat.message_count", lambda count, call, chat: count(call, chat) // 2),
        swap("journal", split=re.compile(r"\w+").findall),
        around("journal.hits", choices.whole_word_hits),
        swap("bots", bullet="", listing="{title}:\n{lines}", group_line="{name}: {members}"),
        swap("rpc", page_size=3, revisions=("2025-03-26", "2026-07-28")),
    ),
)

STRUCTURED = Style(
    "structured",
    "Envelopes hold the summary in a nested field, as JSON in the text, never with isError. "
    "Numeric ids, case-sensitive search, one revision.",
    (
        envelope_schema(version={"type": "integer"}, outcome={"type": "object"}),
        swap(
            "gateway",
            envelope=layouts.nested_envelope,
            envelope_text=layouts.json_text,
            envelope_is_error=lambda answer: False,
        ),
        swap("text", identifier=layouts.numeric_id, cell=layouts.html_cell),
        swap("journal", fold=str, entry="Goal: {goal}\nResult: {result}"),
        swap("rest.routes./v1/memory", GET=layouts.entries_by_store),
        swap("rpc", revisions=("2025-11-25",)),
        swap("http", json_type="application/json; charset=utf-8"),
    ),
)

REWORDED = Style(
    "reworded",
    "Other words wherever the guide has an ellipsis or none, also for remove. The summary "
    "only in the text, usage in percent, a wider threat scan.",
    (
        envelope_schema(),
        swap("gateway", envelope=layouts.bare_envelope, envelope_text=layouts.headed_text),
        swap(
            "chat",
            unreachable="Chat error: Harness agent error (HTTP {status}): <html>\nBad gateway",
            is_missing=lambda message: not message.strip(),
        ),
        swap(
            "stores",
            usage_text="{percent}% full",
            backup_path="/var/lib/memory/{account}/{target}-{serial}.bak",
        ),
        swap("remember.saved", user="Saved to your user profile ({usage}), for every later run."),
        swap(
            "remember",
            listing="# Memory ({target})\n{entries}\n\n_{usage}_",
            no_entries="Nothing here.",
            layout=layouts.hanging_bullets,
            add_incomplete="add requires content",
            on_duplicate=choices.refuse_duplicate,
            ambiguous="'{text}' matches {n} entries — use a more specific substring. Try read.",
            over_budget="Memory at {used}/{limit} chars. No room for 1 more. Consolidate now: "
            "merge 2 or 3 notes.\n**Current entries**:\n{entries}",
            corrupt="{target} store failed the {check} integrity check (externally modified or "
            "oversized entry). Current bytes backed up to {path}. See docs/memory.md.",
            threat_patterns={
                "Instruction Override": PATTERNS["prompt_injection"],
                "role-hijack": r"\byou are now\b|\bsystem prompt\b",
                "secret.read": r"\bcat\s+\S{0,80}\.env\b",
            },
        ),
        around("tools.plungeai_memory.actions.remember", choices.own_words_for_remove),
        swap("memory", layout=layouts.hanging_bullets),
        swap("memory.sections", memory="MEMORY (notes)\n{entries}", user="ABOUT YOU\n{entries}"),
        swap("skills", describe=lambda source: "Know-how — distilled for `later` missions."),
    ),
)

SLOW_AND_CHATTY = Style(
    "slow-and-chatty",
    "Async runs take a second. The assistant writes unpredictable Markdown, on a paced stream "
    "with comments, CRLF and multi-line data.",
    (
        swap("runs", seconds=1.0, running="queued"),
        swap("assistant", improvise=layouts.ramble, chunks=7),
        swap("missions", improvise=lambda call, plan: layouts.ramble(call, plan["goal"], 1)),
        swap(
            "http",
            pace=0.005,
            event=choices.spread_event,
            stream_type="text/event-stream; charset=utf-8",
        ),
        around("http.stream", choices.primed),
    ),
)

STYLES: tuple[Style, ...] = (
    Style("default", "The guide, with the mock's own assumptions.", ()),
    REFERENCE_PAGE,
    UTF_16,
    RENAMED,
    STRUCTURED,
    REWORDED,
    SLOW_AND_CHATTY,
)

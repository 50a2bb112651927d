"""The run journal: `search_runs` and `get_run` (guide, 10.2).

A run is known by its position in the journal; a greater position is a later run.
"""

import heapq
import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass

from ..store import Row
from .call import Answer, Call, refuse
from .text import one_line


def search_runs(call: Call) -> Answer:
    parts, query = call.parts.journal, call.text("query")
    if not query:
        return refuse(parts.query_required)
    limit = int(call.args.get("limit", parts.default_limit))
    scores: Counter[int] = Counter()
    for word in parts.words(call, query):
        scores.update(parts.hits(call, word))
    positions = parts.rank(scores, limit) or parts.fallback(call, limit)
    if not positions:
        return Answer(parts.no_runs)
    sql = "SELECT id, goal FROM journal WHERE position = ?"
    runs = (run for position in positions for run in call.store.rows(sql, position))
    lines = (parts.line.format(id=run["id"], goal=one_line(run["goal"])) for run in runs)
    return Answer(parts.listing.format(lines="\n".join(lines)))


def get_run(call: Call) -> Answer:
    parts = call.parts.journal
    if not call.text("run_id"):
        return refuse(parts.run_id_required)
    run = parts.find(call, call.text("run_id"))
    if not run:
        return Answer(parts.not_found, error=parts.not_found_is_error)
    return Answer(parts.entry.format(id=run["id"], goal=run["goal"], result=run["result"]))


def record(call: Call, run_id: str, goal: str, result: str) -> None:
    folded = call.parts.journal.fold(goal)
    sql = "INSERT INTO journal VALUES (NULL, ?, ?, ?, ?, ?)"
    call.store.run(sql, call.account, run_id, goal, folded, result)
    sql = "INSERT INTO trigrams (rowid, folded) VALUES ((? << 32) + last_insert_rowid(), ?)"
    call.store.run(sql, call.account, folded.replace("\0", " "))  # the index stops at a NUL


def words(call: Call, query: str) -> list[str]:
    parts, length = call.parts.journal, call.parts.text.length
    long_enough = (word for word in parts.split(query) if length(word) >= parts.shortest_word)
    return list(dict.fromkeys(map(parts.fold, long_enough)))


def hits(call: Call, word: str) -> list[int]:
    """The runs whose goal holds the word. A few of its trigrams spare reading all the others."""
    trigrams = re.findall('[^\0"]{3}', word)[:8]
    if not trigrams:
        sql = "SELECT position FROM journal WHERE account = ? AND instr(folded, ?)"
        return call.store.column(sql, call.account, word)
    sql = (
        "SELECT position FROM trigrams(?3) t CROSS JOIN journal ON position = t.rowid - (?1 << 32)"
        " WHERE t.rowid BETWEEN ?1 << 32 AND (?1 + 1) << 32 AND instr(journal.folded, ?2)"
    )
    return call.store.column(sql, call.account, word, " ".join(f'"{t}"' for t in trigrams))


def rank(scores: Counter[int], limit: int) -> list[int]:
    """Most words first; among equals, the later run."""
    best = heapq.nlargest(limit, zip(reversed(scores.values()), reversed(scores), strict=True))
    return [position for _, position in best]


def most_recent(call: Call, limit: int) -> list[int]:
    return call.store.column(
        "SELECT position FROM journal WHERE account = ? ORDER BY position DESC LIMIT ?",
        call.account,
        limit,
    )


def find(call: Call, run_id: str) -> Row | None:
    return call.store.row(
        "SELECT * FROM journal INDEXED BY journal_by_id WHERE id = ? AND account = ?",
        run_id,
        call.account,
    )


@dataclass(frozen=True)
class JournalParts:
    default_limit: int = 10
    shortest_word: int = 3
    not_found_is_error: bool = False

    listing: str = "# Matching runs\n\n{lines}"
    line: str = "`{id}` — {goal}"
    entry: str = "# Run `{id}`\n\n**Goal:** {goal}\n\n**Result:**\n\n{result}"
    no_runs: str = "No matching runs."
    not_found: str = "Run not found."
    query_required: str = "query is required for search_runs."
    run_id_required: str = "run_id is required for get_run."

    record: Callable[[Call, str, str, str], None] = record
    split: Callable[[str], list[str]] = str.split
    fold: Callable[[str], str] = str.lower
    words: Callable[[Call, str], list[str]] = words
    hits: Callable[[Call, str], list[int]] = hits
    rank: Callable[[Counter[int], int], list[int]] = rank
    fallback: Callable[[Call, int], list[int]] = most_recent
    find: Callable[[Call, str], Row | None] = find

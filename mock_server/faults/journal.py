"""Faults of the run journal: what enters it, search_runs and get_run."""

from collections import Counter
from collections.abc import Callable

from ..rules.call import Call
from ..store import Row
from ..variants import Change, around, swap
from .matching import as_pattern
from .slips import (
    MEMORY,
    fault,
    finds_anyones,
    flagged,
    lists_everyones,
    misread,
    oldest,
    only,
    returning,
    reword,
    where,
)

Rank = Callable[[Counter[int], int], list[int]]
SEARCH = f"{MEMORY}.search_runs"


def recorded(times: Callable[[Call], int]) -> Change:
    def record(sound: Callable[..., None], call: Call, *run: str) -> None:
        for _ in range(times(call)):
            sound(call, *run)

    return around("journal.record", record)


def hits_where(test: str) -> Callable[[Call, str], list[int]]:
    sql = f"SELECT position FROM journal WHERE account = ?1 AND {test}"
    return lambda call, word: call.store.column(sql, call.account, word)


def scored_by(score: Callable[[str, str], int]) -> Change:
    """A word gives a run `score(goal, word)` points."""

    def hits(call: Call, word: str) -> list[int]:
        sql = "SELECT position, folded FROM journal WHERE account = ?"
        runs = call.store.rows(sql, call.account)
        return [position for position, goal in runs for _ in range(score(goal, word))]

    return swap("journal", hits=hits)


def among_latest(hits: Callable[[Call, str], list[int]], call: Call, word: str) -> list[int]:
    latest = call.parts.journal.fallback(call, 10)
    return [run for run in hits(call, word) if run in latest]


def best_only(rank: Rank, scores: Counter[int], limit: int) -> list[int]:
    return [run for run in rank(scores, limit) if scores[run] == max(scores.values())]


def cut_before_ranking(rank: Rank, scores: Counter[int], limit: int) -> list[int]:
    return rank(Counter({run: scores[run] for run in sorted(scores)[-limit:]}), limit)


def latest_if_unknown(find: Callable[[Call, str], Row | None], call: Call, run: str) -> Row | None:
    sql = "SELECT * FROM journal WHERE account = ? ORDER BY position DESC"
    return find(call, run) or call.store.row(sql, call.account)


FAULTS = (
    fault(
        "query-keeps-its-capitals",
        "journal.search.matches",
        "Goals are put in lower case and the query is not, so Tesla does not find Tesla.",
        only(where(action="search_runs"), swap("journal", fold=str)),
    ),
    fault(
        "search-skips-stop-words",
        "journal.search.matches",
        "Common words such as the are dropped from the query.",
        returning("journal.words", lambda words: [w for w in words if w not in ("the", "and")]),
    ),
    fault(
        "search-shows-20-at-most",
        "journal.search.limit",
        "A limit over 20 counts as 20.",
        misread(SEARCH, "limit", lambda limit: min(limit, 20)),
    ),
    fault(
        "async-missions-not-journalled",
        "journal.records-runs",
        "A mission enters the journal only if it ran in sync mode.",
        recorded(lambda call: call.text("mode") == "sync"),
    ),
    fault(
        "runs-journalled-twice",
        "journal.records-runs",
        "Each run enters the journal twice.",
        recorded(lambda call: 2),
    ),
    fault(
        "search-finds-everyones",
        "journal.scoped",
        "search_runs matches other accounts' runs.",
        lists_everyones("journal.hits"),
    ),
    fault(
        "fallback-shows-everyones",
        "journal.scoped",
        "The fallback goes on with other accounts' runs.",
        lists_everyones("journal.fallback"),
        around("journal.fallback", lambda runs, call, limit: runs(call, limit)[:limit]),
    ),
    fault(
        "get-run-of-anyone",
        "journal.scoped",
        "get_run shows another account's run.",
        finds_anyones("journal.find"),
    ),
    fault(
        "run-line-hyphen",
        "journal.search.answer",
        "A run's line has a hyphen for its dash.",
        reword("journal.line", "—", "-"),
    ),
    fault(
        "matching-runs-capitalised",
        "journal.search.answer",
        'The heading is "# Matching Runs".',
        reword("journal.listing", "runs", "Runs"),
    ),
    fault(
        "no-runs-reworded",
        "journal.search.empty",
        'An empty journal answers "No runs found."',
        swap("journal", no_runs="No runs found."),
    ),
    fault(
        "no-runs-for-short-words",
        "journal.search.empty",
        'A query of only short words gets "No matching runs."',
        around(
            "journal.fallback",
            lambda runs, call, limit: (
                runs(call, limit) if call.parts.journal.words(call, call.text("query")) else []
            ),
        ),
    ),
    fault(
        "search-first-word-only",
        "journal.search.matches",
        "Only the query's first word is used.",
        returning("journal.words", lambda words: words[:1]),
    ),
    fault(
        "search-best-matches-only",
        "journal.search.matches",
        "Runs that match fewer words than the best one are left out.",
        around("journal.rank", best_only),
    ),
    fault(
        "search-reads-results",
        "journal.search.matches",
        "Words are also matched against the results.",
        swap("journal", hits=hits_where("instr(folded || ' ' || lower(result), ?2)")),
    ),
    fault(
        "search-latest-ten-only",
        "journal.search.matches",
        "Only the latest 10 runs are searched.",
        around("journal.hits", among_latest),
    ),
    fault(
        "search-words-as-regex",
        "journal.search.matches",
        "Each word of the query is a regular expression.",
        scored_by(as_pattern),
    ),
    fault(
        "search-ascii-words-only",
        "journal.search.scripts",
        "Words in other scripts are dropped from the query.",
        returning("journal.words", lambda words: [word for word in words if word.isascii()]),
    ),
    fault(
        "two-letter-words-count",
        "journal.search.short-words",
        "Words of two characters count.",
        swap("journal", shortest_word=2),
    ),
    fault(
        "three-letter-words-ignored",
        "journal.search.short-words",
        "Words of three characters are ignored.",
        swap("journal", shortest_word=4),
    ),
    fault(
        "ranked-by-recency",
        "journal.search.ranking",
        "Matching runs are ordered by time.",
        returning("journal.rank", lambda runs: sorted(runs, reverse=True)),
    ),
    fault(
        "ranked-by-occurrences",
        "journal.search.ranking",
        "A word counts each time that it occurs in a goal.",
        scored_by(str.count),
    ),
    fault(
        "no-fallback",
        "journal.search.fallback",
        "If no word matches, no run is returned.",
        swap("journal", fallback=lambda call, limit: []),
    ),
    fault(
        "fallback-to-oldest",
        "journal.search.fallback",
        "The fallback returns the oldest runs.",
        around("journal.fallback", oldest),
    ),
    fault(
        "limit-before-ranking",
        "journal.search.limit",
        "The latest matches are kept, and only those are ranked.",
        around("journal.rank", cut_before_ranking),
    ),
    fault(
        "limit-one-over",
        "journal.search.limit",
        "search_runs returns one match more than the limit.",
        around("journal.rank", lambda rank, scores, limit: rank(scores, limit + 1)),
    ),
    fault(
        "fallback-ignores-limit",
        "journal.search.limit",
        "The fallback returns 10 runs whatever the limit.",
        around("journal.fallback", lambda runs, call, limit: runs(call, 10)),
    ),
    fault(
        "limit-capped-at-ten",
        "journal.search.limit",
        "A limit over 10 is taken for 10.",
        returning("journal.rank", lambda runs: runs[:10]),
    ),
    fault(
        "default-limit-nine",
        "journal.search.default-limit",
        "limit defaults to 9.",
        swap("journal", default_limit=9),
    ),
    fault(
        "default-limit-eleven",
        "journal.search.default-limit",
        "limit defaults to 11.",
        swap("journal", default_limit=11),
    ),
    fault(
        "query-required-not-flagged",
        "journal.search.query-required",
        "The refusal of a search with no query lacks isError.",
        flagged(SEARCH, "query is required", False),
    ),
    fault(
        "get-run-without-goal",
        "journal.get.entry",
        "get_run leaves the goal out.",
        reword("journal.entry", "{goal}", ""),
    ),
    fault(
        "get-run-cuts-result",
        "journal.get.entry",
        "get_run shows 100 characters of the result.",
        reword("journal.entry", "{result}", "{result:.100}"),
    ),
    fault(
        "run-not-found-no-full-stop",
        "journal.get.not-found",
        '"Run not found" has no full stop.',
        swap("journal", not_found="Run not found"),
    ),
    fault(
        "unknown-run-shows-latest",
        "journal.get.not-found",
        "get_run for an unknown id shows the latest run.",
        around("journal.find", latest_if_unknown),
    ),
    fault(
        "run-id-required-not-flagged",
        "journal.get.id-required",
        "The refusal of a get_run with no id lacks isError.",
        flagged(f"{MEMORY}.get_run", "run_id is required", False),
    ),
)

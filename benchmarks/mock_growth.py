"""How the mock copes with many accounts, and with a long journal."""

import json
import random
import statistics
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

from servers import RECALL, STORES, Session
from timing import KEY, MOCK, interleaved, serving, table

WORDS = [f"w{n:04}x" for n in range(5_000)]


def memory(action, **arguments):
    return {"name": "plungeai_memory", "arguments": {"action": action, **arguments}}


CALLS = {
    "`recall`": (RECALL, STORES["memory"][-1]),
    "`get_run`": (memory("get_run", run_id="run-0"), "Result 0"),
    "Search, rare word": (memory("search_runs", query="first"), "run-0"),
    "Search, word in every goal": (memory("search_runs", query="summarise"), "Summarise"),
    "Search, 240 words": (memory("search_runs", query=" ".join(WORDS[:240])), "Summarise"),
}


def write_fixture(path, accounts, entries):
    draw = random.Random(1)
    with path.open("w") as file:
        print("accounts:", file=file)
        for n in range(1, accounts):
            print(f"- {{key: key-{n}, memory: [A note of account {n}.]}}", file=file)
        print(f"- key: {KEY}", file=file)
        for target, notes in STORES.items():
            print(f"  {target}: {json.dumps(notes)}", file=file)
        print("  journal:", file=file)
        for n in range(entries):
            goal = f"Summarise {' '.join(draw.sample(WORDS, 8))}{'' if n else ' first'}"
            print(f"  - {{id: run-{n}, goal: {goal}, result: Result {n}}}", file=file)


def latency(session, params, expected):
    started = time.perf_counter()
    if expected not in session.answer(params):
        sys.exit(f"the answer to {params} lacks {expected}")
    return time.perf_counter() - started


def once(fixture):
    started = time.perf_counter()
    with serving(MOCK, "--port", "0", "--fixture", fixture) as url:
        session = Session(url)
        return time.perf_counter() - started, *(
            statistics.median(latency(session, *call) for _ in range(5)) for call in CALLS.values()
        )


def measure(rounds):
    sizes = [(1, 100), (1_000, 100), (10_000, 100), (1, 10_000), (1, 100_000)]
    sides = {}
    with tempfile.TemporaryDirectory() as folder:
        for accounts, entries in sizes:
            fixture = Path(folder, f"{accounts}-{entries}.yaml")
            write_fixture(fixture, accounts, entries)
            sides[f"{accounts:,} | {entries:,}"] = partial(once, fixture)
        found = interleaved(sides, rounds)
    rows = [
        [size, f"{start:.2f} s", *(f"{seconds * 1000:.1f} ms" for seconds in calls)]
        for size, (start, *calls) in found.items()
    ]
    return [table(["Accounts", "Journal entries", "Start", *CALLS], rows)]

"""How time and memory grow with ten times the scenarios. One scenario in a hundred fails."""

import json
import sys
import tempfile
from functools import partial
from pathlib import Path

from runners import scenario, stub
from timing import HARNESS, interleaved, table, timed, write_documents

SIZES = (2_000, 20_000)
IN_A_FILE = 100


def write_suite(folder, count):
    for first in range(0, count, IN_A_FILE):
        scenarios = [
            scenario(f"area-{first}/s{n}", [f"text-{n}-{step}" for step in range(5)])
            for n in range(first, first + IN_A_FILE)
        ]
        scenarios[-1]["steps"][-1]["expect"]["text"] = "something else"
        write_documents(folder / f"{first}.plunge.yaml", scenarios)


def commands(url):
    """Each with the exit status that it owes."""
    pytest = [sys.executable, "-m", "pytest", "-q", "-p", "no:schemathesis", "suite"]
    return {
        "run": ([HARNESS, "run", "suite", "--url", url, "--out", "run"], 1),
        "pytest": ([*pytest, f"--plunge-url={url}", "--plunge-out=pytest"], 1),
        "report": ([HARNESS, "report", "run", "--out", "again"], 0),
        "diff": ([HARNESS, "diff", "run", "pytest"], 0),
        "lint": ([HARNESS, "lint", "suite"], 0),
        "list": ([HARNESS, "list", "suite"], 0),
    }


def check(folder, count):
    for out in ("run", "pytest"):
        with (folder / out / "exchanges.jsonl").open() as lines:
            echoes = sum(json.loads(line)["scenario"].startswith("area-") for line in lines)
        if echoes != 5 * count:
            sys.exit(f"{out} made {echoes} calls, not {5 * count}")


def measure(rounds):
    rows = []
    with tempfile.TemporaryDirectory() as name, stub() as address:
        folders = {count: Path(name, str(count)) for count in SIZES}
        for count, folder in folders.items():
            write_suite(folder / "suite", count)
        for label, (command, status) in commands(f"{address}/0/mcp").items():
            sides = {f"{label} {n}": partial(timed, command, f, status) for n, f in folders.items()}
            small, large = costs = interleaved(sides, 1 if status else rounds).values()
            cells = [f"{seconds:.2f} s, {megabytes:.0f} MB" for seconds, megabytes in costs]
            rows.append([f"`{label}`", *cells, f"{large[0] / small[0]:.1f}×"])
        for count, folder in folders.items():
            check(folder, count)
        small, large = ((f / "run" / "report.html").stat().st_size / 1e6 for f in folders.values())
    rows.append(["`report.html`", f"{small:.1f} MB", f"{large:.1f} MB", f"{large / small:.1f}×"])
    return [table(["", *(f"{count:,} scenarios" for count in SIZES), "Growth"], rows)]

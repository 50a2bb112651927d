"""Calls a second of `plunge-conformance fuzz`, beside Schemathesis driven directly.

Each run is a process of its own, timed from start to exit, against a fresh mock. Both sides send
valid and invalid arguments to the same three tools. Schemathesis gets the least glue that works:
an operation for each tool, one kept connection, and no check but for a server error. Our calls
include the reads that watch for a change, and every one is judged, redacted and written to disk.
"""

import json
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from timing import ENVIRONMENT, HARNESS, MOCK, PROGRAMS, serving

TOOLS = ("plungeai_chat", "plungeai_memory", "plungeai_learn")
SECONDS = 20


def theirs(url, seed, folder):
    command = [sys.executable, PROGRAMS / "schemathesis_loop.py", url, str(SECONDS), str(seed)]
    return int(subprocess.check_output([*command, *TOOLS], cwd=folder, env=ENVIRONMENT))


def ours(url, seed, folder):
    options = (
        f"--url {url} --max-time {SECONDS} --seed {seed} --out out --state-dir state --throwaway "
        "--allow write,permanent,credits --max-model-runs 100000"
    )
    command = [HARNESS, "fuzz", *options.split(), *(f"--tool={tool}" for tool in TOOLS)]
    subprocess.check_output(command, cwd=folder, env=ENVIRONMENT)
    return json.loads((folder / "out" / "report.json").read_bytes())["calls"]


def cpu_of_children():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def once(side, seed):
    """Calls for each second on the clock, and for each second of the client's CPU time."""
    with serving(MOCK, "--port", "0") as url, tempfile.TemporaryDirectory() as folder:
        started, cpu = time.perf_counter(), cpu_of_children()
        calls = side(url, seed, Path(folder))
        return calls / (time.perf_counter() - started), calls / (cpu_of_children() - cpu)


def measure(rounds):
    sides = {"plunge-conformance": ours, "Schemathesis": theirs}
    rates = {name: [] for name in sides}
    for seed in range(rounds):
        for name in list(sides)[:: -1 if seed % 2 else 1]:
            rates[name].append(once(sides[name], seed))
    lines = [f"{f'median of {rounds}':20}{'calls/s':>10}{'calls/CPU s':>14}   range of calls/s"]
    medians = []
    for name, runs in rates.items():
        wall, cpu = zip(*runs, strict=True)
        medians.append((statistics.median(wall), statistics.median(cpu)))
        spread = f"{min(wall):.0f} to {max(wall):.0f}"
        lines.append(f"{name:20}{medians[-1][0]:10.0f}{medians[-1][1]:14.0f}   {spread}")
    wall, cpu = (mine / other for mine, other in zip(*medians, strict=True))
    lines.append(f"{'ratio':20}{wall:10.1f}{cpu:14.1f}")
    return ["\n".join(["```text", *lines, "```"])]

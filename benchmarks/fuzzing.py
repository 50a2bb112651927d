"""Calls a second of `plunge-conformance fuzz`, beside Schemathesis driven directly.

    python benchmarks/fuzzing.py [--rounds 5] [--seconds 20]

Each run is a process of its own, timed from start to exit, against a fresh mock. Both sides send
valid and invalid arguments to the same three tools. Schemathesis gets the least glue that works:
an operation for each tool, one kept connection, and no check but for a server error. Our calls
include the reads that watch for a change, and every one is judged, redacted and written to disk.
"""

import argparse
import json
import os
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

TOOLS = ("plungeai_chat", "plungeai_memory", "plungeai_learn")
KEY = "test-key"
HEADERS = {"Authorization": f"Bearer {KEY}", "Accept": "application/json, text/event-stream"}
CASES = 100


def drive_schemathesis(url, seconds, seed):
    """Prints the number of calls that it made."""
    end = time.monotonic() + seconds
    import hypothesis
    import requests
    import schemathesis

    http, calls = requests.Session(), 0
    http.trust_env = False

    def rpc(method, params):
        return {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}

    def operation(tool):
        content = {"application/json": {"schema": tool["inputSchema"]}}
        body = {"requestBody": {"required": True, "content": content}, "responses": {}}
        info = {"title": tool["name"], "version": "1"}
        api = {"openapi": "3.1.0", "info": info, "paths": {"/": {"post": body}}}
        return schemathesis.openapi.from_dict(api)["/"]["POST"]

    def send(name, strategy, seed):
        @hypothesis.seed(seed)
        @hypothesis.settings(
            max_examples=CASES,
            phases=[hypothesis.Phase.generate],
            database=None,
            deadline=None,
            suppress_health_check=list(hypothesis.HealthCheck),
        )
        @hypothesis.given(strategy)
        def test(case):
            nonlocal calls
            if isinstance(case.body, dict | list | str | int | float):
                message = rpc("tools/call", {"name": name, "arguments": case.body})
                assert http.post(url, json=message, headers=HEADERS).status_code < 500
                calls += 1

        test()

    listed = http.post(url, json=rpc("tools/list", {}), headers=HEADERS).json()["result"]["tools"]
    strategies = [
        (tool["name"], operation(tool).as_strategy(mode))
        for tool in listed
        if tool["name"] in TOOLS
        for mode in schemathesis.GenerationMode
    ]
    turn = 0
    while time.monotonic() < end:
        send(*strategies[turn % len(strategies)], f"{seed} {turn}")
        turn += 1
    print(calls)


def theirs(url, seconds, seed, folder):
    command = [sys.executable, Path(__file__).resolve(), "--drive", url, str(seconds), str(seed)]
    return int(subprocess.run(command, cwd=folder, stdout=subprocess.PIPE, check=True).stdout)


def ours(url, seconds, seed, folder):
    options = (
        f"--url {url} --max-time {seconds} --seed {seed} --out out --state-dir state --throwaway "
        "--allow write,permanent,credits --max-model-runs 100000"
    )
    command = [sys.executable, "-m", "plunge_conformance", "fuzz", *options.split()]
    command += [f"--tool={tool}" for tool in TOOLS]
    environment = {n: v for n, v in os.environ.items() if not n.startswith("PLUNGE_")}
    environment |= {"PLUNGE_API_KEY": KEY, "no_proxy": "*"}
    subprocess.run(command, cwd=folder, env=environment, stdout=subprocess.DEVNULL, check=True)
    return json.loads((folder / "out" / "report.json").read_bytes())["calls"]


def cpu_of_children():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def measure(side, seconds, seed):
    """Calls for each second on the clock, and for each second of the client's CPU time."""
    command = [sys.executable, "-m", "plunge_mock", "--port", "0"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL, "text": True}
    with subprocess.Popen(command, **pipes) as mock, tempfile.TemporaryDirectory() as folder:
        try:
            url = mock.stdout.readline().strip()
            started, cpu = time.perf_counter(), cpu_of_children()
            calls = side(url, seconds, seed, Path(folder))
            return calls / (time.perf_counter() - started), calls / (cpu_of_children() - cpu)
        finally:
            mock.terminate()


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--seconds", type=float, default=20, help="for each run")
    parser.add_argument("--drive", nargs=3, help=argparse.SUPPRESS)
    args = parser.parse_args()
    if args.drive:
        url, seconds, seed = args.drive
        drive_schemathesis(url, float(seconds), seed)
        return
    sides = {"plunge-conformance": ours, "Schemathesis": theirs}
    rates = {name: [] for name in sides}
    for seed in range(args.rounds):
        for name in list(sides)[:: -1 if seed % 2 else 1]:
            rates[name].append(measure(sides[name], args.seconds, seed))
    print(f"{f'median of {args.rounds}':20}{'calls/s':>10}{'calls/CPU s':>14}   range of calls/s")
    medians = []
    for name, runs in rates.items():
        wall, cpu = zip(*runs, strict=True)
        medians.append((statistics.median(wall), statistics.median(cpu)))
        spread = f"{min(wall):.0f} to {max(wall):.0f}"
        print(f"{name:20}{medians[-1][0]:10.0f}{medians[-1][1]:14.0f}   {spread}")
    wall, cpu = (mine / other for mine, other in zip(*medians, strict=True))
    print(f"{'ratio':20}{wall:10.1f}{cpu:14.1f}")


if __name__ == "__main__":
    main()

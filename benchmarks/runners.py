"""Our runner beside its peers, on scenarios of five exact-text calls to a stub.

Each function writes the scenarios in its tool's format, in the layout that the tool runs fastest,
and gives the command.
"""

import json
import sys
import tempfile
from functools import partial
from http.client import HTTPConnection
from pathlib import Path

import peers
from timing import HARNESS, PROGRAMS, interleaved, serving, table, targets, timed, write_documents

OURS, OURS_IN_TURN = "plunge-conformance `--jobs 16`", "plunge-conformance `--jobs 1`"


def work(count):
    return {f"s{n}": [f"text-{n}-{step}" for step in range(5)] for n in range(count)}


def calls(scenarios):
    return [text for texts in scenarios.values() for text in texts]


def scenario(name, texts):
    steps = [{"call": "echo", "with": {"text": text}, "expect": {"text": text}} for text in texts]
    return {"id": name, "steps": steps}


def ours(jobs, folder, url, scenarios):
    write_documents(folder / "all.yaml", [scenario(*item) for item in scenarios.items()])
    return [HARNESS, "run", "all.yaml", "--url", url, "--jobs", str(jobs)]


def httpx_loop(folder, url, scenarios):
    python = peers.installed("httpx") / "bin" / "python"
    return [python, PROGRAMS / "httpx_loop.py", url, *calls(scenarios)]


def mcp_assert(folder, url, scenarios):
    # A file holds one checked call. The binary is run without its Python launcher.
    for text in calls(scenarios):
        check = {"tool": "echo", "args": {"text": text}, "expect": {"equals": text}}
        case = {"name": text, "server": {"transport": "http", "url": url}, "assert": check}
        write_documents(folder / "suite" / f"{text}.yaml", [case])
    (binary,) = peers.installed("mcp-assert").glob("lib/*/site-packages/*/bin/mcp-assert")
    return [binary, "run", "--suite", "suite", "--reuse-server", "--junit", "junit.xml"]


def mcp_rig(folder, url, scenarios):
    tests = [
        {"name": text, "call": "echo", "args": {"text": text}, "expect": {"matches": f"^{text}$"}}
        for text in calls(scenarios)
    ]
    write_documents(folder / "all.yaml", [{"server": {"url": url}, "tests": tests}])
    return [peers.installed("mcp-rig") / "bin" / "mcp-rig", "run", "all.yaml", "--junit", "j.xml"]


def tavern(folder, url, scenarios):
    def stage(text):
        envelope = {"jsonrpc": "2.0", "id": 1}
        call = {"method": "tools/call", "params": {"name": "echo", "arguments": {"text": text}}}
        answer = {"result": {"content": [{"type": "text", "text": text}]}}
        return {
            "name": text,
            "request": {"method": "POST", "url": url, "json": envelope | call},
            "response": {"status_code": 200, "json": envelope | answer},
        }

    tests = [{"test_name": n, "stages": [*map(stage, texts)]} for n, texts in scenarios.items()]
    write_documents(folder / "test_all.tavern.yaml", tests)
    return [peers.installed("Tavern") / "bin" / "pytest", "-q", "--junitxml", "junit.xml"]


RUNNERS = {
    OURS: partial(ours, 16),
    OURS_IN_TURN: partial(ours, 1),
    "httpx loop": httpx_loop,
    "mcp-assert": mcp_assert,
    "mcp-rig": mcp_rig,
    "Tavern": tavern,
}


def stub():
    return serving(sys.executable, PROGRAMS / "stub.py")


def heard(address):
    connection = HTTPConnection(address.removeprefix("http://"))
    connection.request("GET", "/heard")
    return json.load(connection.getresponse())


def once(runner, address, mode, scenarios, status=0):
    with tempfile.TemporaryDirectory() as folder:
        command = RUNNERS[runner](Path(folder), f"{address}/{mode}/mcp", scenarios)
        cost = timed(command, folder, status)
    made = heard(address)
    as_due = mode in made if status else sorted(made) == sorted(calls(scenarios))
    if not as_due:
        sys.exit(f"{runner} did not make the calls that it was given")
    return cost


def measure(rounds):
    def column(delay, count, rounds):
        sides = {name: partial(once, name, address, delay, work(count)) for name in RUNNERS}
        return {name: seconds for name, (seconds, _) in interleaved(sides, rounds).items()}

    with stub() as address:
        # One wrong answer, at any of the five steps, must fail each runner.
        for name in RUNNERS:
            for text in calls(work(1)):
                once(name, address, text, work(1), status=1)
        columns = one, fast, slow = column(0, 1, rounds), column(0, 200, rounds), column(20, 200, 1)
    rows = [
        [name, *(f"{c[name]:.2f} s ({c[name] / c[OURS]:.2f}×)" for c in columns)]
        for name in RUNNERS
    ]
    best = min(RUNNERS.keys() - {OURS, OURS_IN_TURN}, key=slow.get)
    return [
        table(["Runner", "1 scenario", "200 scenarios", "200 scenarios, 20 ms latency"], rows),
        targets(
            (f"The fastest peer ({best}), at 20 ms", slow[best] / slow[OURS], 10),
            ("mcp-rig, 200 scenarios", fast["mcp-rig"] / fast[OURS], 3),
            ("Tavern, 1 scenario", one["Tavern"] / one[OURS], 2),
        ),
    ]

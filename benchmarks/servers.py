"""The mock beside servers on the official SDKs, all answering `recall` with the same entries."""

import json
import shutil
import subprocess
import sys
import tempfile
import time
from functools import partial
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit

import peers
from timing import KEY, MOCK, PROGRAMS, interleaved, serving, table, targets

REVISION = "2025-11-25"
RECALL = {"name": "plungeai_memory", "arguments": {"action": "recall"}}
STORES = {
    target: [f"Entry {n} of {target}: the fiscal year ends in June." for n in range(count)]
    for target, count in (("user", 10), ("memory", 20))
}
LOAD_SECONDS = 3


class Session:
    def __init__(self, url):
        self.url, self._connection = url, HTTPConnection(urlsplit(url).netloc)
        self.headers = {
            "Authorization": f"Bearer {KEY}",
            "Content-Type": "application/json",
            "Accept": "application/json, text/event-stream",
        }
        client = {"name": "benchmark", "version": "1"}
        hello = {"protocolVersion": REVISION, "capabilities": {}, "clientInfo": client}
        self._post(id=0, method="initialize", params=hello)
        self.headers["MCP-Protocol-Version"] = REVISION
        self._post(method="notifications/initialized")

    def _post(self, **message):
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self._connection.request("POST", urlsplit(self.url).path, body, self.headers)
        response = self._connection.getresponse()
        if session := response.getheader("Mcp-Session-Id"):
            self.headers["Mcp-Session-Id"] = session
        return response.read()

    def answer(self, params):
        body = self._post(id=0, method="tools/call", params=params)
        message = body[body.index(b"{") :]  # in an event stream, it follows `data:`
        return json.loads(message)["result"]["content"][0]["text"]

    def rate(self, params, expected, seconds):
        """Answers a second over 16 connections. Each must hold the expected text."""
        command = ["wrk", "-t1", "-c16", f"-d{seconds}s", "-s", PROGRAMS / "load.lua"]
        command += [f"--header={name}: {value}" for name, value in self.headers.items()]
        output = subprocess.check_output([*command, self.url, "--", json.dumps(params), expected])
        answered, right, seconds = map(float, output.split()[-3:])
        if not 0 < right == answered:
            sys.exit(f"only {right:.0f} of {answered:.0f} answers from {self.url} were right")
        return right / seconds


def once(command):
    started = time.perf_counter()
    with serving(*command) as url:
        session = Session(url)
        text = session.answer(RECALL)
        first = time.perf_counter() - started
        if not all(entry in text for entries in STORES.values() for entry in entries):
            sys.exit(f"{command} left entries out")
        last = STORES["memory"][-1]
        session.rate(RECALL, last, LOAD_SECONDS)  # lets Node's compiler warm up
        return session.rate(RECALL, last, LOAD_SECONDS), first


def measure(rounds):
    python = peers.installed("Python SDK") / "bin" / "python"
    # Node looks for packages beside the script.
    script = shutil.copy(PROGRAMS / "sdk_server.mjs", peers.installed("TypeScript SDK"))
    with tempfile.TemporaryDirectory() as folder:
        stores, fixture = Path(folder, "stores.json"), Path(folder, "fixture.yaml")
        stores.write_text(json.dumps(STORES))
        fixture.write_text(json.dumps({"accounts": [{"key": KEY, **STORES}]}))
        sdks = {"Python": [python, PROGRAMS / "sdk_server.py"], "TypeScript": ["node", script]}
        commands = {"plunge-mock": [MOCK, "--port", "0", "--fixture", fixture]} | {
            f"{sdk} SDK, {label}": [*command, stores, mode]
            for sdk, command in sdks.items()
            for mode, label in (("sse", "default"), ("json", "JSON answers"))
        }
        found = interleaved({name: partial(once, c) for name, c in commands.items()}, rounds)
    rows = [[name, f"{rate:,.0f}", f"{first:.2f} s"] for name, (rate, first) in found.items()]
    rate, first = found.pop("plunge-mock")
    aims = {"Python": 5, "TypeScript": 2}
    return [
        table(["Server", "Answers a second", "Start to first answer"], rows),
        targets(
            *((name, rate / theirs, aims[name.split()[0]]) for name, (theirs, _) in found.items()),
            ("Python SDK, to the first answer", found["Python SDK, JSON answers"][1] / first, 3),
        ),
    ]

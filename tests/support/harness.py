"""Running the command line as a user does, on scenarios that a test writes.

`Harness` runs it in this process, or as a process for signals. `relay` stands between it and a
mock, so that a test can lose, delay or replace single answers.
"""

import io
import json
import os
import subprocess
import sys
import textwrap
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from dataclasses import dataclass
from pathlib import Path

import pytest

from plunge_conformance.cli import main
from plunge_mock import Mock
from plunge_mock.variants import build
from support.mock_calls import client
from support.raw_server import RawServer, reply, text_result

KEY = "test-key"
_TABLES = {
    "stores": "account, target, text, budget",
    "skills": "account, name, description, body",
    "bot_groups": "*",
    "threads": "*",
    "chats": "*",
    "conversations": "id, account, title",
    "messages": "*",
    "journal": "*",
    "executions": "id",
    "accounts": "id, credits",
}


@dataclass
class Ran:
    status: int
    printed: str
    out: Path

    @property
    def report(self):
        return json.loads((self.out / "report.json").read_text())

    @property
    def outcomes(self):
        return {result["id"]: result["outcome"] for result in self.report["results"]}

    @property
    def result(self):
        (only,) = self.report["results"]
        return only

    @property
    def everything(self):
        """All that was printed or written."""
        return "\n".join([self.printed, *(file.read_text() for file in self.out.iterdir())])


class Harness:
    def __init__(self, folder):
        self.folder = folder
        self.out, self.state = folder / "reports" / "latest", folder / "plunge-conformance"
        self.processes = []

    def write(self, text, name="scenario.yaml"):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else textwrap.dedent(text).encode())
        return name

    def __call__(self, *words):
        printed = io.StringIO()
        with redirect_stdout(printed), redirect_stderr(printed):
            status = main(list(map(str, words)))
        assert "Traceback" not in printed.getvalue(), printed.getvalue()
        return Ran(status, printed.getvalue(), self.out)

    def run(self, scenarios, url, options=""):
        return self("run", self.write(scenarios), "--url", url, *options.split())

    def start(self, *words):
        command = [sys.executable, "-m", "plunge_conformance", *map(str, words)]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
        self.processes.append(subprocess.Popen(command, **pipes))
        return self.processes[-1]

    def finish(self, process):
        printed = process.communicate(timeout=60)[0]
        return Ran(process.returncode, printed, self.out)

    @property
    def journals(self):
        return list(self.state.glob("*.jsonl"))


@pytest.fixture
def harness(tmp_path, monkeypatch):
    for name in list(os.environ):
        if name.startswith(("PLUNGE_", "GITHUB_")) or name.lower().endswith("_proxy"):
            monkeypatch.delenv(name)
    monkeypatch.setenv("PLUNGE_API_KEY", KEY)
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path))
    monkeypatch.chdir(tmp_path)
    made = Harness(tmp_path)
    yield made
    for process in made.processes:
        with process:
            process.kill()


@pytest.fixture(scope="session")
def served_mock():
    with Mock("lived-in") as served:
        yield served


@pytest.fixture
def mock(served_mock):
    """The lived-in mock, as new."""
    alter(served_mock)
    served_mock.reset()
    return served_mock


def alter(mock, *changes, style=None):
    mock.engine.parts = build(style)
    for change in changes:
        mock.engine.parts = change(mock.engine.parts)


def state(mock, tables=_TABLES):
    """What the mock really holds, once its async runs have ended."""
    mock.advance_clock(10**6)
    with mock.engine.acting(0) as call:
        return {
            table: {tuple(row) for row in call.store.rows(f"SELECT {_TABLES[table]} FROM {table}")}
            for table in tables
        }


def arguments(request):
    params = request.json.get("params")
    return (params.get("arguments") if isinstance(params, dict) else None) or {}


@contextmanager
def relay(mock, script, forced_headers=()):
    """`script(arguments, forward)` gives a result, bytes for `RawServer`, or None to relay."""
    origin = mock.url.removesuffix("/v1")

    def serve(request):
        def forward():
            path = request.path.replace("/mcp", "/v1")
            headers = {name: value for name, value in request.headers.items() if name != "host"}
            headers.update(forced_headers)
            got = http.request(request.verb, origin + path, headers=headers, content=request.body)
            kept = {n: v for n, v in got.headers.items() if n in ("content-type", "mcp-session-id")}
            return reply(got.status_code, got.content, kept)

        answer = script(arguments(request), forward) or forward()
        return request.result(answer) if isinstance(answer, dict) else answer

    with client(None) as http, RawServer(serve, handshake=False) as server:
        yield server.url


def tool_server(script, **options):
    """A server with the read-only tool `look` and the tool `poke`. `script` answers their calls."""
    schema = {"type": "object", "required": ["what"]}
    tools = [
        {"name": "look", "inputSchema": schema, "annotations": {"readOnlyHint": True}},
        {"name": "poke", "inputSchema": schema},
    ]

    def serve(request):
        if request.method == "tools/list":
            return request.result({"tools": tools})
        answer = script(request)
        if isinstance(answer, str):
            return request.result(text_result(answer))
        return request.result(answer) if isinstance(answer, dict) else answer

    return RawServer(serve, **options)


def scenario(*steps, id="s", **keys):
    """One document. JSON is YAML too."""
    return f"---\n{json.dumps({'id': id, 'steps': steps, **keys}, ensure_ascii=False)}\n"


def call(tool, expect=None, **given):
    tool = tool if tool in ("look", "poke") else f"plungeai_{tool}"
    return {"call": tool, "with": given} | ({"expect": expect} if expect else {})


def remember(content="${tag} note", expect=None, **given):
    return call("memory", expect, action="remember", content=content, **given)

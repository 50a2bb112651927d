import json
import os
import signal
import sqlite3
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from itertools import count

import httpx
import pytest

from plunge_mock import Mock
from plunge_mock.web.messages import BODY_LIMIT
from support.mock_calls import COMMAND, RECALL, client, mock_process, rpc, text_of, tool_call


def run(*options, **more):
    return subprocess.run([*COMMAND, *options], capture_output=True, text=True, timeout=60, **more)


@pytest.mark.parametrize("stop", [None, signal.SIGTERM, signal.SIGINT])
def test_it_serves_logs_and_stops_cleanly(http, stop):
    with mock_process("--log") as (process, url):
        assert http.get(url.replace("/v1", "/health")).json() == {"status": "ok"}
        http.post(url, json=tool_call("memory", action="recall\n\x1b", content="private"))
        process.send_signal(stop) if stop else process.stdin.close()
        assert process.wait(30) == 0
        _, line = process.stderr.read().splitlines()
    assert " 200 POST /v1 tools/call plungeai_memory recall\\n\\x1b (" in line
    assert "private" not in line


def test_a_default_key_serves_only_those_who_send_none():
    with mock_process("--fixture", "lived-in", "--key", "test-key-2") as (_, url):
        with client(None) as keyless:
            assert "workshop" in text_of(keyless.post(url, json=RECALL))
        with client("wrong") as wrong:
            assert wrong.post(url, json=RECALL).status_code == 401


def test_a_token_guards_the_control_api(http):
    with mock_process(env=os.environ | {"PLUNGE_CONTROL_TOKEN": "secret"}) as (_, url):
        accounts = url.replace("/v1", "/control/accounts")
        tokens = [{}, {"x-control-token": "wrong"}, {"x-control-token": "secret"}]
        assert [http.post(accounts, headers=token).status_code for token in tokens] == [
            403,
            403,
            201,
        ]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--style", "utf16"], "Did you mean 'utf-16'?"),
        (["--fixture", "livedin"], "The bundled ones are: empty, lived-in."),
        (["--host", "0.0.0.0"], "set PLUNGE_CONTROL_TOKEN"),
        (["--host", "0.0.0.0", "--key", "test-key"], "loopback only"),
        (["--port", "70000"], "--port must be"),
        (["--stdio", "--key", "wrong"], "no account has that key"),
    ],
)
def test_bad_options_exit_2(options, message):
    done = run(*options, env={k: v for k, v in os.environ.items() if not k.startswith("PLUNGE")})
    assert (done.returncode, done.stdout) == (2, "")
    assert message in done.stderr


def test_a_port_in_use_is_explained(mock):
    done = run("--port", str(httpx.URL(mock.url).port))
    assert done.returncode == 2
    assert "cannot listen on 127.0.0.1" in done.stderr


def test_the_lists_are_tab_separated():
    for option, columns in (("--list-styles", 2), ("--list-faults", 3)):
        assert {len(line.split("\t")) for line in run(option).stdout.splitlines()} == {columns}


def test_stdio_survives_bad_lines():
    lines = ["{", "", "x" * (BODY_LIMIT + 9), json.dumps(rpc("ping"))]
    answers = map(json.loads, run("--stdio", input="\n".join(lines)).stdout.splitlines())
    assert [a.get("error", {}).get("code") for a in answers] == [-32700, -32600, None]


def test_kill_9_under_load_loses_no_acknowledged_write(tmp_path, http):
    acknowledged = []

    def write(url, writer):
        with suppress(httpx.TransportError):
            for number in count():
                note = f"{writer}-{number}"
                body = tool_call("memory", action="remember", content=note)
                if text_of(http.post(url, json=body)).startswith("Saved"):
                    acknowledged.append(note)

    db = tmp_path / "state.db"
    with Mock(db=db) as mock:
        mock.account().set_budget("memory", 10**6)
    with ThreadPoolExecutor() as pool, mock_process("--db", db) as (_, url):
        writers = [pool.submit(write, url, writer) for writer in range(4)]
        while len(acknowledged) < 200 and not any(writer.done() for writer in writers):
            time.sleep(0.01)
    with mock_process("--db", db, "--fixture", "lived-in") as (_, url):
        recalled = text_of(http.post(url, json=RECALL)).splitlines()
    assert len(acknowledged) >= 200
    assert set(acknowledged) <= set(recalled)


def test_a_run_outlives_a_restart_and_a_clock_that_was_far_ahead(tmp_path):
    with Mock(db=tmp_path / "state.db") as mock:
        mock.freeze_clock()
        mock.advance_clock(10**6)
        mock.account().call("plungeai_learn", source="s", name="mine")
    with Mock(db=tmp_path / "state.db") as mock:
        mock.advance_clock(1)
        assert "`mine`" in mock.account().call("plungeai_learn", action="list").text


def test_another_programs_database_is_left_as_it_was(tmp_path):
    with closing(sqlite3.connect(db := tmp_path / "theirs.db")) as theirs:
        theirs.execute("CREATE TABLE accounts (name)")
    before = db.read_bytes()
    assert "another program's database" in run("--db", str(db)).stderr
    assert db.read_bytes() == before


def test_concurrent_writes_never_exceed_the_budget(mock, me):
    def write(number):
        return me.call("plungeai_memory", action="remember", content=f"{number:0100}").error

    with ThreadPoolExecutor(8) as pool:
        refused = list(pool.map(write, range(200)))
    assert refused.count(False) == len(me.entries()) == (2200 + 3) // 103

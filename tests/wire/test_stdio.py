import subprocess
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from plunge_conformance.wire import curl, process, shape, stdio
from plunge_conformance.wire.exchange import NOBODY, REVISIONS, Base, Cause, Http, Rpc, tool_call
from plunge_conformance.wire.target import Secret
from support.stdio_server import COMMAND
from support.wire_client import ECHO, KEY, ask, connect, problems_in, text_of


@pytest.fixture
def client():
    with connect(stdio=COMMAND) as client:
        yield client


def call(client, name, timeout=20, **arguments):
    return client.send("main", tool_call(name, arguments), timeout)


def test_answers_out_of_order_find_their_calls(client):
    def delayed(number):
        return text_of(call(client, "echo", text=number, seconds=(8 - number) / 50))

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(delayed, range(8))) == list("01234567")


def test_a_dead_process_is_a_cut_and_is_started_again(client, monkeypatch):
    monkeypatch.setattr(process, "_EXIT_SECONDS", 60)
    before = text_of(call(client, "pid"))
    trouble = call(client, "die", timeout=3600).trouble
    assert trouble.cause is Cause.CUT
    assert "status was 7" in trouble.message
    assert trouble.message.endswith("last words: [redacted]")
    assert len(trouble.message) < 1000
    after = call(client, "pid")
    assert text_of(after) != before
    assert '"initialize"' in after.earlier[0].sent.body


def test_an_endless_line_is_too_big_and_the_next_call_works(client):
    assert call(client, "flood", timeout=3600).trouble.cause is Cause.TOO_BIG
    assert text_of(call(client, "echo", text="hi")) == "hi"


def test_a_late_answer_is_not_given_to_the_next_call(client):
    call(client, "pid")
    assert call(client, "late", timeout=0.2).trouble.cause is Cause.STALL
    assert len(call(client, "echo").messages) == 1


def test_chatter_on_standard_output_is_survived_and_reported(client):
    exchange = call(client, "chatter", text="hi")
    assert text_of(exchange) == "hi"
    assert [problem.requirement for problem in problems_in(ECHO, exchange, {})] == [shape.JSONRPC]


def test_a_raw_body_is_a_line(client, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(stdio, "_SILENCE_SECONDS", 60)
        (error,) = client.send("main", Http(body="{oops"), 60).messages
    assert error["error"]["code"] == -32700
    quiet = client.send("main", Http(body='{"jsonrpc": "2.0", "method": "notifications/x"}'), 20)
    assert (quiet.messages, quiet.trouble, quiet.status) == ((), None, None)


@pytest.mark.parametrize(
    ("account", "request_"),
    [
        ("main", Http("GET")),
        ("main", Http(body="{}", headers={"Origin": "null"})),
        ("main", Http("GET", Base.REST, "/v1/memory")),
        (NOBODY, ECHO),
    ],
)
def test_what_needs_http_is_unsupported(client, account, request_):
    assert client.send(account, request_, 20).trouble.cause is Cause.UNSUPPORTED


def test_close_stops_the_process_and_its_children(client):
    pids = ",".join(text_of(call(client, name)) for name in ("pid", "spawn"))

    def alive():
        states = subprocess.run(["ps", "-o", "stat=", "-p", pids], capture_output=True).stdout
        return [state for state in states.split() if not state.startswith(b"Z")]

    assert len(alive()) == 2
    client.close()
    give_up = time.monotonic() + 10
    while alive():
        assert time.monotonic() < give_up


def test_a_missing_command_is_unreachable(tmp_path):
    trouble = ask(None, stdio=(str(tmp_path / "absent"),)).trouble
    assert trouble.cause is Cause.UNREACHABLE
    assert "absent" in trouble.message


def test_secrets_in_the_command_are_not_shown():
    with connect(
        stdio=("server", "--api-key", "first-secret", "--token=second-secret", KEY)
    ) as client:
        assert client.address.count("[redacted]") == 3


def test_the_shell_command_reproduces_the_call(client):
    command = curl.command(call(client, "echo", text="it's $HOME").sent)
    # In place of the pause, the server's input stays open for as long as ours does.
    shell = ["sh", "-c", command.replace("sleep 5", "timeout 60 cat")]
    with subprocess.Popen(shell, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as running:
        assert any(b'"text": "it\'s $HOME"' in line for line in running.stdout)


def test_an_older_server_that_exits_on_discovery_only_lacks_that_revision(client):
    before = text_of(call(client, "pid"))
    modern = client.send("main", Rpc("tools/list", revision=REVISIONS[-1]), 20)
    assert modern.trouble.cause is Cause.UNSUPPORTED
    assert text_of(call(client, "pid")) == before


def test_the_account_that_calls_first_is_the_only_one(client):
    client.add_account("later", Secret("API_KEY", "another-key"))
    assert text_of(client.send("later", ECHO, 20)) == "hi"
    assert client.send("main", ECHO, 20).trouble.cause is Cause.UNSUPPORTED

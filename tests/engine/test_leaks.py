"""Keys and a person's text are in nothing that a run prints or writes."""

import json
import os
import shlex
import subprocess
import sys

import pytest

from plunge_mock.variants import swap
from support.harness import KEY, alter, call, relay, remember, scenario, tool_server
from support.raw_server import RawServer, reply, text_result

SECRET = "pk-live-4f9a/Zq+7Lm2Xw"
NEVER = {"text": "never"}
PERSON = {
    "key": KEY,
    "budgets": {"memory": 100},
    "memory": ["PRIVATE note, 4711 PRIVATEstreet"],
    "user": ["PRIVATE profile"],
    "conversations": [
        {"title": "PRIVATE", "turns": [{"user": "PRIVATE?", "assistant": "PRIVATE!"}]}
    ],
    "journal": [{"goal": "PRIVATE goal", "result": "PRIVATE result"}],
    "skills": [{"name": "private-skill", "description": "PRIVATE"}],
    "bots": [{"id": "a", "name": "PRIVATE"}, {"id": "b", "name": "PRIVATE too"}],
    "groups": [{"name": "PRIVATE", "members": ["a", "b"]}],
}
CAPTURE = call("memory", {"contains": "<word:token> note"}, action="recall")
REVEALING = {
    "recall": [call("memory", NEVER, action="recall")],
    "refusal": [remember("${pad(tag, 200)}", {"text": "Memory at never", "error": True})],
    "history": [
        call("chat", {"row": {"ID": "<id:token>"}}, action="list_sessions"),
        call("chat", NEVER, action="history", conversation_id="${id}"),
    ],
    "runs": [call("memory", NEVER, action="search_runs", query="anything")],
    "skills": [call("learn", {"data": {"status": "never"}}, action="list")],
    "groups": [call("workflow", NEVER, action="groups")],
    "rest": [{"http": "GET", "to": "rest", "path": "/v1/memory", "expect": NEVER}],
    "sent on": [CAPTURE, call("chat", NEVER, action="history", user_request="${word}")],
    "in a header": [CAPTURE, {"rpc": "ping", "headers": {"X-A": "$A ${word}"}, "expect": NEVER}],
    "as a protocol field": [
        CAPTURE,
        {
            "rpc": "${word}${tag}",
            "id": "${word}",
            "params": {"type": "${word}", "_meta": {"a": "${word}"}},
        },
    ],
    "in a name": [
        call("memory", {"contains": "<_:int> <word:token>"}, action="recall"),
        call("workflow", NEVER, action="group_set", group="${tag} ${word}", members=["a", "b"]),
    ],
    "expected": [CAPTURE, {"rpc": "ping", "expect": {"text": "${word}"}}],
    "derived": [CAPTURE, {"let": {"x": "${[word]}"}}, {"check": {"no": "${x == 1}"}}],
    "looped": [CAPTURE, {"each": {"x": ["${word}"]}, "steps": [{"check": {"no": "${x == 1}"}}]}],
    "observed": [CAPTURE, {"observe": {"x": "${word}"}}, {"check": {"no": "${int(word)}"}}],
}


@pytest.fixture
def person(harness, mock):
    mock.load(harness.write(json.dumps({"accounts": [PERSON]}), "person.yaml"))
    return mock


def reproduce(ran):
    command = ran.report["results"][-1]["findings"][0]["curl"]
    env = {name: os.environ[name] for name in ("PATH", "PLUNGE_API_KEY")}
    shell = subprocess.run(["sh", "-ec", command], env=env, capture_output=True, text=True)
    return command, shell.stdout


@pytest.mark.parametrize("style", [None, "structured", "utf-16"])
def test_a_persons_text_is_masked_everywhere(harness, person, style):
    alter(person, style=style)
    scenarios = "".join(scenario(*steps, id=name) for name, steps in REVEALING.items())
    ran = harness.run(scenarios, person.url, "--allow write --baseline b.yaml --update-baseline -v")
    assert set(ran.outcomes.values()) == {"failed"}
    written = ran.everything + (harness.folder / "b.yaml").read_text()
    for private in ("PRIVATE", "private-skill", "4711 "):
        assert private not in written
    assert "Memory at" in ran.report["results"][1]["findings"][0]["actual"]


def test_our_own_text_and_other_answers_stay_readable(harness, person):
    ours = scenario(remember("${tag} Shut at six."), call("memory", NEVER, action="recall"))
    public = scenario(call("memory", NEVER, action="get_run"), id="public")
    ran = harness.run(ours + public, person.url, "--allow write")
    assert "Shut at six." in ran.report["results"][0]["findings"][0]["actual"]
    assert "run_id is required for get_run." in ran.printed


@pytest.mark.parametrize("option", ["--show-private", "--throwaway"])
def test_an_option_shows_everything(harness, person, option):
    assert "PRIVATE note" in harness.run(scenario(*REVEALING["recall"]), person.url, option).printed


@pytest.mark.parametrize("revision", ["2025-06-18", "2026-07-28"])
def test_a_masked_curl_command_still_works(harness, person, revision):
    ran = harness.run(scenario(*REVEALING["sent on"]), person.url, f"--revision {revision}")
    command, printed = reproduce(ran)
    assert command.count("curl ") == 1
    assert "conversation_id is required for history." in printed


def test_the_curl_command_opens_a_session_where_the_server_needs_one(harness):
    def script(request):
        if "mcp-session-id" not in request.headers:
            return reply(400, {"jsonrpc": "2.0", "error": "malformed, and not ours to judge"})
        return request.result(
            {"tools": []} if request.method == "tools/list" else text_result("hi")
        )

    with RawServer(script, sessions=True) as server:
        ran = harness.run(scenario(call("poke", NEVER)), server.url, "--allow-tool poke")
        assert '"hi"' in reproduce(ran)[1]
    assert list(ran.outcomes) == ["s"]


@pytest.mark.parametrize(
    "leak",
    [
        reply(500, b"PRIVATE"),
        reply(429, b"PRIVATE", {"Retry-After": "0"}),
        reply(200, {"PRIVATE": 1}, {"X-Title": "PRIVATE"}),
        b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\nPRIVATE\r\n",
        b"HTTP/1.1 200 OK\r\nPRIVATE\r\n\r\n",
    ],
    ids=range(5),
)
def test_a_broken_answer_carries_no_private_text_either(harness, person, leak):
    leaks = [leak]
    with relay(
        person, lambda given, _: given.get("action") == "recall" and leaks and leaks.pop()
    ) as url:
        ran = harness.run(scenario(*REVEALING["recall"]), url)
    assert not leaks
    assert "PRIVATE" not in ran.everything


def test_a_local_servers_log_is_masked_once_it_may_hold_private_text(harness):
    code = (
        "import json, sys\n"
        "for message in map(json.loads, sys.stdin):\n"
        "    if message['method'] == 'tools/call': sys.exit('PRIVATE')\n"
        "    result = {'protocolVersion': '2025-06-18', 'capabilities': {}, 'tools': []}\n"
        "    answer = {'jsonrpc': '2.0', 'id': message.get('id'), 'result': result}\n"
        "    if 'id' in message: print(json.dumps(answer), flush=True)\n"
    )
    server = shlex.join([sys.executable, harness.write(code, "server.py")])
    ran = harness("run", harness.write(scenario(*REVEALING["recall"])), "--stdio", server)
    assert "exit status was 1" in ran.printed
    assert "PRIVATE" not in ran.everything


def test_clean_up_repeats_no_neighbours_text(harness, person):
    alter(person, swap("remember", layout=lambda entries: " / ".join(reversed(entries))))
    ran = harness.run(
        scenario(remember("A ${tag}"), remember("B ${tag}")), person.url, "--allow write"
    )
    assert (ran.status, ran.report["leftovers"]) == (0, [])
    assert "PRIVATE" not in ran.everything


@pytest.mark.parametrize("status", [200, 401, 500])
def test_echoed_secrets_are_in_no_output(harness, monkeypatch, status):
    monkeypatch.setenv("PLUNGE_API_KEY", SECRET + "\n")

    def echo(request):
        text = f"{request.path} {request.headers}"
        return reply(
            status,
            request.response(text_result(text)),
            {"X-Echo": request.headers["authorization"]},
        )

    looks = (
        call("look", {"text": "<all:any>"}),
        {"observe": {"x": "${all}"}},
        call("look", NEVER, what="${all}"),
    )
    scenarios = scenario(*looks) + scenario(*looks, id="new", account="new")
    with tool_server(echo) as server:
        ran = harness(
            *("run", harness.write(scenarios), "--url", f"{server.url}?token=url-s3cret"),
            *("--header", "X-Team: header-s3cret"),
            *("--new-key-cmd", "echo new-key-s3cret # command-s3cret"),
        )
    assert server.calls[0].headers["authorization"] == f"Bearer {SECRET}"
    assert "[redacted]" in ran.everything
    assert "s3cret" not in ran.everything
    assert SECRET[:12] not in ran.everything


@pytest.mark.parametrize(
    "command", ["echo s3cret; exit 1", "echo a s3cret", "s3cret-is-no-program"]
)
def test_a_failing_key_command_is_not_quoted(harness, mock, command):
    path = harness.write(scenario(call("learn", action="list"), account="new"))
    ran = harness("run", path, "--url", mock.url, "--new-key-cmd", command)
    assert ran.status == 3
    assert "s3cret" not in ran.everything

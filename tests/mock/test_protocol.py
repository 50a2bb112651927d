import json

import pytest

from plunge_mock.web.messages import BODY_LIMIT
from support.mock_calls import RECALL, client, messages, rpc, text_of, tool_call

MODERN = "2026-07-28"
VERSION = "io.modelcontextprotocol/protocolVersion"
META = {VERSION: MODERN, "io.modelcontextprotocol/clientCapabilities": {}}
JSON = {"content-type": "application/json"}
NOTIFICATION = {"jsonrpc": "2.0", "method": "notifications/initialized"}


def outcome(response):
    return response.status_code, response.json().get("error", {}).get("code")


@pytest.mark.parametrize("path", ["", "/mcp"])
def test_a_tool_is_called_with_no_handshake(mock, http, path):
    assert text_of(http.post(mock.url + path, json=RECALL)) == "No memory recorded yet."


@pytest.mark.parametrize(
    ("asked", "agreed"),
    [("2025-03-26", "2025-03-26"), ("2025-06-18", "2025-06-18"), ("1999-01-01", "2025-11-25")],
)
def test_a_session_runs_from_initialize_to_delete(mock, http, asked, agreed):
    opened = http.post(mock.url, json=rpc("initialize", protocolVersion=asked))
    assert opened.json()["result"]["protocolVersion"] == agreed
    session = {"mcp-session-id": opened.headers["mcp-session-id"]}
    accepted = http.post(mock.url, json=NOTIFICATION, headers=session)
    assert (accepted.status_code, accepted.content) == (202, b"")
    batch = http.post(mock.url, json=[rpc("ping")], headers=session)
    assert batch.status_code == (200 if agreed == "2025-03-26" else 400)
    with client("test-key-2") as stranger:
        assert stranger.post(mock.url, json=RECALL, headers=session).status_code == 404
    assert http.delete(mock.url, headers=session).status_code == 200
    assert http.post(mock.url, json=RECALL, headers=session).status_code == 404


def test_a_batch_answers_each_request(mock, http):
    answers = http.post(mock.url, json=[rpc("ping", id="a"), NOTIFICATION, 7, rpc("x", id=0)])
    assert [(a["id"], a.get("error", {}).get("code")) for a in answers.json()] == [
        ("a", None),
        (None, -32600),
        (0, -32601),
    ]
    assert http.post(mock.url, json=[NOTIFICATION]).status_code == 202


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (b"{", (400, -32700)),
        (b"\xff", (400, -32700)),
        (b'{"a":NaN}', (400, -32700)),
        (b"[" * 100_000, (400, -32700)),
        (b"[" * 300 + b"]" * 300, (400, -32700)),
        ([], (400, -32600)),
        ([rpc("ping")] * 101, (400, -32600)),
        (rpc("ping", id=None), (400, -32600)),
        (rpc("ping", id=True), (400, -32600)),
        (rpc("ping") | {"jsonrpc": "1.0"}, (400, -32600)),
        (rpc("ping") | {"params": [1]}, (400, -32600)),
        (rpc("nothing"), (200, -32601)),
        (rpc("logging/setLevel", level="loud"), (200, -32602)),
        (rpc("resources/read", uri="file:///x"), (200, -32002)),
        (rpc("initialize"), (200, -32602)),
        (rpc("tools/list", cursor="made-up"), (200, -32602)),
        (rpc("tools/call", name="nothing"), (200, -32602)),
        (rpc("tools/call", name="plungeai_memory", arguments=[]), (200, -32602)),
    ],
    ids=lambda value: str(value)[:30],
)
def test_malformed_messages(mock, http, body, expected):
    content = body if isinstance(body, bytes) else json.dumps(body)
    assert outcome(http.post(mock.url, content=content, headers=JSON)) == expected


@pytest.mark.parametrize(
    ("method", "meta", "headers", "expected"),
    [
        ("tools/call", META, {}, (200, None)),
        ("tools/call", META, {"mcp-name": "=?base64?cGx1bmdlYWlfbWVtb3J5?="}, (200, None)),
        ("tools/call", META, {"mcp-session-id": "ignored"}, (200, None)),
        ("tools/call", META, {"mcp-name": "plungeai_chat"}, (400, -32020)),
        ("tools/call", META, {"mcp-name": None}, (400, -32020)),
        ("tools/call", META, {"mcp-method": "TOOLS/CALL"}, (400, -32020)),
        ("tools/call", META, {"mcp-protocol-version": None}, (400, -32020)),
        ("tools/call", META, {"mcp-protocol-version": "2025-11-25"}, (400, -32020)),
        ("tools/call", {VERSION: MODERN}, {}, (400, -32602)),
        ("tools/call", {}, {}, (400, -32602)),
        ("tools/call", {VERSION: "2099"}, {"mcp-protocol-version": "2099"}, (400, -32022)),
        ("server/discover", META, {}, (200, None)),
        ("prompts/list", META, {}, (200, None)),
        ("prompts/get", META, {"mcp-name": "other"}, (400, -32020)),
        ("ping", META, {}, (404, -32601)),
        ("initialize", META, {}, (404, -32601)),
    ],
)
def test_modern_requests(mock, http, method, meta, headers, expected):
    sent = {"mcp-protocol-version": MODERN, "mcp-method": method, "mcp-name": "plungeai_memory"}
    sent = {name: value for name, value in (sent | headers).items() if value}
    body = rpc(method, **RECALL["params"], _meta=meta)
    response = http.post(mock.url, json=body, headers=sent)
    assert outcome(response) == expected
    assert response.json()["id"] == 1
    if expected == (200, None):
        assert response.json()["result"]["resultType"] == "complete"


def test_progress_is_streamed_only_when_asked_for(mock, http):
    plain = http.post(mock.url, json=tool_call("chat", action="send", message="m"))
    assert plain.headers["content-type"] == "application/json"
    asked = tool_call("chat", {"progressToken": 0}, action="send", message="m")
    *notes, answer = messages(http.post(mock.url, json=asked))
    assert [note["params"]["progress"] for note in notes] == [1, 2, 3, 4]
    assert notes[0]["params"] == {"progressToken": 0, "progress": 1, "message": "Thinking…"}
    assert answer["id"] == 1


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"authorization": "Bearer wrong"}, 401),
        ({"authorization": "Basic test-key"}, 401),
        ({"authorization": "bearer test-key"}, 200),
        ({"origin": "http://localhost:3000"}, 200),
        ({"origin": "https://localhost.example"}, 403),
        ({"origin": "null"}, 403),
        ({"host": "rebound.example"}, 403),
        ({"content-type": "text/plain"}, 415),
        ({"accept": "text/html"}, 406),
        ({"mcp-protocol-version": "1999-01-01"}, 400),
    ],
)
def test_headers_are_screened(mock, http, headers, status):
    assert http.post(mock.url, json=RECALL, headers=headers).status_code == status


def test_other_methods_paths_and_sizes(mock, http):
    assert http.get(mock.url).status_code == 405
    assert http.get(f"{mock.url}/memory/forget").status_code == 405
    assert http.get(f"{mock.url}/nothing").status_code == 404
    fitting = json.dumps(RECALL).ljust(BODY_LIMIT)
    assert http.post(mock.url, content=fitting, headers=JSON).status_code == 200
    assert http.post(mock.url, content=fitting + " ", headers=JSON).status_code == 413


@pytest.mark.parametrize("limit", ["5.0", "1e999", "1" + "0" * 400, "true", "null", '"5"'])
def test_odd_numbers_get_an_answer(mock, http, limit):
    body = json.dumps(tool_call("memory", action="search_runs", query="q", limit=77))
    response = http.post(mock.url, content=body.replace("77", limit), headers=JSON)
    assert response.json()["result"].get("isError", False) is (limit != "5.0")


def test_half_a_surrogate_pair_is_stored_as_a_replacement_character(mock, me, http):
    body = json.dumps(tool_call("memory", action="remember", content="a\ud83db"))
    http.post(mock.url, content=body, headers=JSON)
    assert me.entries() == ["a\ufffdb"]

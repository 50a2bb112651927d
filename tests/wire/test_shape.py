import json
from dataclasses import replace

import pytest

from plunge_conformance.wire import shape
from plunge_conformance.wire.exchange import (
    NO_HANDSHAKE,
    REVISIONS,
    Base,
    Exchange,
    Http,
    Rpc,
    Sent,
)
from support.raw_server import RawServer, initialize_result
from support.wire_client import ECHO, ask, problems_in

MARCH, JUNE, NOVEMBER, MODERN = REVISIONS
TOOLS = {"typed": {"outputSchema": {"properties": {"n": {"type": "integer"}}, "required": ["n"]}}}
TOOL = {"name": "t", "inputSchema": {"type": "object"}}
EMPTY = {"content": []}
DONE = {"resultType": "complete"}
LINK = {"content": [{"type": "resource_link", "uri": "a:b", "name": "private"}]}


def ok(result=EMPTY, **more):
    return {"jsonrpc": "2.0", "id": 1, "result": result, **more}


def error(code=-32602, **more):
    return {"jsonrpc": "2.0", "id": 1, "error": {"code": code, "message": "private"}, **more}


def progress(amount, token="t"):
    params = {"progressToken": token, "progress": amount}
    return {"jsonrpc": "2.0", "method": "notifications/progress", "params": params}


def said(*messages, revision=NOVEMBER, method="tools/call", tool="plain", **fields):
    params = {"name": tool, "_meta": {"progressToken": "t"}}
    body = json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params})
    fields = {"status": 200, "headers": {"content-type": "Text/Event-Stream; a=b"}, **fields}
    return Exchange("main", Sent("POST", "", {}, body), revision, messages=messages, **fields)


@pytest.mark.parametrize(
    "exchange",
    [
        said(ok({**EMPTY, "isError": False, "own": 1}, own=1)),
        said(ok(id=1.0)),
        said(error()),
        said(error(-32700, id=None)),
        said(error(id="server-error"), status=400),
        said({"error": "too large"}, status=413, headers={}),
        said(status=404, body="<html>", headers={}),
        said(ok(), status=None, headers={}),
        said(progress(0), progress(0.5), {"jsonrpc": "2.0", "id": 1, "method": "ping"}, ok()),
        said([progress(1), ok()], revision=MARCH),
        said(ok(LINK), revision=JUNE),
        said(ok({**LINK, "structuredContent": []}), revision=NO_HANDSHAKE, tool="typed"),
        said(ok(), revision=MARCH, tool="typed"),
        said(ok({**EMPTY, "isError": True}), tool="typed"),
        said(ok({**EMPTY, "structuredContent": {"n": 1}}), tool="typed"),
        said(ok({**EMPTY, **DONE, "structuredContent": [1]}), revision=MODERN),
        said(ok({"resultType": "input_required"}), revision=MODERN, tool="typed"),
        said(ok({"tools": [TOOL], "nextCursor": ""}), method="tools/list"),
    ],
)
def test_what_the_revision_allows_raises_no_alarm(exchange):
    assert problems_in(ECHO, exchange, TOOLS) == []


@pytest.mark.parametrize(
    ("requirement", "words", "exchange"),
    [
        (shape.JSONRPC, "jsonrpc", said({"id": 1, "result": EMPTY})),
        (shape.JSONRPC, "response.jsonrpc", said(ok(jsonrpc="private"))),
        (shape.JSONRPC, "request's id", said(ok(id="1"))),
        (shape.JSONRPC, "request's id", said(ok(id=True))),
        (shape.JSONRPC, "request's id", said(error(id=None))),
        (shape.JSONRPC, "either", said(error(result=EMPTY))),
        (shape.JSONRPC, "either", said({"jsonrpc": "2.0", "id": 1})),
        (shape.JSONRPC, "error.code must be of type integer", said(error("private"))),
        (shape.JSONRPC, "error.code", said(error(1.5), status=400)),
        (shape.JSONRPC, "response.result", said(ok("private"))),
        (shape.JSONRPC, "only one", said(ok(), ok())),
        (shape.JSONRPC, "no response", said(status=202)),
        (shape.JSONRPC, "not JSON", said(body="private")),
        (shape.JSONRPC, "one JSON object", said([ok()], ok(), revision=JUNE)),
        (
            shape.JSONRPC,
            "must not send requests",
            said({"jsonrpc": "2.0", "id": 2, "method": "ping"}, error(), revision=MODERN),
        ),
        (shape.CONTENT_TYPE, "Content-Type", said(ok(), headers={"content-type": "text/private"})),
        (
            shape.RESULT,
            "result.isError must be of type boolean",
            said(ok({**EMPTY, "isError": "private"})),
        ),
        (shape.RESULT, "'content'", said(ok({}), revision=NO_HANDSHAKE)),
        (shape.RESULT, "content[0].text", said(ok({"content": [{"type": "text", "text": None}]}))),
        (shape.RESULT, "content[0].type", said(ok(LINK), revision=MARCH)),
        (shape.RESULT, "structuredContent", said(ok({**EMPTY, "structuredContent": []}))),
        (shape.RESULT, "resultType", said(ok(), revision=MODERN)),
        (shape.RESULT, "resultType", said(ok({"resultType": "private"}), revision=MODERN)),
        (
            shape.RESULT,
            "ttlMs",
            said(ok({"tools": [], **DONE}), revision=MODERN, method="tools/list"),
        ),
        (
            shape.RESULT,
            "tools[1].inputSchema",
            said(ok({"tools": [TOOL, {**TOOL, "inputSchema": {}}]}), method="tools/list"),
        ),
        (
            shape.OUTPUT_SCHEMA,
            "must give structuredContent",
            said(ok(), revision=JUNE, tool="typed"),
        ),
        (
            shape.OUTPUT_SCHEMA,
            "structuredContent.n",
            said(ok({**EMPTY, "structuredContent": {"n": "private"}}), tool="typed"),
        ),
        (shape.PROGRESS, "token", said(progress(1, "private"), ok())),
        (shape.PROGRESS, "increase", said(progress(1), progress(1), ok())),
        (shape.PROGRESS, "params.progress", said(progress("private"), ok())),
        (shape.PROGRESS, "stop", said(ok(), progress(1))),
    ],
)
def test_each_fault_is_named_under_its_requirement(requirement, words, exchange):
    (problem,) = problems_in(ECHO, exchange, TOOLS)
    assert problem.requirement == requirement
    assert words in problem.message
    assert "private" not in problem.message
    assert requirement in shape.judge(ECHO, exchange, TOOLS).checked


def test_only_what_was_exercised_counts_as_checked():
    unjudgeable = {"typed": {"outputSchema": {"$ref": "other.json"}}}
    answer = said(ok({**EMPTY, "structuredContent": {}}), tool="typed", status=None)
    assert shape.judge(ECHO, answer, unjudgeable).checked == {shape.JSONRPC, shape.RESULT}
    assert shape.judge(ECHO, said(error()), TOOLS).checked == {shape.JSONRPC, shape.CONTENT_TYPE}


def test_a_raw_request_is_judged_only_if_it_is_well_formed_mcp():
    broken = said(ok(id=2))
    assert problems_in(Http(), broken, {})
    assert not shape.judge(Http(base=Base.REST), broken, {}).checked
    assert not shape.judge(Http(headers={"Accept": "text/html"}), broken, {}).checked
    for body in (
        "{",
        "[]",
        '{"id": 1, "method": "x"}',
        '{"jsonrpc": "2.0", "id": null, "method": "x"}',
    ):
        assert not shape.judge(Http(), replace(broken, sent=Sent("POST", "", {}, body)), {}).checked


def test_a_faulty_handshake_is_found_in_the_first_call():
    result = {**initialize_result(JUNE), "serverInfo": {"name": "x"}}
    with RawServer(lambda request: request.result(result), handshake=False) as server:
        exchange = ask(server.url, Rpc("ping"))
    assert problems_in(Rpc("ping"), exchange, {}) == [
        shape.Problem(
            shape.RESULT, "initialize: result.serverInfo lacks the required member 'version'"
        )
    ]

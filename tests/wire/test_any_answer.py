"""Whatever JSON a server puts wherever, the client and the shape check give a verdict."""

import json
import random
from dataclasses import replace

from plunge_conformance.wire import shape
from plunge_conformance.wire.exchange import REVISIONS, Cause, Rpc
from support.raw_server import RawServer, initialize_result, reply, text_result
from support.wire_client import ECHO, connect, problems_in

ODD = [None, True, 0, -1.5, 10**30, "", "\ud800", [], [[]], [None], {}, {"$ref": "#"}, {"id": {}}]
SCHEMA = {"type": "object", "properties": {"text": {"type": "string", "x-mcp-header": "Text"}}}
RESULT = {
    **initialize_result(REVISIONS[2]),
    **text_result("hi"),
    "supportedVersions": list(REVISIONS),
    "tools": [{"name": "echo", "inputSchema": SCHEMA, "outputSchema": SCHEMA}],
    "structuredContent": {"text": "hi"},
    "resultType": "complete",
}


def spoil(value, chance):
    if chance.random() < 0.04:
        return chance.choice(ODD)
    if isinstance(value, dict):
        return {name: spoil(item, chance) for name, item in value.items() if chance.random() > 0.02}
    return [spoil(item, chance) for item in value] if isinstance(value, list) else value


def test_spoiled_answers_never_crash_the_client_or_the_shape_check():
    chance, found = random.Random(5), set()

    def script(request):
        token = request.json.get("params", {}).get("_meta", {}).get("progressToken")
        params = {"progressToken": token, "progress": 1}
        notice = {"jsonrpc": "2.0", "method": "notifications/progress", "params": params}
        messages = [spoil(each, chance) for each in (notice, request.response(RESULT))]
        body = b"".join(f"data: {json.dumps(each)}\n\n".encode() for each in messages)
        return reply(200, body, {"Content-Type": "text/event-stream", "Connection": "close"})

    with RawServer(script, handshake=False) as server:
        for _ in range(120):
            with connect(server.url, revision=chance.choice([None, *REVISIONS[2:]])) as client:
                tools = {"echo": {"outputSchema": spoil(SCHEMA, chance)}}
                for call in (Rpc("tools/list"), replace(ECHO, progress=True)):
                    exchange = client.send("main", call, 10)
                    if trouble := exchange.trouble:
                        assert trouble.cause is not Cause.STALL
                        assert "client failed" not in trouble.message
                        assert "connection broke" not in trouble.message
                    found |= {each.requirement for each in problems_in(call, exchange, tools)}
    assert found == {shape.JSONRPC, shape.RESULT, shape.OUTPUT_SCHEMA, shape.PROGRESS}

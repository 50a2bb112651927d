"""Each command is run by a real shell and a real curl, and must send what the client sent."""

import os
import subprocess

import pytest

from plunge_conformance.wire import curl
from plunge_conformance.wire.exchange import Base, Http, tool_call
from support.raw_server import RawServer, reply
from support.wire_client import KEY, connect

SHELLISH = 'it\'s "$HOME" $API_KEY $$ ${x} $(echo a) `echo b` !! \\n %s'


def essence(request):
    own = ("user-agent", "accept-encoding")
    headers = {name: value for name, value in request.headers.items() if name not in own}
    return request.verb, request.path, headers, request.body


@pytest.mark.parametrize(
    "call",
    [
        tool_call("echo", {"text": SHELLISH + "\n\0\x1b[2J\x7f\u2028\u202e\ud800 é😀"}),
        tool_call("echo", {"text": "é" * 100_000}),
        Http(body=f"-\0\x1b\r\n{SHELLISH}\n\n"),
        Http(body="@file"),
        Http(body="", headers={"Accept": None, "Content-Type": None, "X-Empty": ""}),
        Http("PUT", body="{}", headers={"X-Text": f"{SHELLISH}\té", "X-$A": "$API_KEY"}),
        Http("GET", Base.REST, "/v1/$HOME/[1-2]/it's?q=$API_KEY&r={a,b}"),
        Http("HEAD"),
        Http("OPTIONS"),
    ],
    ids=range(9),
)
def test_the_command_sends_the_same_request(call):
    with RawServer(lambda r: reply(204)) as server, connect(f"{server.url}?t=url-secret") as client:
        command = curl.command(client.send("main", call, 10).sent)
        environment = {"PATH": os.environ["PATH"], "API_KEY": KEY, "MCP_URL_T": "url-secret"}
        subprocess.run(["sh"], input=command.encode(), env=environment, check=True, timeout=20)
    ours, curls = server.calls
    assert essence(curls) == essence(ours)
    assert command.replace("\n", "").isprintable()
    assert KEY not in command
    assert "url-secret" not in command

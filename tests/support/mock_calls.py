"""Ways for the mock's tests to talk to it."""

import json
import re
import subprocess
import sys
from contextlib import contextmanager

import httpx

REAL_URL = "https://mcp.plungeai.com/v1"
COMMAND = [sys.executable, "-m", "plunge_mock"]
# Building a context for each client would take most of the tests' time.
_TLS = httpx.create_ssl_context()


def client(key="test-key", kind=httpx.Client, **options):
    headers = {"accept": "application/json, text/event-stream"}
    if key:
        headers["authorization"] = f"Bearer {key}"
    return kind(headers=headers, verify=_TLS, **{"trust_env": False, **options})


def rpc(method, id=1, **params):
    return {"jsonrpc": "2.0", "id": id, "method": method, "params": params}


def tool_call(tool, meta=None, **arguments):
    extra = {"_meta": meta} if meta else {}
    return rpc("tools/call", name=f"plungeai_{tool}", arguments=arguments, **extra)


RECALL = tool_call("memory", action="recall")


def messages(response):
    """The JSON-RPC messages of a JSON or SSE response."""
    if "event-stream" not in response.headers["content-type"]:
        return [response.json()]
    events = response.text.replace("\r\n", "\n").split("\n\n")
    data = ["\n".join(re.findall(r"^data: ?(.*)$", event, re.MULTILINE)) for event in events]
    return [json.loads(text) for text in data if text]


def text_of(response):
    return messages(response)[-1]["result"]["content"][0]["text"]


def ids_in(answer):
    return re.findall(r"`([^`]+)`", answer.text)


def remember(account, content=None, **arguments):
    if content is not None:
        arguments["content"] = content
    return account.call("plungeai_memory", action="remember", **arguments)


@contextmanager
def mock_process(*options, env=None):
    """A running `plunge-mock` and its URL."""
    command = [*COMMAND, "--port", "0", "--exit-with-stdin", *map(str, options)]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(command, text=True, env=env, **pipes) as process:
        try:
            yield process, process.stdout.readline().strip()
        finally:
            process.kill()

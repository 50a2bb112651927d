"""A client with one account, and short ways to call with it."""

import socket
import threading
import time
from contextlib import contextmanager, suppress
from types import SimpleNamespace

import pytest

from plunge_conformance.wire import deadline, shape
from plunge_conformance.wire.client import Client
from plunge_conformance.wire.exchange import tool_call
from plunge_conformance.wire.target import Secret, Target

KEY = "pk-live-4f9a/Zq+7Lm2Xw"
ECHO = tool_call("echo", {"text": "hi"})
LONG = 600
"""A timeout that no load on the machine uses up. `skip_time` does."""


@pytest.fixture
def skip_time(monkeypatch):
    """Moves the clock of every deadline on, so that a call runs out of time where a test says."""
    skipped = []
    clock = SimpleNamespace(monotonic=lambda: time.monotonic() + sum(skipped))
    monkeypatch.setattr(deadline, "time", clock)
    return skipped.append


@contextmanager
def deaf_server(on_first_byte):
    """The host and port of a server that takes one connection, and neither reads nor writes."""
    done = threading.Event()

    def hold():
        with suppress(OSError), listener.accept()[0] as connection:
            connection.recv(1, socket.MSG_PEEK)
            on_first_byte()
            done.wait()

    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=hold, daemon=True).start()
        try:
            yield f"127.0.0.1:{listener.getsockname()[1]}"
        finally:
            done.set()


def connect(url=None, **options):
    client = Client(Target(url=url, **{"use_environment": False, **options}))
    client.add_account("main", Secret("API_KEY", KEY))
    return client


def ask(url, call=ECHO, timeout=10, **options):
    with connect(url, **options) as client:
        return client.send("main", call, timeout)


def result_of(exchange):
    assert exchange.trouble is None, exchange.trouble
    return exchange.messages[exchange.response]["result"]


def text_of(exchange):
    return result_of(exchange)["content"][0]["text"]


def problems_in(call, exchange, tools):
    return list(shape.judge(call, exchange, tools).problems)

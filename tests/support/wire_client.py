"""A client with one account, and short ways to call with it."""

from plunge_conformance.wire.client import Client
from plunge_conformance.wire.exchange import tool_call
from plunge_conformance.wire.target import Secret, Target

KEY = "pk-live-4f9a/Zq+7Lm2Xw"
ECHO = tool_call("echo", {"text": "hi"})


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

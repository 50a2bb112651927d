import socket

import pytest

from plunge_mock import Mock
from support.mock_calls import client


@pytest.fixture(autouse=True)
def loopback_only(monkeypatch):
    """Tests name PlungeAI's real URLs. Should the interception break, nothing may get out."""
    resolve = socket.getaddrinfo

    def guarded(host, *arguments, **options):
        assert host in ("127.0.0.1", b"127.0.0.1"), f"a call to {host} left the process"
        return resolve(host, *arguments, **options)

    monkeypatch.setattr(socket, "getaddrinfo", guarded)
    for name in ("http_proxy", "https_proxy", "all_proxy"):
        monkeypatch.delenv(name, raising=False)
        monkeypatch.delenv(name.upper(), raising=False)


@pytest.fixture
def mock():
    with Mock() as mock:
        yield mock


@pytest.fixture
def me(mock):
    return mock.account("test-key")


@pytest.fixture
def other(mock):
    return mock.account("test-key-2")


@pytest.fixture
def http():
    with client() as http:
        yield http

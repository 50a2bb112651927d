"""Addresses, keys, redirects, cookies, proxies and TLS."""

import base64
import select
import socket
import ssl

import pytest
import trustme

from plunge_conformance.errors import UsageError
from plunge_conformance.wire.exchange import NOBODY, Base, Cause, Http
from plunge_conformance.wire.target import Secret
from support.raw_server import CLOSE, RawServer, reply, text_result
from support.wire_client import ECHO, KEY, LONG, ask, connect, deaf_server, text_of


def hi(request):
    return request.result(text_result("hi"))


@pytest.fixture
def server():
    with RawServer(hi) as server:
        yield server


@pytest.mark.parametrize(
    ("mcp", "rest", "path", "reached"),
    [
        ("/p/v1", None, "/v1/memory", "/p/v1/memory"),
        ("/p/v1/mcp/", None, "/v1/memory?a=é b", "/p/v1/memory?a=%C3%A9%20b"),
        ("/other/mcp", None, "/v1/memory", "/v1/memory"),
        ("/mcp", "/api", "/v1/memory", "/api/v1/memory"),
        ("/mcp", "/api/v1/", "/v1/memory", "/api/v1/memory"),
        ("/mcp", "", "v1/memory", "/v1/memory"),
        ("/mcp", None, "//127.0.0.1:1/x", "//127.0.0.1:1/x"),
        ("/mcp", None, "@127.0.0.1:1/x", "/@127.0.0.1:1/x"),
        ("/mcp", None, "http://127.0.0.1:1/x#\r\n", "/http://127.0.0.1:1/x%23%0D%0A"),
    ],
)
def test_a_rest_path_lands_beside_the_endpoint_on_its_origin(server, mcp, rest, path, reached):
    rest_url = None if rest is None else server.origin + rest
    ask(server.origin + mcp, Http("GET", Base.REST, path), rest_url=rest_url)
    assert [request.path for request in server.requests] == [reached]


def test_the_control_token_goes_only_to_control(server):
    accounts = Http("POST", Base.CONTROL, "/accounts")
    assert ask(server.url, accounts).trouble.cause is Cause.UNSUPPORTED
    token = Secret("TOKEN", "control-secret")
    with connect(server.url, control_url=f"{server.origin}/c/", control_token=token) as client:
        for call in (ECHO, Http("GET", Base.REST, "/v1/memory"), accounts):
            client.send("main", call, 10)
    got = [
        (r.path, r.headers["x-control-token"])
        for r in server.requests
        if "x-control-token" in r.headers
    ]
    assert got == [("/c/accounts", "control-secret")]


def test_secrets_are_sent_but_never_recorded(server):
    path = "/s/a1b2c3d4e5f6a7b8c9d0e1/mcp?token=query%2Fsecret&v=2"
    url = f"http://me:user-secret@127.0.0.1:{server.port}{path}"
    with connect(url, headers={"X-Gate": Secret("GATE", "Bearer gate-secret\n")}) as client:
        client.add_account("keyless", None)
        exchange = client.send("main", Http(body=f'"{KEY}"', headers={"X-Own": KEY}), 10)
        client.send("keyless", Http(), 10)
    keyed, keyless = server.requests
    assert (keyed.path, keyed.headers["x-gate"]) == (path, "Bearer gate-secret")
    assert keyed.headers["authorization"] == f"Bearer {KEY}"
    assert base64.b64decode(keyless.headers["authorization"][6:]) == b"me:user-secret"
    for secret in (KEY, "user-secret", "gate-secret", "query/secret", "a1b2c3d4e5f6a7b8c9d0e1"):
        assert secret in client.secrets()
        assert secret not in repr(exchange.sent) + client.address
    assert client.address.endswith("/s/$MCP_URL_PATH/mcp?token=$MCP_URL_TOKEN&v=$MCP_URL_V")


def test_nobody_sends_no_key_but_still_passes_a_gateway(server):
    headers = {"X-API-Key": Secret("A", "api-secret"), "X-Gate": Secret("B", "gate-secret")}
    with connect(server.url, headers=headers) as client:
        client.send(NOBODY, Http(), 10)
    assert {"authorization", "x-api-key", "x-gate"} & set(server.requests[0].headers) == {"x-gate"}


def test_a_key_is_trimmed(server):
    with connect(server.url) as client:
        client.add_account("main", Secret("K", " pasted-key\r\n"))
        client.send("main", Http(), 10)
    assert server.requests[0].headers["authorization"] == "Bearer pasted-key"


@pytest.mark.parametrize("key", ["hush\nhush", "hush\0", "hush…", "hush\udcff", " "])
def test_an_unsendable_key_is_refused_unseen(server, key):
    with pytest.raises(UsageError, match="MY_KEY") as error:
        connect(server.url).add_account("other", Secret("MY_KEY", key))
    assert "hush" not in str(error.value)


@pytest.mark.parametrize(
    "url",
    [
        "hush",
        "ftp://hush",
        "http://",
        "http://a:hush",
        "http://hush:99999",
        "http://hush:0",
        "http://[hush",
    ],
)
def test_an_unusable_url_is_refused_unseen(url):
    with pytest.raises(UsageError, match="MCP address") as error:
        connect(url)
    assert "hush" not in str(error.value)


def test_a_header_cannot_be_smuggled(server):
    exchange = ask(server.url, Http(headers={"A": "b\r\nC: d"}))
    assert (exchange.trouble.cause, server.requests) == (Cause.UNSUPPORTED, [])


def test_a_redirect_on_the_same_origin_is_followed_but_not_for_ever():
    def script(request):
        return hi(request) if request.path == "/mcp/" else reply(307, b"", {"Location": "mcp/"})

    with RawServer(script) as server:
        assert text_of(ask(server.url)) == "hi"
        assert server.calls[-1].headers["authorization"] == f"Bearer {KEY}"
        assert ask(f"{server.origin}/circle/", Http()).status == 307


@pytest.mark.parametrize("status", [301, 302, 303, 307, 308])
def test_nothing_follows_a_redirect_to_another_origin(server, status):
    away = reply(status, b"", {"Location": f"{server.url}?echo={KEY}"})
    with RawServer(lambda r: away, handshake=False) as first:
        trouble = ask(first.url).trouble
    assert (trouble.cause, server.connections) == (Cause.NOT_MCP, [])
    assert f"to {server.url}." in trouble.message


def test_cookies_stay_with_their_account():
    def script(request):
        return reply(200, b"", {"Set-Cookie": f"node={len(server.calls)}; Path=/"})

    with RawServer(script) as server, connect(server.url) as client:
        client.add_account("second", None)
        for account in ("main", "second", "main", "second", NOBODY):
            exchange = client.send(account, Http(), 10)
        client.send("main", Http(headers={"Authorization": None}), 10)
    cookies = [request.headers.get("cookie") for request in server.calls]
    assert cookies == [None, None, "node=1", "node=2", None, None]
    assert "node" not in repr(exchange)


@pytest.fixture
def environment(monkeypatch):
    for name in ("http_proxy", "https_proxy", "all_proxy", "no_proxy"):
        monkeypatch.delenv(name, raising=False)
        monkeypatch.delenv(name.upper(), raising=False)
    return monkeypatch


@pytest.mark.parametrize(
    ("use_environment", "no_proxy", "proxied"),
    [(True, "", True), (False, "", False), (True, "a, 127.0.0.1", False)],
)
def test_the_environments_proxy(server, environment, use_environment, no_proxy, proxied):
    with RawServer(hi) as proxy:
        environment.setenv("HTTP_PROXY", f"127.0.0.1:{proxy.port}")
        environment.setenv("NO_PROXY", no_proxy)
        assert text_of(ask(server.url, use_environment=use_environment)) == "hi"
    assert [request.path for request in proxy.calls] == [server.url] * proxied
    assert bool(server.calls) != proxied


@pytest.fixture(scope="module")
def authority():
    return trustme.CA()


@pytest.fixture
def ca_file(authority, tmp_path):
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    return tmp_path / "ca.pem"


@pytest.fixture
def tls(authority):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    return context


def test_a_private_ca_needs_its_file(tls, ca_file):
    with RawServer(hi, tls=tls) as server:
        trouble = ask(server.url).trouble
        assert text_of(ask(server.url, ca_file=ca_file)) == "hi"
    assert trouble.cause is Cause.UNREACHABLE
    assert "CA file" in trouble.message


def test_a_client_certificate(tls, authority, ca_file, tmp_path):
    authority.configure_trust(tls)
    tls.verify_mode = ssl.CERT_REQUIRED
    mine = authority.issue_cert("client.test")
    files = {"client_cert": tmp_path / "cert.pem", "client_key": tmp_path / "key.pem"}
    mine.cert_chain_pems[0].write_to_path(files["client_cert"])
    mine.private_key_pem.write_to_path(files["client_key"])
    with RawServer(hi, tls=tls) as server:
        assert "client certificate" in ask(server.url, ca_file=ca_file).trouble.message
        assert text_of(ask(server.url, ca_file=ca_file, **files)) == "hi"


@pytest.mark.parametrize("option", ["ca_file", "client_cert"])
def test_a_bad_pem_file_is_bad_usage(server, tmp_path, option):
    (tmp_path / "junk.pem").write_text("junk")
    for name in ("junk.pem", "missing.pem"):
        with pytest.raises(UsageError, match=name):
            connect(server.url, **{option: tmp_path / name})


def test_a_tls_handshake_that_stalls_is_unreachable(skip_time):
    with deaf_server(lambda: skip_time(LONG - 0.25)) as place:
        exchange = ask(f"https://{place}", timeout=LONG)
    assert exchange.trouble.cause is Cause.UNREACHABLE


def test_https_is_tunnelled_through_a_proxy_that_never_sees_the_key(tls, ca_file):
    def tunnel(request):
        if request.headers.get("proxy-authorization") != "Basic bWU6cEBzcy13b3Jk":
            yield reply(407)
            return
        yield b"HTTP/1.1 200 OK\r\n\r\n"
        with socket.create_connection(("127.0.0.1", server.port)) as far:
            other = {far: request.connection, request.connection: far}
            while data := (ready := select.select(other, [], [])[0][0]).recv(65536):
                other[ready].sendall(data)
        yield CLOSE

    with RawServer(hi, tls=tls) as server, RawServer(tunnel) as proxy:
        refused = ask(server.url, ca_file=ca_file, proxy=proxy.origin).trouble
        address = f"http://me:p%40ss-word@127.0.0.1:{proxy.port}"
        with connect(server.url, ca_file=ca_file, proxy=address) as client:
            assert text_of(client.send("main", ECHO, 10)) == "hi"
    assert refused.cause is Cause.UNREACHABLE
    assert "407" in refused.message
    assert "p@ss-word" in client.secrets()
    assert KEY not in repr(proxy.requests)
    assert "proxy-authorization" not in server.calls[0].headers


def test_a_plain_word_in_the_query_is_not_hunted_unless_it_is_a_key(server):
    with connect(f"{server.url}?format=json&api_key=sesame") as client:
        assert client.redactor.text("application/json sesame") == "application/json [redacted]"

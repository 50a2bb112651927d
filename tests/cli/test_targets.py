"""`init`, the settings file and the options that name a target."""

import pytest

from support.harness import call, scenario, state, tool_server
from support.raw_server import RawServer

SETTINGS = "plunge-conformance.yaml"


def test_what_init_writes_runs_on_the_bundled_mock_whatever_the_proxy(harness, monkeypatch):
    assert harness("init").status == 0
    first = harness.folder / "scenarios" / "first.yaml"
    assert (first.parent / first.read_text().splitlines()[0].partition("$schema=")[2]).is_file()
    with tool_server(lambda request: "a proxy") as proxy:
        for name in ("HTTP_PROXY", "ALL_PROXY"):
            monkeypatch.setenv(name, proxy.origin)
        assert harness("run", "scenarios").status == 0
    assert not proxy.requests


def test_the_target_that_init_writes_changes_nothing_until_it_may(harness, mock):
    before = state(mock)
    harness("init", "--url", mock.url)
    assert harness("run", "scenarios", "--target=local").status == 3
    assert harness("run", "scenarios", "--target=local", "--allow=write").status == 0
    assert state(mock) == before


def test_a_missing_key_is_asked_for_by_name(harness, mock, monkeypatch):
    monkeypatch.delenv("PLUNGE_API_KEY")
    ran = harness("run", "--suite=mcp", "--url", mock.url)
    assert ran.status == 3
    assert "Set PLUNGE_API_KEY." in ran.printed


def test_a_server_with_no_read_only_tool_is_asked_for_no_permission(harness):
    tools = {"tools": [{"name": "poke", "inputSchema": {"type": "object"}}]}
    with RawServer(lambda request: request.result(tools)) as server:
        ran = harness("run", "--id=mcp/tool-arguments", "--url", server.url)
    assert ran.result["outcome"] == "skipped"
    assert "the server has a read-only tool" in ran.printed
    assert "--allow-tool" not in ran.printed


def test_init_overwrites_nothing(harness):
    harness.write("mine", SETTINGS)
    assert harness("init").status == 2
    assert [path.read_text() for path in harness.folder.iterdir()] == ["mine"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_named_target_brings_its_secrets_permissions_and_values(harness, monkeypatch, encoding):
    monkeypatch.setenv("OWN_KEY", "own-key\r\n")
    monkeypatch.setenv("TEAM", "team-token")
    with tool_server(lambda request: "no") as server:
        lines = ["targets:", "  on:", f"    url: {server.url}", "    key_env: OWN_KEY"]
        lines += ["    header_env: {X-Team: TEAM}", "    allow_tool: [poke]", "    values: {a: no}"]
        harness.write("\r\n".join(lines).encode(encoding), SETTINGS)
        path = harness.write(scenario(call("poke", {"text": "${settings.a}"})))
        assert harness("run", path, "--target=on").status == 0
        assert harness("run", path, "--target=on", "--allow-tool=other").status == 3
    assert server.calls[0].headers["authorization"] == "Bearer own-key"
    assert server.calls[0].headers["x-team"] == "team-token"


@pytest.mark.parametrize(
    ("target", "said"),
    [
        ("{url: x, key: s3cret}", "unknown key `key`"),
        ("{url: x, key_env: pk-s3cret}", "not the secret itself"),
        ("{url: x, key_env: pk_s3cret}", "not set"),
        ("{url: x, key_env: UNSET_KEY}", "UNSET_KEY"),
        ("{url: x, stdio: y}", "either"),
        ("{url: x, allow: [writes]}", "write, permanent, credits"),
        ("{url: x, timeout: 1e30}", "3600"),
    ],
)
def test_a_bad_target_is_named_without_its_secret(harness, target, said):
    harness.write(f"targets:\n  a: {target}\n", SETTINGS)
    ran = harness("run", harness.write(scenario(call("look"))), "--target=a")
    assert ran.status == 2
    assert said in ran.printed
    assert "s3cret" not in ran.printed


@pytest.mark.parametrize(
    ("words", "said"),
    [
        (["--url", ""], "--url is empty"),
        (["--url", "127.0.0.1/v1"], "http"),
        (["--target", "a"], "init"),
        (["--header", "A: b"], "needs --url"),
        (["--stdio", "cat", "--allow", "wirte"], "did you mean `write`"),
        (["--stdio", "cat", "--header", "s3cret"], "'Name: value'"),
        (["--stdio", "cat", "--fault", "x"], "bundled mock"),
        (["--stdio", "cat", "--update-baseline"], "needs --baseline"),
    ],
)
def test_bad_usage_is_explained(harness, words, said):
    ran = harness("run", harness.write(scenario(call("look"))), *words)
    assert ran.status == 2
    assert said in ran.printed

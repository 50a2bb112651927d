import json
from pathlib import Path

import httpx
import pytest

from plunge_mock import Mock
from support.certifying import EVERYTHING, command, members, predicate
from support.raw_server import RawServer, reply, text_result

pytestmark = pytest.mark.usefixtures("small")
BUNDLE = Path("out/certificate.zip")


def rewriting(mock, change=bytes, instead=lambda request: None):
    """The mock, with `change` applied to the bytes of each answer. `instead` may answer first."""

    def forward(request):
        if own := instead(request):
            return own
        headers = {name: value for name, value in request.headers.items() if name != "host"}
        url = client.base_url.join(request.path)
        answer = client.request(request.verb, url, headers=headers, content=request.body)
        kept = {n: v for n, v in answer.headers.items() if n.startswith(("content-t", "mcp-"))}
        return reply(answer.status_code, change(answer.content), kept)

    client = httpx.Client(base_url=mock.url, trust_env=False)
    return RawServer(forward, handshake=False)


def test_what_a_server_advertises_is_claimed_and_dear_checks_are_not(certify, verify):
    with Mock() as mock:
        done = certify(mock)
    assert done.status == 0, done.text
    assert "which costs at most 2 model runs" in done.text
    said = predicate(BUNDLE)
    assert list(said["profiles"]) == ["core", "forget", "rest", "missions"]
    assert said["not_claimed"] == ["bots", "control", "many-model-runs"]
    assert "mcp.discover" in said["profiles"]["core"]["met"]
    assert "plungeai_chat" in said["tools"]
    assert "VALID: core, forget, rest, missions (version 1)" in verify().text


def test_a_server_with_less_certifies_for_less(certify, verify):
    with Mock(style="reference-page") as mock:
        assert certify(mock, "--claim=many-model-runs").status == 0
    claims = predicate(BUNDLE)["profiles"]
    assert list(claims) == ["core", "missions", "many-model-runs"]
    assert claims["core"]["not_applicable"] == ["mcp.discover"]
    assert verify().status == 0


@pytest.mark.parametrize(("fault", "status"), [(None, 0), ("forgot-one-entries", 1)])
def test_forget_binds_a_server_without_rest_routes(certify, fault, status):
    def no_rest(request):
        return request.path.startswith("/v1/memory") and reply(404)

    with Mock(fault=fault) as mock, rewriting(mock, instead=no_rest) as server:
        done = certify(mock, url=f"{server.origin}/v1")
    assert (done.status, BUNDLE.exists()) == (status, not fault), done.text
    if not fault:
        claims = predicate(BUNDLE)["profiles"]
        assert claims["forget"]["not_applicable"] == ["memory.forget.by-id"]


def test_core_does_without_tools_whose_parameters_cannot_be_told(certify):
    def unnamed(body):
        if b'"inputSchema"' not in body:
            return body
        listing = json.loads(body)
        for tool in listing["result"]["tools"]:
            if tool["name"] in ("plungeai_run_mission", "plungeai_get_workflow_status"):
                tool["inputSchema"] = {"type": "object"}
        return json.dumps(listing).encode()

    with Mock(style="reference-page") as mock, rewriting(mock, unnamed) as server:
        done = certify(mock, url=f"{server.origin}/v1")
        assert "CERTIFIED: core (version 1)" in done.text
        assert "Not claimed: missions, since tools/list does not tell" in done.text
        done = certify(mock, "--claim=missions", url=f"{server.origin}/v1")
        assert (done.status, "--param plungeai_run_mission.goal=" in done.text) == (2, True)


def test_an_advertised_profile_that_cannot_be_checked_is_left_off(certify, verify):
    def no_missions(request):
        if request.method == "tools/call" and "mission" in request.json["params"]["name"]:
            return request.result(text_result("Name an agent.") | {"isError": True})
        return None

    with Mock(style="reference-page") as mock, rewriting(mock, instead=no_missions) as server:
        done = certify(mock, url=f"{server.origin}/v1")
        assert "Not certified: missions, since journal.records-runs was not" in done.text
        assert "VALID: core (version 1)" in verify().text
        assert certify(mock, "--claim=missions", url=f"{server.origin}/v1").status == 3


def test_an_outage_at_first_contact_and_rate_limits_still_verify(certify, verify):
    limited = reply(429, headers={"Retry-After": "0"})
    setbacks = iter([reply(503), *[None, None, None, limited] * 5])
    with Mock() as mock, rewriting(mock, instead=lambda _: next(setbacks, None)) as server:
        done = certify(mock, url=f"{server.origin}/v1")
    assert done.status == verify().status == 0, done.text
    assert predicate(BUNDLE)["server"].startswith("plunge-mock")


def test_every_missing_option_is_named_before_any_contact(monkeypatch):
    monkeypatch.setenv("PLUNGE_API_KEY", "test-key")
    with RawServer(lambda request: reply(500)) as server:
        done = command("certify", "--url", server.url, "--allow=write")
    assert (done.status, server.requests) == (2, [])
    for option in ("--new-key-cmd CMD", "--allow write,permanent,credits", "--sign-key PRIVATE"):
        assert option in done.text


@pytest.mark.parametrize(
    ("style", "option", "advice"),
    [
        (None, "--max-model-runs=1", "--max-model-runs 2"),
        ("reference-page", "--claim=rest", "--rest-url URL"),
        (None, "--claim=control", "--control-url URL"),
        (None, "--claim=mission", "did you mean `missions`?"),
        (None, "--sign-key=public.pem", "is not an Ed25519 private key"),
    ],
)
def test_what_is_lacking_is_said_before_anything_is_spent(certify, style, option, advice):
    with Mock(style=style) as mock:
        done = certify(mock, option)
        assert (done.status, advice in done.text) == (2, True), done.text
        first_contact = [("/v1/memory", {}), ("plungeai_learn", {"action": "list"})]
        assert all((call.tool, call.arguments) in first_contact for call in mock.engine.calls)


def test_a_deviation_takes_the_earlier_certificate_away(certify):
    with Mock() as good, Mock(fault="history-errors-not-flagged") as bad:
        assert certify(good).status == 0
        done = certify(bad)
    assert (done.status, "FAILED chat/unknown-id" in done.text) == (1, True)
    assert not list(Path("out").glob("*certificate*"))


@pytest.mark.parametrize(
    ("style", "claim", "reason"),
    [
        (None, "bots", "bots.groups.list was not checked: not so: the account has bots"),
        ("reference-page", "forget", "forget is claimed, but the server follows the reference"),
    ],
)
def test_a_claim_that_cannot_be_checked_is_inconclusive(certify, style, claim, reason):
    with Mock(style=style) as mock:
        done = certify(mock, f"--claim={claim}")
    assert (done.status, reason in done.text) == (3, True), done.text
    report = json.loads(Path("out/report.json").read_bytes())
    assert report["verdict"] == "inconclusive"
    assert claim == "bots" or report["model_runs"] == 0
    assert not BUNDLE.exists()


def test_running_out_of_accounts_is_inconclusive(certify):
    with Mock() as mock:
        assert certify(mock, accounts=3).status == 3
    assert not BUNDLE.exists()


def test_the_accounts_of_the_given_keys_are_never_used(certify, monkeypatch):
    monkeypatch.setenv("PLUNGE_API_KEY", "test-key")
    monkeypatch.setenv("PLUNGE_API_KEY_2", "test-key-2")
    with Mock("lived-in") as mock:
        assert certify(mock, "--throwaway").status == 0
        assert b"\\u2022" not in members(BUNDLE)["exchanges.jsonl"]
        done = certify(mock, "--new-key-cmd=echo $PLUNGE_API_KEY_2")
        assert (done.status, "not new" in done.text) == (3, True)
        monkeypatch.delenv("PLUNGE_API_KEY")
        assert certify(mock, "--new-key-cmd=echo test-key").status == 3
        assert mock.account("test-key").calls == mock.account("test-key-2").calls == []


def test_no_key_is_in_the_bundle(certify):
    with Mock() as mock:
        assert certify(mock, "--header=X-Team: a-secret-of-the-team").status == 0
    everything = b"".join(members(BUNDLE).values())
    assert b"Bearer $NEW_ACCOUNT_KEY" in everything
    assert b"Bearer key-" not in everything
    assert b"a-secret-of-the-team" not in everything


def test_hostile_text_and_a_redirect_survive_the_replay_as_text(certify, verify):
    odd = json.dumps("<script>\x00\x1b[31m\ufffe\ud800")[1:-1].encode()

    def change(body):
        body = body.replace(b"plunge-mock", odd)
        return body.replace(b"Conversation not found.", odd)

    def moved(request):
        return request.path == "/moved" and reply(307, headers={"Location": "/v1"})

    with Mock() as mock, rewriting(mock, change, moved) as server:
        done = certify(mock, url=f"{server.origin}/moved")
    checked = verify()
    assert done.status == checked.status == 0, done.text
    assert "<script>\\u0000\\u001b[31m\\ufffe\\ud800" in checked.text
    assert predicate(BUNDLE)["address"] == f"{server.origin}/moved"
    page = Path("out/certificate.html").read_text("utf-8")
    assert "&lt;script&gt;\\u0000" in page
    assert "<script" not in page


def test_a_dry_run_needs_no_key_and_leaves_the_folder_alone(certify):
    with Mock() as mock:
        assert certify(mock).status == 0
    done = command("certify", "--dry-run", "--out=out", EVERYTHING)
    assert (done.status, "Would cost at most 8 model runs" in done.text) == (0, True)
    assert BUNDLE.exists()

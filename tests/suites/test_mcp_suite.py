"""The mcp suite's verdicts: on the official SDK, and on servers that bend or break one rule."""

from dataclasses import replace
from functools import cache, reduce

import pytest

from plunge_conformance import suites
from plunge_conformance.engine.options import Options
from plunge_conformance.engine.run import open_run
from plunge_conformance.engine.session import Limits
from plunge_conformance.language.functions import FUNCTIONS
from plunge_conformance.language.model import Role
from plunge_conformance.wire.target import Secret, Target
from plunge_mock import Mock
from plunge_mock.faults.protocol import changing_ids, on_error
from plunge_mock.faults.protocol_http import answering
from plunge_mock.faults.protocol_tools import with_parameter
from plunge_mock.protocol.jsonrpc import RpcError
from plunge_mock.variants import around, drop, swap
from plunge_mock.web.messages import Response, json_response
from support.sdk_server import STDIO_COMMAND, event_store, sdk_server

KEY = {Role.FIRST: Secret("KEY", "test-key")}
ANY_ORIGIN = swap("access", origin_allowed=lambda *_: True)
ANY_HOST = swap("access", host_allowed=lambda *_: True)
NO_KEY = swap("access", authenticate=lambda *_: 1)
ONLY_MODERN = (swap("rpc", revisions=("2026-07-28",)), drop("rpc.legacy_methods", "initialize"))


@cache
def mcp_suite():
    return suites.load([suites.BUNDLED["mcp"]])


@pytest.fixture
def judge(tmp_path):
    def judge(target, keys=None, suite=None, timeout=30):
        suite = suite or mcp_suite()
        options = Options(target, keys or {}, limits=Limits(timeout), state_dir=tmp_path)
        with open_run(options, suites.PRODUCT) as run:
            run.connect()
            return run.report("run", suite, list(run.results(suite)))

    return judge


@pytest.fixture
def judge_mock(judge):
    def judge_mock(*changes, keys=KEY, headers=None, **options):
        with Mock() as mock:
            mock.engine.parts = reduce(lambda parts, edit: edit(parts), changes, mock.engine.parts)
            target = Target(mock.url, headers=headers or {}, use_environment=False)
            return judge(target, keys, **options)

    return judge_mock


def found(report, *, warning):
    findings = [f for result in report.results for f in result.findings if f.warning == warning]
    return {name for finding in findings for name in finding.requirements}


def having(report, outcome):
    return {result.id for result in report.results if result.outcome == outcome}


def test_the_mock_passes_every_scenario_with_nothing_allowed(judge_mock):
    report = judge_mock()
    assert having(report, "passed") == {scenario.id for scenario in mcp_suite().scenarios}
    assert found(report, warning=True) == set()


@pytest.mark.parametrize("mode", ["sessions", "json", "stateless", "resumable"])
def test_the_official_sdk_passes(judge, mode):
    options = {
        "json": {"json_response": True},
        "stateless": {"stateless_http": True},
        "resumable": {"event_store": event_store(), "retry_interval": 10},
    }
    with sdk_server(**options.get(mode, {})) as url:
        report = judge(Target(url, use_environment=False))
    assert report.verdict == "pass"
    assert having(report, "skipped") == ({"mcp/session"} if mode == "stateless" else set())
    assert "mcp.batch.still-received" in found(report, warning=True)


def test_the_official_sdk_passes_on_stdio(judge):
    report = judge(Target(stdio=STDIO_COMMAND))
    assert report.verdict == "pass"
    assert {"mcp/request-meta", "mcp/initialize", "mcp/tool-call"} <= having(report, "passed")


def refuse_unknown_versions(offered, asked):
    if asked not in offered:
        raise RpcError(-32602, "Unsupported protocol version", data={"supported": offered})
    return asked


def plain_refusals(respond, visit, reply):
    unreadable = reply.status == 400 and reply.response["error"]["code"] in (-32700, -32600)
    return Response(400, {}, b"Bad request") if unreadable else respond(visit, reply)


def tool_error(name):
    return {"content": [{"type": "text", "text": "No such tool"}], "isError": True}


PASSING = {
    "only 2026-07-28": (ONLY_MODERN, {"mcp.initialize.names-versions"}),
    "only 2025-03-26": ([swap("rpc", revisions=("2025-03-26",))], set()),
    "pages of one tool": ([swap("rpc", page_size=1)], set()),
    "refusals in plain text": ([around("http.respond", plain_refusals)], set()),
    "sessions that no client may end": ([answering("DELETE", Response(405))], set()),
    "unknown methods as HTTP 404": ([on_error("rpc.run_method", -32601, status=404)], set()),
    "a draft-07 tuple": ([with_parameter({"items": [{"type": "string"}]})], set()),
    "no batches beside later revisions": (
        [swap("rpc", batch_revisions=())],
        {"mcp.batch.still-received"},
    ),
    "an error for an unknown version": (
        [swap("rpc", negotiate=refuse_unknown_versions)],
        {"mcp.initialize.counter-offer"},
    ),
    "isError for an unknown tool": (
        [swap("rpc", unknown_tool=tool_error)],
        {"mcp.tools.protocol-error"},
    ),
    "a word for an unreadable id": (
        [changing_ids("rpc.failure", lambda id_: "server-error" if id_ is None else id_)],
        {"mcp.json.parse-error-id"},
    ),
    "a crash on DELETE": ([answering("DELETE", json_response(500, {}))], {"mcp.session.delete"}),
    "any origin behind a key": ([ANY_ORIGIN, ANY_HOST], {"mcp.origin.validated"}),
    "any origin but not any host": ([ANY_ORIGIN, NO_KEY], {"mcp.origin.validated"}),
}


@pytest.mark.parametrize(("changes", "warnings"), PASSING.values(), ids=PASSING)
def test_a_permitted_or_doubtful_choice_at_most_warns(judge_mock, changes, warnings):
    report = judge_mock(*changes)
    assert (found(report, warning=False), found(report, warning=True)) == (set(), warnings)
    assert report.verdict == "pass"


def test_a_server_with_no_secret_must_resist_rebinding(judge_mock):
    report = judge_mock(ANY_ORIGIN, ANY_HOST, NO_KEY, keys={})
    assert found(report, warning=False) == {"mcp.origin.rebinding"}


def test_a_secret_in_another_header_is_a_key_too(judge_mock):
    by_header = swap(
        "access", authenticate=lambda _, sent: 1 if "x-token" in sent.headers else None
    )
    headers = {"X-Token": Secret("TOKEN", "a-long-token")}
    assert judge_mock(ANY_ORIGIN, ANY_HOST, by_header, keys={}, headers=headers).verdict == "pass"


def test_only_later_revisions_fix_the_status_for_an_origin(judge_mock):
    older = swap("rpc", revisions=("2025-03-26", "2025-06-18"))
    assert judge_mock(older, swap("access", foreign_origin=Response(400))).verdict == "pass"


def test_a_parameter_header_that_is_not_compared_fails(judge_mock):
    report = judge_mock(with_parameter({"type": "string", "x-mcp-header": "Since"}))
    assert found(report, warning=False) == {"mcp.headers.match"}


def test_a_get_that_is_held_open_in_silence_is_skipped(judge_mock):
    only_get = [scenario for scenario in mcp_suite().scenarios if scenario.id == "mcp/get"]
    suite = replace(mcp_suite(), scenarios=tuple(only_get))
    report = judge_mock(answering("GET", Response(200, delay=2.5)), suite=suite, timeout=2)
    assert having(report, "skipped") == {"mcp/get"}


def test_an_optional_step_is_left_out_but_never_passes_alone(judge_mock, tmp_path):
    file = tmp_path / "optional.yaml"
    lacking = "{rpc: ping, revision: 2025-06-18, optional: true}"
    file.write_text(
        f"id: alone\nsteps: [{lacking}]\n---\n"
        f"id: beside\nsteps: [{lacking}, {{rpc: ping}}]\n---\n"
        "id: wrong\nsteps: [{rpc: ping, optional: true, expect: {rpc_error: any}}]\n"
    )
    report = judge_mock(swap("rpc", revisions=("2025-11-25",)), suite=suites.load([file]))
    assert [result.outcome for result in report.results] == ["skipped", "passed", "failed"]


def test_a_default_dialect_gives_way_to_a_declared_one():
    problem, draft_7 = FUNCTIONS["schema_problem"], "http://json-schema.org/draft-07/schema#"
    pair = {"items": [{}, {}]}
    assert problem(pair, draft_7) is None
    assert "#/items" in problem(pair)
    assert problem(pair | {"$schema": "https://json-schema.org/draft/2020-12/schema"}, draft_7)


def marked(name, kind="string"):
    return {"type": kind, "x-mcp-header": name}


@pytest.mark.parametrize(
    ("properties", "valid"),
    [
        ({"a": marked("A"), "b": {"properties": {"c": marked("C", ["integer", "null"])}}}, True),
        ({"a": {"default": {"x-mcp-header": "not a mark"}}}, True),
        ({"a": marked("")}, False),
        ({"a": marked("two words")}, False),
        ({"a": marked("A"), "b": marked("a")}, False),
        ({"a": marked("A", "array")}, False),
        ({"a": {"items": marked("A")}}, False),
        ({"a": {"anyOf": [marked("A")]}}, False),
    ],
)
def test_header_marks(properties, valid):
    assert (FUNCTIONS["header_problem"]({"properties": properties}) is None) == valid

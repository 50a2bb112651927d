"""Servers that are not PlungeAI: no alarm on correct ones, and a scenario for each planted bug."""

import shlex
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest

from support.fuzzing import (
    ORDERS,
    as_error,
    as_result,
    changed,
    found,
    fuzz,
    objection,
    plain_server,
    probed,
    replay,
)
from support.raw_server import CLOSE, FOREVER, reply, text_result

TYPED = Path(__file__).parents[1] / "support" / "typed_servers.py"
BOUNDARIES = "--phase boundaries"
VOICES = {
    "the validator's words": {},
    "one word for everything": {"refuse": lambda request, _: as_result(request, "Nope.")},
    "another language": {"say": lambda error: f"Ungültig: {error.json_path} ({error.validator})"},
    "-32602 for everything": {"refuse": as_error(-32602)},
    "-32602 under HTTP 400": {"refuse": as_error(-32602, 400)},
    "a code of its own": {"refuse": as_error(-32000)},
}


@pytest.mark.parametrize(
    ("refuse", "start"),
    [(as_error(-32603), "Invalid input"), (as_result, "Traceback (most recent): ValidationError")],
)
def test_a_validator_that_refuses_by_raising_is_correct(harness, refuse, start):
    voice = {"refuse": refuse, "say": lambda error: f"{start}: {error.message}"}
    with plain_server(tool=lambda *_: None, **voice) as server:
        ran = fuzz(harness, f"{BOUNDARIES} --url {server.url}")
    assert (ran.status, set(ran.outcomes.values())) == (0, {"passed"}), ran.printed
    assert not (ran.out / "findings").exists()


@pytest.mark.parametrize("voice", VOICES)
def test_a_bound_that_is_off_by_one_is_told_from_the_tools_own_errors(harness, voice):
    with plain_server(enforced=changed("limit", maximum=99), **VOICES[voice]) as server:
        ran = fuzz(harness, f"{BOUNDARIES} --url {server.url}")
    assert found(ran) == {"fuzz/orders/accepts-valid": ["refused limit"]}, ran.printed


def when(condition, answer):
    return {"tool": lambda request, a: answer(request) if condition(a) else objection(a)}


def at_the_limit(arguments):
    return arguments["action"] == "search" and arguments.get("limit") == 100


def in_bytes(request, arguments):
    too_long = len(arguments.get("query", "").encode(errors="replace")) > 60
    return "query is too long" if too_long else None


BUGS = {
    "HTTP 500": (when(at_the_limit, lambda _: reply(500)), "answers", "crash limit"),
    "-32603": (when(at_the_limit, lambda r: r.error(-32603)), "answers", "crash limit"),
    "a cut": (when(at_the_limit, lambda _: CLOSE), "answers", "crash limit"),
    "an exception": (
        when(at_the_limit, lambda _: "IndexError: no such row"),
        "answers",
        "crash limit",
    ),
    "two bounds at once": (
        when(lambda a: (a.get("limit"), a.get("amount")) == (100, 0), lambda _: reply(500)),
        "answers",
        "crash amount, limit",
    ),
    "a quote": (
        when(lambda a: "'" in a.get("query", ""), lambda _: reply(500)),
        "answers",
        "crash query",
    ),
    "one too many": (
        {"enforced": changed("query", maxLength=61)},
        "refuses-invalid",
        "accepted query: maxLength",
    ),
    "nested": (
        {"enforced": changed("span", required=[])},
        "refuses-invalid",
        "accepted span.start: required",
    ),
    "half the range": (
        {"enforced": changed("limit", maximum=50)},
        "accepts-valid",
        "refused limit",
    ),
    "a listed value": (
        {"enforced": changed("action", enum=["list"])},
        "accepts-valid",
        "refused action",
    ),
    "bytes": (
        {"tool": in_bytes, "say": lambda error: "query is too long"},
        "accepts-valid",
        "refused query",
    ),
}


@pytest.mark.parametrize("bug", BUGS)
def test_a_planted_bug_becomes_a_scenario_that_fails_only_there(harness, bug):
    planted, result, cause = BUGS[bug]
    effort = 0.2 if "," in cause else 0.01
    with plain_server(**planted) as faulty, plain_server(tool=lambda *_: None) as correct:
        ran = fuzz(harness, f"{BOUNDARIES} --effort {effort} --url {faulty.url}")
        assert (ran.status, found(ran)) == (1, {f"fuzz/orders/{result}": [cause]}), ran.printed
        assert replay(harness, "--url", faulty.url).status == 1
        assert replay(harness, "--url", correct.url).status == 0


def test_an_answer_that_breaks_the_output_schema_is_found(harness):
    def tool(request, arguments):
        count = "many" if at_the_limit(arguments) else 1
        return request.result(text_result("Counted.") | {"structuredContent": {"count": count}})

    shape = {"type": "object", "properties": {"count": {"type": "integer"}}}
    with plain_server(tool=tool, outputSchema=shape) as server:
        ran = fuzz(harness, f"{BOUNDARIES} --url {server.url}")
        assert replay(harness, "--url", server.url).status == 1
    ((cause,),) = found(ran).values()
    assert cause.startswith("mcp.wire.output-schema")


def test_a_refusal_that_an_earlier_case_brought_about_is_no_finding(harness):
    kept = set()

    def keep(request, arguments):
        note = arguments["note"]
        full = len(note) == 60 and note[:13] in kept
        kept.add(note[:13])
        return "The note is too long for what is left." if full else None

    schema = {"properties": {"note": ORDERS["properties"]["query"]}, "required": ["note"]}
    voice = {"say": lambda _: "The note is too long for what is left.", "annotations": {}}
    with plain_server(schema | {"type": "object"}, tool=keep, **voice) as server:
        ran = fuzz(harness, f"{BOUNDARIES} --allow-tool orders --url {server.url}")
    assert (ran.status, found(ran)) == (0, {}), ran.printed


def test_a_hang_is_found(harness):
    with plain_server(**when(at_the_limit, lambda _: [FOREVER])) as server:
        ran = fuzz(harness, f"{BOUNDARIES} --timeout 2 --url {server.url}")
    assert found(ran) == {"fuzz/orders/answers": ["hang limit"]}


@pytest.mark.parametrize("status", [401, 403])
def test_a_refused_key_is_not_taken_for_validation(harness, status):
    with plain_server(refuse=lambda *_: reply(status), tool=lambda *_: None) as server:
        ran = fuzz(harness, f"{BOUNDARIES} --url {server.url}")
    assert ran.outcomes["fuzz/orders/refuses-invalid"] == "skipped"
    assert "one beyond the maximum" in probed(ran, "orders", "limit")["untested"]


def test_a_tool_of_unknown_effect_is_not_called_unless_allowed(harness):
    with plain_server(annotations={}) as server:
        ran = fuzz(harness, f"--url {server.url}")
        assert "tools/call" not in {request.method for request in server.calls}
    assert ran.status == 3
    assert "--allow-tool orders" in ran.printed


def test_what_cannot_be_generated_is_listed_and_nothing_is_fetched(harness):
    with plain_server() as elsewhere:
        schema = {
            "type": "object",
            "properties": {
                "tree": {"$ref": "#/definitions/node"},
                "name": {"type": "string", "pattern": r"^\p{Han}+$"},
                "remote": {"$ref": elsewhere.url},
                "limit": ORDERS["properties"]["limit"],
            },
            "definitions": {
                "node": {"type": "object", "properties": {"next": {"$ref": "#/definitions/node"}}}
            },
        }
        lax = {"properties": {"limit": {"type": "integer", "minimum": 1}}}
        with plain_server(schema, enforced=lax, tool=lambda *_: None) as server:
            ran = fuzz(harness, f"--url {server.url}")
        assert not elsewhere.connections
    assert "accepted limit: maximum" in found(ran)["fuzz/orders/refuses-invalid"]
    assert "recursive" in probed(ran, "orders", "tree.next.next")["untested"]["validity"]
    assert "a valid value" in probed(ran, "orders", "name")["untested"]
    assert "never fetched" in probed(ran, "orders", "remote")["untested"]["validity"]


@contextmanager
def typed(framework, *more):
    command = [sys.executable, TYPED, framework, "http", *more]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process.stdout.readline().strip()
        finally:
            process.kill()


@pytest.mark.parametrize("framework", ["sdk", "fastmcp"])
def test_on_a_framework_only_the_planted_bugs_are_found(harness, framework):
    with typed(framework, "planted") as url:
        ran = fuzz(harness, f"{BOUNDARIES} --allow-tool keep --url {url}")
    assert found(ran) == {
        "fuzz/planted_bugs/accepts-valid": ["refused page"],
        "fuzz/planted_bugs/refuses-invalid": ["accepted title: maxLength"],
        "fuzz/planted_bugs/answers": ["crash limit"],
    }
    assert "error" not in ran.outcomes.values()
    assert ran.outcomes["fuzz/measure/refuses-invalid"] == "passed"


def test_a_local_server_may_take_longer_to_start_than_to_answer(harness):
    code = (
        "import json, sys, time\n"
        "time.sleep(2.2)\n"
        "result = {'protocolVersion': '2025-06-18', 'capabilities': {}, 'tools': []}\n"
        "result['serverInfo'] = {'name': 'slow', 'version': '1'}\n"
        "for message in map(json.loads, sys.stdin):\n"
        "    answer = {'jsonrpc': '2.0', 'id': message.get('id'), 'result': result}\n"
        "    if 'id' in message: print(json.dumps(answer), flush=True)\n"
    )
    server = shlex.join([sys.executable, harness.write(code, "server.py")])
    ran = harness("fuzz", "--stdio", server, "--max-time=12")
    assert ran.report["target"]["revision"] == "2025-06-18"

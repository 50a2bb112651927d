"""The guard, judged by what really happens to a lived-in mock."""

import json
import random
from contextlib import suppress
from dataclasses import replace

import pytest

from plunge_conformance.engine.effects import Effect
from plunge_conformance.engine.guard import Permissions
from plunge_conformance.engine.options import Options
from plunge_conformance.engine.run import open_run
from plunge_conformance.engine.stops import Skip
from plunge_conformance.language.model import AccountKind, Role
from plunge_conformance.suites import PRODUCT
from plunge_conformance.wire.exchange import Base, Http, tool_call
from plunge_conformance.wire.target import Secret, Target
from plunge_mock.rules import gateway
from plunge_mock.variants import edit, swap
from support.harness import KEY, alter, call, relay, remember, scenario, state
from support.mock_calls import client
from support.raw_server import reply, text_result

EVERYTHING = "--allow write,permanent,credits"
ACTIONS = {
    "plungeai_memory": ["remember", "remember", "forget", "recall", "search_runs"],
    "plungeai_chat": ["send", "new", "history", "list_sessions"],
    "plungeai_learn": ["learn", "forget", "list"],
    "plungeai_workflow": ["group_set", "group_delete", "groups", "bind", "unbind"],
    "plungeai_run_mission": [None],
}
PARAMETERS = {
    "plungeai_memory": ["content", "old_text", "operation", "target", "entry_id"],
    "plungeai_chat": ["message", "conversation_id"],
    "plungeai_learn": ["source", "name", "mode"],
    "plungeai_workflow": ["group", "members", "workflow_id", "channel", "chat_id"],
    "plungeai_run_mission": ["goal"],
}


def sloppy(call, name):
    """A gateway that checks nothing, takes a list for its item, and falls back on its default."""
    args = {k: v[0] if isinstance(v, list) and len(v) == 1 else v for k, v in call.args.items()}
    args |= {k: str(args[k]).strip().lower() for k in ("operation", "target") if args.get(k)}
    return gateway.invoke(replace(call, args={k: v for k, v in args.items() if v}), name)


def values(mock, tag):
    """For each parameter: what names a person's things, ours, and what only looks like ours."""
    text = ["e", "June", "", tag, f"{tag} a", f"{tag} ab", f"x {tag}", f"{tag}|e", f"{tag}\n§\nz"]
    with client() as http:
        listed = http.get(f"{mock.url}/memory").text
    return {
        "content": text,
        "old_text": text,
        "operation": ["add", "replace", "remove", "read"],
        "target": ["memory", "user"],
        "entry_id": ["mem_" + listed.split("mem_")[1].split('"')[0], f"mem_{tag}"],
        "message": text,
        "conversation_id": [
            min(row[0] for row in state(mock)["conversations"] if row[1] == 1),
            None,
        ],
        "source": text,
        "name": ["weekly-brief", tag, f"{tag} B", ""],
        "mode": ["sync", "async"],
        "group": ["Sales", tag],
        "members": [["bot-pricing", "bot-translator"]],
        "workflow_id": ["bot-outreach"],
        "channel": ["telegram", "teams"],
        "chat_id": ["100200300", "purchasing"],
        "goal": text,
    }


def any_call(dice, known):
    def bent(word):
        odd = [word.upper(), word.title(), f" {word}"] if isinstance(word, str) else [word]
        return dice.choice(odd) if dice.random() < 0.06 else word

    def value(word):
        return dice.choice([None, [word]]) if dice.random() < 0.06 else bent(word)

    tool = dice.choice([*ACTIONS, "plungeai_memory", "plungeai_memory", "plungeai_learn"])
    chosen = {name: dice.choice(known[name]) for name in PARAMETERS[tool] if dice.random() < 0.55}
    chosen["action"] = dice.choice(ACTIONS[tool])
    given = {bent(name): value(word) for name, word in chosen.items()}
    message = {"jsonrpc": "2.0", "id": 1, "method": "tools/call"}
    body = json.dumps(message | {"params": {"name": tool, "arguments": given}})
    raw = [
        Http(body=body),
        Http(body=f"[{body}, {body}]", revision="2025-03-26"),
        Http(body=body.replace('"action"', '"action": "list", "action"')),
        Http(body=body.replace('"method"', '"method": "ping", "method"')),
        Http(body=body.replace("tools/call", "tools\\u002fcall")),
        Http(path="/mcp", body=body),
        Http("POST", Base.REST, "/v1", body=body),
        Http("POST", Base.REST, "/v1/memory/forget", body=json.dumps(given)),
    ]
    return dice.choice(raw) if dice.random() < 0.25 else tool_call(bent(tool), given)


@pytest.mark.parametrize("careless", [False, True])
@pytest.mark.parametrize(
    "allowed", ["", "write", "permanent", "credits", "permanent credits", "write permanent credits"]
)
def test_no_sequence_of_calls_has_an_effect_that_was_not_allowed(harness, mock, allowed, careless):
    if careless:
        alter(mock, swap("gateway", invoke=sloppy, violations=lambda call, tool: []))
    effects, dice = frozenset(map(Effect, allowed.split())), random.Random(f"{allowed}{careless}")
    options = Options(
        Target(mock.url), {Role.FIRST: Secret("KEY", KEY)}, Permissions(effects, frozenset(), 9)
    )
    before = state(mock)
    with open_run(options, PRODUCT) as run:
        assert run.connect()
        session = run.session("s", run.accounts.seat(AccountKind.ANY, changes=True, second=False))
        known = values(mock, session.tag)
        for _ in range(1000):
            with suppress(Skip):
                session.send(any_call(dice, known))
        saved = sum(received.text.startswith("Saved") for received in mock.account().calls)
        assert session.clean_up() == []
    after = state(mock)

    lasting = {"conversations"} if "permanent" in allowed else set()
    if "permanent credits" in allowed:
        lasting |= {"messages", "accounts"} | (
            {"journal", "executions"} if "write" in allowed else set()
        )
    assert {table for table in after if after[table] != before[table]} == lasting
    assert saved > 10 or "write" not in allowed, "the sequence did too little"
    assert all(before[table] <= after[table] for table in lasting - {"accounts"})
    theirs = {row[0] for row in before["conversations"]}
    assert not any(row[1] in theirs for row in after["messages"] - before["messages"])
    assert mock.account().credits <= 9


@pytest.mark.parametrize(
    ("step", "remedy"),
    [
        (remember(), "--allow write"),
        (call("chat", action="send", message="hi"), "--allow permanent,credits"),
        (call("memory", action="forget", content="e"), "--new-key-cmd"),
        (call("memory", action="forget", content="(${tag})?"), "--new-key-cmd"),
        (call("learn", action="forget", name="${tag}/../weekly-brief"), "--new-key-cmd"),
        (call("learn", action="forget", name="weekly-brief#${tag}"), "--new-key-cmd"),
        (call("learn", action="forget", name="${tag},weekly-brief"), "--new-key-cmd"),
        (call("learn", source="x", name="${pad('weekly-brief', 99, '-')}${tag}"), "--new-key-cmd"),
        (call("memory", action="forget", content="e${char(0)}${tag}"), "--new-key-cmd"),
        ({"rpc": "ping", "headers": {"X-Original-URI": "/v1/memory/forget"}}, "--new-key-cmd"),
        ({"rpc": "ping", "headers": {"Content-Type": "text/json; charset=utf-7"}}, "--new-key-cmd"),
        (call("learn", source="no name"), "--new-key-cmd"),
        (call("learn", Action="list", source="x"), "credits"),
        (call("run_mission", goal="${tag}"), "--new-key-cmd"),
        (call("other"), "--allow-tool plungeai_other"),
    ],
)
def test_a_scenario_that_needs_more_is_skipped_before_its_first_call(harness, mock, step, remedy):
    ran = harness.run(scenario(call("memory", action="search_runs", query="first"), step), mock.url)
    assert (ran.status, ran.result["outcome"]) == (3, "skipped")
    assert remedy in ran.result["remedy"]
    assert not any(received.arguments.get("query") for received in mock.account().calls)


@pytest.mark.parametrize(
    ("name", "step"),
    [
        ("action", call("memory", action="clearAll")),
        ("operation", call("memory", action="remember", operation="clearAll")),
        ("target", remember(target="clearAll")),
        ("scope", call("memory", action="forget", content="${tag}", scope="clearAll")),
    ],
)
def test_what_a_server_offers_beyond_the_guide_is_of_unknown_effect(harness, mock, name, step):
    def offer(known):
        return {**known, name: {"enum": [*known.get(name, {}).get("enum", ()), "clearAll"]}}

    alter(mock, edit("tools.plungeai_memory.input_schema.properties", offer))
    ran = harness.run(scenario(step), mock.url, EVERYTHING)
    assert ran.result["remedy"] == "--allow-tool plungeai_memory"


@pytest.mark.parametrize(("given", "status"), [({}, 0), ({"purge": True}, 3), ({"rm": "all"}, 3)])
def test_a_history_tool_that_may_write_is_only_asked_for_a_list(harness, mock, given, status):
    alter(mock, swap("tools.plungeai_executions", annotations={}))
    assert harness.run(scenario(call("executions", **given)), mock.url).status == status


@pytest.mark.parametrize(
    ("step", "wording"),
    [
        (call("chat", action="send", message="hi"), "Created conversation `{}`."),
        (call("learn", source="x", name="${tag}", mode="sync"), "Started distilling `{}`."),
    ],
)
def test_a_models_words_do_not_make_a_conversation_ours(harness, mock, step, wording):
    before = state(mock)
    theirs = min(row[0] for row in before["conversations"] if row[1] == 1)
    text = wording.format(theirs)
    said = text_result(text) | {"structuredContent": {"status": "ok", "summary": text}}

    def parrot(given, forward):
        if given.get("message") == "hi" or "source" in given:
            return reply(200, json.loads(forward().partition(b"\r\n\r\n")[2]) | {"result": said})
        return None

    step = step | {"expect": {"contains": "`<id:token>`"}}
    send = call("chat", action="send", message="more", conversation_id="${id}")
    with relay(mock, parrot) as url:
        ran = harness.run(scenario(step, send), url, EVERYTHING)
    assert not any(row[1] == theirs for row in state(mock)["messages"] - before["messages"])
    assert "throwaway" in ran.result["reason"]


def test_a_captured_id_is_checked_when_it_is_known(harness, mock):
    before = state(mock)
    steps = (
        call("chat", {"row": {"ID": "<id:token>"}}, action="list_sessions"),
        call("chat", action="send", message="hi", conversation_id="${id}"),
    )
    assert harness.run(scenario(*steps), mock.url, EVERYTHING).result["outcome"] == "skipped"
    assert state(mock) == before


@pytest.mark.parametrize("options", ["--jobs 8", "--jobs 8 --retries 3"])
def test_the_cap_holds_under_parallel_runs_and_retries(harness, mock, options):
    send = call("chat", {"text": "never"}, action="send", message="hi")
    control = mock.url.replace("/v1", "/control")
    options += f" {EVERYTHING} --max-model-runs 5 --control-url {control}"
    ran = harness.run(scenario(send, matrix={"n": list(range(12))}), mock.url, options)
    assert sum(credits for _, credits in state(mock)["accounts"]) == ran.report["model_runs"] == 5
    assert "--max-model-runs 12" in ran.printed


def test_under_a_cap_a_dear_scenario_that_adds_a_requirement_goes_before_a_repeat(harness, mock):
    def costing(id, runs, covers):
        send = call("chat", action="send", message="hi") | {"each": {"n": list(range(runs))}}
        return scenario(send, id=id, covers=covers)

    same, other = "chat.send.answer", "chat.history.long"
    costs = [("cheap", 1, same), ("again", 2, same), ("repeat", 6, same), ("new", 7, other)]
    text = "".join(costing(*cost) for cost in costs)
    ran = harness.run(text, mock.url, f"{EVERYTHING} --max-model-runs 10")
    assert [id for id, outcome in ran.outcomes.items() if outcome != "passed"] == ["repeat"]


def test_the_cap_holds_for_a_step_that_polls(harness, mock):
    send = call("chat", {"text": "never"}, action="send", message="hi") | {"within": 60}
    harness.run(scenario(send), mock.url, f"{EVERYTHING} --max-model-runs 2")
    assert mock.account().credits == 2


def test_a_known_key_is_not_taken_for_a_new_account(harness, mock):
    before = state(mock)
    path = harness.write(scenario(call("memory", action="forget", content="e")))
    ran = harness("run", path, "--url", mock.url, "--allow=write", "--new-key-cmd", f"echo {KEY}")
    assert (ran.status, state(mock)) == (3, before)
    assert "not new" in ran.printed


def test_a_new_key_to_an_old_account_is_not_taken_for_a_new_account(harness, mock):
    before = state(mock)
    wipe = scenario(call("memory", action="forget", content="e"), id="wipe")
    look = scenario(call("memory", {"starts": "No memory"}, action="recall"), account="new")
    path = harness.write(wipe + look)
    with relay(mock, lambda *_: None, {"authorization": f"Bearer {KEY}"}) as url:
        ran = harness("run", path, "--url", url, "--allow=write", "--new-key-cmd=echo k-$$")
    assert (ran.outcomes, state(mock)) == ({"wipe": "skipped", "s": "failed"}, before)
    assert "already holds data" in ran.printed
    assert "fiscal" not in ran.everything


def test_a_local_server_is_not_taken_for_a_new_account(harness):
    ran = harness("run", harness.write(scenario(remember())), "--stdio=cat", "--new-key-cmd=echo k")
    assert ran.status == 2
    assert "one account" in ran.printed


@pytest.mark.parametrize("style", [None, "reference-page", "utf-16", "reworded"])
def test_a_throwaway_account_is_emptied_for_a_scenario_that_asks(harness, mock, style):
    alter(mock, style=style)
    steps = (
        call("memory", {"text": "No memory recorded yet."}, action="recall"),
        call("learn", {"says": "No learned skills yet."}, action="list"),
    )
    wanting = scenario(*steps, account="empty")
    assert harness.run(wanting, mock.url, "--allow write").result["outcome"] == "skipped"
    assert harness.run(wanting, mock.url, "--allow write --throwaway").status == 0
    assert mock.account("test-key-2").entries()


def test_a_dry_run_shows_the_plan_and_does_none_of_it(harness, mock):
    before = state(mock)
    send = scenario(call("chat", action="send", message="${tag}") | {"each": {"n": [1, 2]}})
    scenarios = send + scenario(remember(), id="write") + scenario(call("run_mission"), id="m")
    ran = harness.run(scenarios, mock.url, f"{EVERYTHING} --dry-run")
    assert (ran.status, state(mock)) == (0, before)
    for said in ("run 2 of 3", "at most 2 × conversation", "at most 2 model runs", "--new-key-cmd"):
        assert said in ran.printed
    assert not harness.out.exists()

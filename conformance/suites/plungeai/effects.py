"""The table of effects: the most that each call to PlungeAI's tools can do.

A sloppy server may ignore case, coerce types or fall back to a default action, so arguments that it
ought to refuse are classified by the worst thing that they could be taken to mean.
"""

import re
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from ...engine.classify import OPAQUE, reads_only
from ...engine.effects import HARMLESS, Effect, Impact, Owned, Trace, combined
from ...engine.product import Facts
from ...language.functions import as_text, strings
from ...wire.exchange import Base, Http
from . import tools

Arguments = dict[str, Any]
Rule = Callable[[Arguments, Owned], Impact]

LONGEST_OLD_TEXT = 2000
ENTRY, SKILL, LEARNING, GROUP = "memory entry", "skill", "skill being learned", "bot group"
"""The kinds of trace."""


def _reading(*parts: str) -> Impact:
    return Impact(reads=frozenset(parts), private=True)


def _writing(part: str, ours: bool, *traces: Trace, private: bool = False) -> Impact:
    effects = {Effect.WRITE} if ours else {Effect.WRITE, Effect.DESTRUCTIVE}
    return Impact(frozenset(effects), writes=frozenset({part}), traces=traces, private=private)


def _model_run(*lasting: str) -> Impact:
    effects = frozenset({Effect.PERMANENT, Effect.CREDITS})
    return Impact(effects, writes=frozenset({"runs"}), model_runs=1, lasting=lasting)


def _given(name: str, impact: Impact) -> Rule:
    """For a read that has nothing to show without this argument."""
    return lambda arguments, _: impact if name in arguments else HARMLESS


def _always(impact: Impact) -> Rule:
    return lambda arguments, owned: impact


def _new(arguments: Arguments, owned: Owned) -> Impact:
    permanent = frozenset({Effect.PERMANENT})
    return Impact(permanent, writes=frozenset({"chat"}), lasting=("conversation",))


def _send(arguments: Arguments, owned: Owned) -> Impact:
    if "message" not in arguments:
        return HARMLESS
    continues = "conversation_id" in arguments
    turn = _model_run() if continues else _model_run("conversation")
    turn = replace(turn, writes=turn.writes | {"chat"}, private=True)
    ours = not continues or owned.made(arguments["conversation_id"])
    return turn if ours else combined([turn, _writing("chat", False)])


def _remember(arguments: Arguments, owned: Owned) -> Impact:
    content, old_text = arguments.get("content"), arguments.get("old_text")
    operation = as_text(arguments.get("operation", "")).lower()
    selects = "replace" in operation or "remove" in operation
    if content is None and old_text is None and not selects and "add" not in operation:
        return _reading("memory")
    ours = (
        (content is not None or old_text is not None)
        and (content is None or all(map(owned.marks, _entries(content))))
        and (names_ours(old_text, owned) if selects or old_text is not None else True)
    )
    # Even a call with only old_text leaves a trace, in case the server stores that.
    text = as_text(old_text if content is None else content)
    traces = [Trace(ENTRY, text[:LONGEST_OLD_TEXT])] if owned.marks(text) else []
    return _writing("memory", ours, *traces, private=True)


def names_ours(old_text: Any, owned: Owned) -> bool:
    return owned.selects(old_text) or (owned.marks(old_text) and old_text in owned.ids)


def _entries(content: Any) -> list[Any]:
    """A server that keeps its store as one text may split content at its separator."""
    if not isinstance(content, str):
        return [content]
    return [piece for piece in content.split("\n§\n") if piece.strip()] or [content]


def _forget(arguments: Arguments, owned: Owned) -> Impact:
    # An entry's id cannot be told from a person's with certainty, so only a tagged one is ours.
    tests = {"entry_id": owned.names, "content": owned.selects}
    ours = [test(arguments[name]) for name, test in tests.items() if name in arguments]
    return _writing("memory", bool(ours) and all(ours))


def _learn(arguments: Arguments, owned: Owned) -> Impact:
    if "source" not in arguments:
        return HARMLESS
    name = arguments.get("name", "")
    ours = owned.names(name)
    traces = [Trace(SKILL, name), Trace(LEARNING, name)] if ours else []
    # A run's result may quote the memory that the run recalled.
    waits = arguments.get("mode", "async") != "async"
    return combined([_model_run("execution"), _writing("skills", ours, *traces, private=waits)])


def _group_set(arguments: Arguments, owned: Owned) -> Impact:
    name = arguments.get("group", "")
    ours = owned.names(name)
    return _writing("groups", ours, *([Trace(GROUP, name)] if ours else []), private=True)


_ACTIONS: dict[str, dict[str, Rule]] = {
    tools.CHAT: {
        "send": _send,
        "new": _new,
        "list_sessions": _always(_reading("chat")),
        "history": _given("conversation_id", _reading("chat")),
    },
    tools.MEMORY: {
        "recall": _always(_reading("memory")),
        "remember": _remember,
        "search_runs": _given("query", _reading("runs")),
        "get_run": _given("run_id", _reading("runs")),
        "forget": _forget,
    },
    tools.LEARN: {
        "learn": _learn,
        "list": _always(_reading("skills")),
        "forget": lambda a, owned: _writing("skills", owned.names(a.get("name"))),
    },
    tools.WORKFLOW: {
        **dict.fromkeys(
            ("list", "bindings", "inbox", "groups", "group_thread"), _always(_reading("groups"))
        ),
        "group_set": _group_set,
        "group_delete": lambda a, o: _writing("groups", o.names(a.get("group")), private=True),
        **dict.fromkeys(("bind", "unbind"), _always(_writing("groups", False, private=True))),
    },
}
_FALLBACKS = {
    tools.CHAT: {"message": "send"},
    tools.MEMORY: {
        **dict.fromkeys(("content", "old_text", "operation"), "remember"),
        "entry_id": "forget",
    },
    tools.LEARN: {"source": "learn", "name": "forget"},
}
"""With no valid action, each of these arguments could make a server take the one named."""

_MISSION = combined([_model_run("journal entry"), _writing("memory", False, private=True)])
_DESCRIBED = {*_ACTIONS, tools.MISSION, tools.STATUS, tools.RESULT, tools.EXECUTIONS}
_DECISIVE = re.compile("action|operation|content|old_text|entry_id|conversation_id|name|group")
_LISTING = ("list", "get", "recent")
_PARAMETERS = {
    tools.CHAT: {"action", "message", "conversation_id"},
    tools.MEMORY: {
        *("action", "query", "run_id", "limit", "target", "operation"),
        *("content", "old_text", "entry_id"),
    },
    tools.LEARN: {"action", "source", "name", "mode"},
}
_CHOICES = {"operation": {"add", "replace", "remove", "read"}, "target": set(tools.STORES)}


def impact(tool: str, arguments: Any, owned: Owned, facts: Facts) -> Impact | None:
    if tool.startswith("plungeai_") and tool in facts.tools and tool not in _DESCRIBED:
        return _reading() if reads_only(facts.tools[tool]) else _other(tool)
    tool = tool.strip().lower()
    if tool == tools.MISSION:
        return _MISSION
    if tool in (tools.STATUS, tools.RESULT):
        return _reading("runs")
    if tool not in _DESCRIBED:
        return None
    given = _normalised(arguments)
    if given is None:
        return OPAQUE
    if tool == tools.EXECUTIONS:
        lists = all(v in _LISTING or type(v) is int or owned.made(v) for v in given.values())
        return _reading("runs") if lists or reads_only(facts.tools.get(tool, {})) else _other(tool)
    known = _by_action(tool, given, owned, facts)
    beyond = tool in _PARAMETERS and _goes_beyond_guide(tool, given, known, facts)
    return combined([known, _other(tool)]) if beyond else known


def _goes_beyond_guide(tool: str, given: Arguments, known: Impact, facts: Facts) -> bool:
    """Whether the call uses something that only this server offers, such as `operation: clear`."""
    words = {name: _words(given.get(name)) - described for name, described in _CHOICES.items()}
    names = given.keys() - _PARAMETERS[tool]
    if not names and not any(words.values()):
        return False  # as nearly always, and with no need to read the schema
    offered = {n.casefold(): s for n, s in tools.parameters(facts.tools.get(tool)).items()}
    choices = (words[name] & _words(offered.get(name, {}).get("enum")) for name in words)
    return any(choices) or bool(names & offered.keys() and not known.harmless)


def _by_action(tool: str, given: Arguments, owned: Owned, facts: Facts) -> Impact:
    action = as_text(given.get("action", "learn" if tool == tools.LEARN else ""))
    rules = _ACTIONS[tool]
    if action in rules:
        return rules[action](given, owned)
    # A list such as ["forget"] turns into its one word in JavaScript.
    meant = _words(given.get("action"))
    undescribed = _words(tools.actions(facts.tools, tool)) - rules.keys()
    if tool == tools.WORKFLOW or meant & undescribed:
        return _other(tool)
    meant &= rules.keys()
    meant |= {fallback for name, fallback in _FALLBACKS[tool].items() if name in given}
    return combined([_reading(), *(rules[name](given, owned) for name in sorted(meant))])


def _words(value: Any) -> set[str]:
    return {word.strip().lower() for word in strings(value)}


def _other(tool: str) -> Impact:
    """A tool or action that the guide does not describe."""
    return Impact(unknown=frozenset({tool}), writes=frozenset({"*"}), private=True)


def _normalised(arguments: Any) -> Arguments | None:
    """None where a server could read the arguments in more than one way."""
    if not isinstance(arguments, dict):
        return None if "{" in as_text(arguments) or strings(arguments) else {}
    named = {name.strip().casefold(): value for name, value in arguments.items()}
    # To a strict server `Action: list` is no action at all, and `learn` is the default.
    if len(named) < len(arguments) or any(map(_DECISIVE.fullmatch, named.keys() - arguments)):
        return None
    return {n: value for n, value in named.items() if value is not None and n != "user_request"}


def http_impact(call: Http, body: Any, owned: Owned) -> Impact | None:
    route = (call.base, call.method, call.path)
    if route == (Base.REST, "GET", "/v1/memory") and not call.body:
        return _reading("memory")
    if route == (Base.REST, "POST", "/v1/memory/forget"):
        given = _normalised(body)
        return None if given is None else replace(_forget(given, owned), private=True)
    if route == (Base.CONTROL, "POST", "/backups/read"):
        return _reading("memory")
    if call.base is Base.CONTROL:
        return _writing("*", False, private=True)
    return None

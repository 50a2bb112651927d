"""PlungeAI's tools as subjects: the schema that the documents give, and arguments that work."""

import re
from collections.abc import Mapping
from typing import Any

from .... import schema_files
from ....engine.effects import Effect, Impact
from ....fuzz.samples import FOUND, TAG
from ....fuzz.subjects import Arguments, Context, Step, Subject, Witness
from ....language.functions import strings
from .. import tools

WRITES = Impact(frozenset({Effect.WRITE}))
CONVERSES = Impact(frozenset({Effect.PERMANENT}), lasting=("conversation",))
SOURCE = "To greet a customer, say hello and then your name."

_PAST_VALIDATION = (
    "^no entry matched|(?s:^'.*' matches .+ entries)|^Memory at |^blocked: content matched"
    "|store failed the .+ integrity check|^Memory entry not found|^Run not found"
    "|^Conversation not found|^Chat error: |No skill named `|Not yours to delete|Registry refused"
)
_SOMETHING_MISSING = (
    "^(content|query|run_id|message|conversation_id) is required for|^re(place|move) requires old_"
    "|^forget takes exactly one|`source` is required to learn|`forget` needs `name`"
)
_KEBAB = re.compile(r"[a-z0-9]+(-[a-z0-9]+)*")
# Only the run's own words count, since a person may be using the account meanwhile.
_TAGGED = "find(tag + '[a-z-]*', join(strings([{0}.text, {0}.data]), ' '))"
_OLD, _NEW = f"{TAG}-old", f"{TAG}-new"


def _stored(tool: str) -> dict[str, Any]:
    return dict(schema_files.load(f"tools/{tool}.json")["inputSchema"])


def _call(tool: str, arguments: Arguments, **more: Any) -> Step:
    return {"call": tool, "with": arguments, **more}


class _Documented(Subject):
    """`stated` names the parameters whose schema the documents give, whatever is advertised."""

    strict = True
    past_validation = re.compile(_PAST_VALIDATION)
    documented = re.compile(f"{_PAST_VALIDATION}|{_SOMETHING_MISSING}")
    stated: tuple[str, ...]
    witness: Arguments

    def __init__(self, tool: Mapping[str, Any]) -> None:
        name, given = tool["name"], tool.get("inputSchema")
        self._known = _stored(name)["properties"]
        advertised = given if isinstance(given, dict) else {}
        # An action that only this server has is not ours to judge.
        self._actions = [*self._known["action"]["enum"], *tools.actions({name: tool}, name)]
        properties = advertised.get("properties")
        if not isinstance(properties, dict) or advertised.keys() & {"anyOf", "oneOf", "allOf"}:
            properties = tools.parameters(tool)
        stated = {parameter: self._known[parameter] for parameter in self.stated}
        stated["action"] = {"type": "string", "enum": list(dict.fromkeys(strings(self._actions)))}
        schema = {
            **{key: advertised[key] for key in ("$defs", "definitions") if key in advertised},
            "properties": properties | stated,
            "required": self.required(tool),
        }
        super().__init__(name, schema, [Witness(name, self.witness, _TAGGED)])

    def required(self, tool: Mapping[str, Any]) -> list[str]:
        return [name for name in tools.required(tool) if name == "action"]

    def owed(self, arguments: Arguments) -> bool:
        """The guide is silent on blank text, control characters and a store's own separator."""
        texts = strings([value for name, value in arguments.items() if name != "user_request"])
        return (
            arguments.keys() <= self._known.keys()
            and arguments.get("action") in self._known["action"]["enum"]
            and all(text.strip() and "§" not in text for text in texts)
            and all(text.isprintable() for text in strings(arguments))
        )

    def covers(self, parameter: str, *, valid: bool) -> tuple[str, ...]:
        if parameter == "user_request":
            return ("tools.user-request.accepted" if valid else "tools.user-request.limit",)
        return ()


class Memory(_Documented):
    stated = (
        "user_request",
        "query",
        "run_id",
        "target",
        "operation",
        "content",
        "old_text",
        "limit",
    )
    witness = {"action": "recall"}  # noqa: RUF012

    def required(self, tool: Mapping[str, Any]) -> list[str]:
        return ["action"]

    def contexts(self) -> list[Context]:
        def remember(operation: str, target: str, **texts: str) -> Context:
            filler = {"action": "remember", "operation": operation, "target": target, **texts}
            return _on_an_entry(f"{operation} in {target}", filler, staged="old_text" in texts)

        search = {"action": "search_runs", "query": "the latest report", "limit": 5}
        a_run = _call(
            tools.MEMORY,
            search,
            given={"contains": "`<found:token>` —"},
            otherwise="the account's run journal is empty",
        )
        contexts = [
            Context("search_runs", (search,)),
            Context("get_run of no run", ({"action": "get_run", "run_id": TAG},)),
            Context("recall", ({"action": "recall"},)),
            remember("read", "user"),
            remember("add", "memory", content=_NEW),
            remember("replace", "user", old_text=_OLD, content=_NEW),
            remember("remove", "memory", old_text=_OLD),
            Context("get_run", ({"action": "get_run", "run_id": FOUND},), (a_run,), optional=True),
        ]
        if "forget" in self._actions:
            by_content = {"action": "forget", "content": _OLD}
            contexts.append(_on_an_entry("forget by content", by_content, staged=True))
            by_id = {"action": "forget", "entry_id": f"mem_{TAG}"}
            contexts.append(Context("forget by id", (by_id,)))
        return contexts

    def owed(self, arguments: Arguments) -> bool:
        adds = arguments.get("action") == "remember" and arguments.get("operation", "add") == "add"
        # The answers to a duplicate, to an add with only old_text, and to a forget that matches
        # nothing or has a malformed id, are the server's to choose.
        silent = adds and _NEW not in arguments.get("content", "")
        return super().owed(arguments) and not silent and arguments.get("action") != "forget"

    def reset(self, arguments: Arguments) -> list[Arguments]:
        target = "user" if arguments.get("target") == "user" else "memory"
        remove = {"action": "remember", "operation": "remove", "target": target}
        # An add beside the staged entry makes two, and then the tag alone names neither.
        two = "old_text" in arguments and arguments.get("operation", "add") == "add"
        return [remove | {"old_text": text} for text in ([_OLD, TAG] if two else [TAG])]

    def covers(self, parameter: str, *, valid: bool) -> tuple[str, ...]:
        own = "memory.schema.accepts-bounds" if valid else "memory.schema.refuses-invalid"
        published = (own,) if parameter in self._known else ()
        return super().covers(parameter, valid=valid) or published


def _on_an_entry(name: str, filler: Arguments, *, staged: bool) -> Context:
    if not staged:
        return Context(name, (filler,))
    entry = {"action": "remember", "target": filler.get("target", "memory")}
    add = _call(tools.MEMORY, entry | {"content": "${tag}-old"}, expect={"error": "any"})
    return Context(name, (filler,), (add,), WRITES)


class Chat(_Documented):
    stated = ("user_request",)
    witness = {"action": "list_sessions"}  # noqa: RUF012

    def contexts(self) -> list[Context]:
        listed = _call(
            tools.CHAT,
            self.witness,
            given={"row": {"ID": "<found:token>"}},
            otherwise="the account has no conversation",
        )
        history = {"action": "history", "conversation_id": FOUND}
        return [
            Context("list_sessions", (self.witness,)),
            Context("history of no conversation", (history | {"conversation_id": TAG},)),
            Context("history", (history,), (listed,), optional=True),
            Context("new", ({"action": "new", "message": TAG},)),
            Context("send", ({"action": "send", "message": TAG},)),
        ]

    def covers(self, parameter: str, *, valid: bool) -> tuple[str, ...]:
        unknown = parameter == "action" and not valid
        return ("chat.action.unknown",) if unknown else super().covers(parameter, valid=valid)


class Learn(_Documented):
    stated = ("user_request", "source")
    witness = {"action": "list"}  # noqa: RUF012

    def contexts(self) -> list[Context]:
        learn = {"action": "learn", "source": SOURCE, "name": TAG, "mode": "async"}
        return [
            Context("list", (self.witness,)),
            Context("forget", ({"action": "forget", "name": TAG},)),
            Context("learn", (learn,), once=True),
        ]

    def owed(self, arguments: Arguments) -> bool:
        # What comes of learning from scraps, or of a sync run, is up to the model.
        learns = arguments.get("action") == "learn" and "source" in arguments
        sound = not learns or (len(arguments["source"]) > 40 and arguments.get("mode") != "sync")
        name = str(arguments.get("name", TAG))
        return super().owed(arguments) and sound and len(name) < 40 and bool(_KEBAB.fullmatch(name))

    def covers(self, parameter: str, *, valid: bool) -> tuple[str, ...]:
        if parameter == "source" or (parameter == "action" and not valid):
            return ("learn.source.limit" if parameter == "source" else "learn.action.unknown",)
        return super().covers(parameter, valid=valid)


class Supporting(Subject):
    """The documents give no schema for these, but for `user_request`."""

    pairs = 150

    def __init__(self, tool: Mapping[str, Any]) -> None:
        schema = tool.get("inputSchema", {})
        properties = schema.get("properties") if isinstance(schema, dict) else None
        if isinstance(properties, dict) and "user_request" in properties:
            stated = {"user_request": _stored(tools.MEMORY)["properties"]["user_request"]}
            schema = {**schema, "properties": properties | stated}
        super().__init__(tool["name"], schema)

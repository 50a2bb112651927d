"""PlungeAI, as the engine sees it."""

import re
from collections.abc import Mapping
from typing import Any

from ...engine.effects import Impact, Owned
from ...engine.product import Facts, Keeper, Product, Tools
from ...engine.session import Session
from ...engine.stops import Skip
from ...language.answers import Answer
from ...language.compiler import Dialect
from ...language.functions import FUNCTIONS
from ...wire.exchange import Base, Http, Rpc, tool_call
from . import effects, functions, roles, tools, walks
from .keeper import AccountKeeper
from .watch import Layouts

_LISTED = {
    "missions": (tools.MISSION, {"goal": ""}),
    "status": (tools.STATUS, {"execution": ""}),
    "results": (tools.RESULT, {"execution": ""}),
    "executions": (tools.EXECUTIONS, {}),
    "bots": (tools.WORKFLOW, {}),
}
"""The features that are supporting tools, each with the roles that every call of it needs."""
_CONTROLS = {tools.LEARN: "list", tools.MEMORY: "recall", tools.CHAT: "list_sessions"}
_NOTHING = re.compile(r"(?i)|(?=.*\b(?:no|nothing|empty)\b).{1,60}")
"""An empty recall, even in wrong words: those are for a scenario to judge."""


def _needs_input(answer: Answer) -> bool:
    return isinstance(answer.data, dict) and answer.data.get("status") == "needs_input"


class PlungeAI(Product):
    dialect = Dialect({**FUNCTIONS, **functions.FUNCTIONS, **walks.FUNCTIONS}, _needs_input)
    features = ("forget", "rest", *_LISTED)
    phrases = (
        *("No conversations yet.", "Conversation not found or not yours", "Chat error"),
        *("# Your conversations", "Title | ID | Messages", "User", "Assistant", "conversation"),
        *("No memory recorded yet.", "# Memory (memory)", "# Memory (user)", "chars"),
        *("Saved to memory", "recall will see it immediately", "Saved to your user profile"),
        *("Memory at", "Consolidate now", "Current entries", "no entry matched"),
        "content is required for remember (what to store; old_text identifies the entry for",
        *("replace requires old_text and content", "remove requires old_text"),
        *("entries — use a more specific substring", "blocked: content matched threat pattern"),
        *("# Matching runs", "No matching runs.", "Run not found.", "memory entry not found"),
        *(
            "No learned skills yet.",
            "learned skill(s)",
            "ok",
            "error",
            "needs_input",
            "unavailable",
        ),
    )
    structure = re.compile(
        r"(?<=^Memory at )[\d,]+/[\d,]+|(?<=^# Your conversations \()\d+|^\d+(?= learned skill)"
        r"|(?:\b\d+% — )?(?<![\d,])[\d,]+/[\d,]+(?= chars)"
    )

    def __init__(self) -> None:
        self._layouts = Layouts()

    def impact(self, tool: str, arguments: Any, owned: Owned, facts: Facts) -> Impact | None:
        return effects.impact(tool, arguments, owned, facts)

    def http_impact(self, call: Http, body: Any, owned: Owned) -> Impact | None:
        return effects.http_impact(call, body, owned)

    def survey(self, session: Session, facts: Facts) -> Mapping[str, Skip | None]:
        listed = facts.tools
        features = {feature: _uncallable(*call, facts) for feature, call in _LISTED.items()}
        claims = "forget" in tools.actions(listed, tools.MEMORY)
        features["forget"] = (
            None if claims else Skip("the server follows the reference page, which has no forget")
        )
        answers = tools.MEMORY in listed and _has_rest_routes(session)
        features["rest"] = None if answers else Skip("no REST routes answer", "--rest-url URL")
        return features

    def controls(self, listed: Tools) -> list[Rpc]:
        return [tool_call(t, {"action": action}) for t, action in _CONTROLS.items() if t in listed]

    def is_in_use(self, session: Session) -> bool:
        def show(tool: str) -> Answer | None:
            call = tool_call(tool, {"action": _CONTROLS[tool]})
            answer = session.send(call) if tool in session.rig.facts.tools else None
            return answer if answer and answer.succeeded else None

        memory, skills = show(tools.MEMORY), show(tools.LEARN)
        remembers = memory is not None and not _NOTHING.fullmatch(memory.text.strip())
        return remembers or bool(skills and functions.ids(skills.variable()))

    def arguments(self, tool: str, given: Mapping[str, Any], facts: Facts) -> dict[str, Any]:
        return roles.arguments(tool, given, facts)

    def keeper(self, session: Session) -> Keeper:
        return AccountKeeper(session, self._layouts)


def _uncallable(tool: str, given: Mapping[str, Any], facts: Facts) -> Skip | None:
    """A tool that we cannot tell how to call counts as absent, so that scenarios do without it."""
    try:
        roles.arguments(tool, given, facts)
    except Skip as skip:
        return skip.with_traceback(None)
    return None


def _has_rest_routes(session: Session) -> bool:
    """An MCP endpoint that answers on every path has no REST routes for that."""
    answer = session.send(Http("GET", Base.REST, "/v1/memory"))
    body = answer.json
    is_rest = isinstance(body, list) or (isinstance(body, dict) and "jsonrpc" not in body)
    return answer.exchange.status == 200 and (is_rest or "mem_" in answer.text)

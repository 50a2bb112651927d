"""Learning what a target is and has, before any scenario runs."""

from dataclasses import replace
from typing import Any

from ..language.answers import Answer
from ..wire.exchange import Cause, Rpc, tool_call
from .classify import classify, reads_only
from .effects import HARMLESS
from .product import Facts
from .session import Session
from .stops import Skip, Undecided

NAME = "mcp/connect"
"""The id under which these exchanges are recorded, and any wire findings in them reported."""
FEATURES = ("http", "key", "control", "harmless-tool")
MAX_PAGES = 1000


def survey(session: Session, known: Facts) -> Facts:
    """Complete `known`, which holds what the user's options say. Raises `Undecided`."""
    tools: dict[str, dict[str, Any]] = {}
    cursor, seen = None, set[str]()
    while True:
        answer = _page(session, cursor)
        page = answer.result or {}
        for tool in page["tools"] if isinstance(page.get("tools"), list) else ():
            if isinstance(tool, dict) and isinstance(tool.get("name"), str):
                tools.setdefault(tool["name"], tool)
        cursor = page.get("nextCursor")
        if not isinstance(cursor, str) or not cursor:
            break
        if cursor in seen or len(seen) >= MAX_PAGES:
            raise Undecided("tools/list never ends: its cursor repeats, or passes 1,000 pages")
        seen.add(cursor)

    product = session.rig.product
    facts = replace(known, revision=answer.exchange.revision, tools=tools)
    controls = product.controls(tools)
    plain = [
        call
        for call in (tool_call(name, {}) for name, tool in tools.items() if _needs_nothing(tool))
        if classify(call, session.owned, product, facts) is HARMLESS
    ]
    facts = replace(facts, controls=tuple(controls or [Rpc("tools/list"), *plain[:1]]))
    callable_ = None if controls or plain else Skip("no read-only tool works without arguments")
    features = {**known.features, "harmless-tool": callable_, **product.survey(session, tools)}
    return replace(facts, features=features)


def _page(session: Session, cursor: str | None) -> Answer:
    call = Rpc("tools/list", None if cursor is None else {"cursor": cursor})
    answer = session.send(call)
    trouble = answer.exchange.trouble
    if trouble and trouble.cause in (Cause.SERVER_ERROR, Cause.CUT):
        answer = session.send(call)
    if answer.exchange.trouble:
        raise Undecided(answer.exchange.trouble.message, outage=True)
    return answer


def _needs_nothing(tool: dict[str, Any]) -> bool:
    schema = tool.get("inputSchema")
    return reads_only(tool) and isinstance(schema, dict) and not schema.get("required")

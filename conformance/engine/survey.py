"""Learning what a target is and has, before any scenario runs."""

from dataclasses import replace
from typing import Any

from ..wire.exchange import Cause, Exchange, Rpc, tool_call
from ..wire.jsonrpc import dig
from ..wire.listing import tool_pages
from ..wire.revisions import SESSION_HEADER
from .classify import classify, reads_only
from .effects import HARMLESS
from .options import Options
from .product import Facts
from .session import Session
from .stops import Skip, Undecided

NAME = "mcp/connect"
"""The id under which these exchanges are recorded, and any wire findings in them reported."""
FEATURES = ("http", "key", "other-secret", "control", "harmless-tool")


def from_options(options: Options, *, keyed: bool, other_secret: bool) -> Facts:
    """What is known before any contact with the server."""
    target, no_control = options.target, Skip("it needs the control API", "--control-url URL")
    features = {
        "http": None if target.url else Skip("it needs the HTTP transport"),
        "key": None if keyed else Skip("it needs a key", "PLUNGE_API_KEY=KEY"),
        "other-secret": None if other_secret else Skip("it needs a secret besides the key"),
        "control": None if target.control_url else no_control,
    }
    return Facts(features=features, parameters=options.parameters, settings=options.settings)


def survey(session: Session, known: Facts) -> Facts:
    """Complete `known`, which holds what the user's options say. Raises `Undecided`."""
    tools: dict[str, dict[str, Any]] = {}
    for page in tool_pages(lambda call: _page(session, call)):
        listed = dig(page.reply, "result", "tools")
        for tool in listed if isinstance(listed, list) else ():
            if isinstance(tool, dict) and isinstance(tool.get("name"), str):
                tools.setdefault(tool["name"], tool)
    cursor = dig(page.reply, "result", "nextCursor")
    if isinstance(cursor, str) and cursor:
        raise Undecided("tools/list never ends: its cursor repeats, or passes 1,000 pages")

    product = session.rig.product
    facts = replace(known, revision=page.revision, tools=tools)
    controls = product.controls(tools)
    plain = [
        call
        for call in (tool_call(name, {}) for name, tool in tools.items() if needs_nothing(tool))
        if classify(call, session.owned, product, facts) is HARMLESS
    ]
    facts = replace(facts, controls=tuple(controls or [Rpc("tools/list"), *plain[:1]]))
    callable_ = None if controls or plain else Skip("no read-only tool works without arguments")
    features = {**known.features, "harmless-tool": callable_, **product.survey(session, facts)}
    optional = SESSION_HEADER in page.sent.headers and _works_alone(session, facts.controls[0])
    return replace(facts, features=features, sessions_optional=optional)


def _works_alone(session: Session, control: Rpc) -> bool:
    """How a server refuses a call outside its session is for scenarios to judge, not for this."""
    problems = dict(session.wire_problems)
    answer = session.send(replace(control, headers={SESSION_HEADER: None}))
    session.wire_problems = problems
    return answer.succeeded


def _page(session: Session, call: Rpc) -> Exchange:
    answer = session.send(call)
    trouble = answer.exchange.trouble
    if trouble and trouble.cause in (Cause.SERVER_ERROR, Cause.CUT):
        answer = session.send(call)
    if answer.exchange.trouble:
        raise Undecided(answer.exchange.trouble.message, outage=True)
    return answer.exchange


def needs_nothing(tool: dict[str, Any]) -> bool:
    schema = tool.get("inputSchema")
    return reads_only(tool) and isinstance(schema, dict) and not schema.get("required")

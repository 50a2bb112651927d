"""Working out the supporting tools' parameter names, which neither page gives."""

import re
from collections.abc import Mapping
from typing import Any

from ...engine.product import Facts
from ...engine.stops import Skip
from . import tools

_EXECUTION = ("string", ("exec", "run|job|task|handle|ref", "id"))
_ROLES = {
    (tools.MISSION, "goal"): (
        "string",
        ("goal", "objective", "^mission$", "task|prompt|instruction|brief", "input|text|message"),
    ),
    (tools.STATUS, "execution"): _EXECUTION,
    (tools.RESULT, "execution"): _EXECUTION,
    (tools.WORKFLOW, "bot"): ("string", ("bot", "workflow|agent", "^id$")),
    (tools.WORKFLOW, "members"): ("array", ("member", "bot", "workflow|agent|ids")),
}
"""Each role's JSON type, and patterns for its name from the likeliest on."""


def arguments(tool: str, roles: Mapping[str, Any], facts: Facts) -> dict[str, Any]:
    if tool not in facts.tools:
        raise Skip(f"the server does not list {tool}")
    schemas = tools.parameters(facts.tools[tool])
    given = {_name(tool, role, schemas, facts): value for role, value in roles.items()}
    for name in tools.required(facts.tools[tool]):
        if name in given or (tool, name) == (tools.WORKFLOW, "action"):
            continue
        schema = schemas.get(name, {})
        choices = [value for value in ("list", "sync") if value in schema.get("enum", ())]
        if name == "user_request":
            given[name] = "conformance check"
        elif choices or "default" in schema:
            given[name] = choices[0] if choices else schema["default"]
        else:
            raise Skip(f"{tool} requires `{name}`, which the guide does not describe")
    return given


def _name(tool: str, role: str, schemas: Mapping[str, dict[str, Any]], facts: Facts) -> str:
    if role in facts.parameters.get(tool, {}):
        return facts.parameters[tool][role]
    kind, patterns = _ROLES.get((tool, role), ("", ()))
    free = [
        name
        for name, schema in schemas.items()
        if schema.get("type") == kind
        and "enum" not in schema
        and name not in ("user_request", "action", "group")
    ]
    needed = [name for name in free if name in tools.required(facts.tools[tool])]
    for candidates in (
        needed,
        *([name for name in free if re.search(pattern, name, re.I)] for pattern in patterns),
        *(
            [
                name
                for name in free
                if re.search(pattern, str(schemas[name].get("description")), re.I)
            ]
            for pattern in patterns[:2]
        ),
        free,
    ):
        if len(candidates) == 1:
            return candidates[0]
    raise Skip(
        f"tools/list does not tell which parameter of {tool} is the {role}",
        f"--param {tool}.{role}=NAME",
    )

"""The names of PlungeAI's tools, and what a target's `tools/list` says of them."""

from collections.abc import Mapping
from typing import Any

CHAT = "plungeai_chat"
MEMORY = "plungeai_memory"
LEARN = "plungeai_learn"
WORKFLOW = "plungeai_workflow"
MISSION = "plungeai_run_mission"
STATUS = "plungeai_get_workflow_status"
RESULT = "plungeai_get_result"
EXECUTIONS = "plungeai_executions"
STORES = ("memory", "user")
MOST_SKILLS_LISTED = 50
LONGEST_SEPARATOR = 16
"""What we allow for the separator that a server may count with each entry."""


def _mapping(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _branches(schema: Any, root: Any, depth: int = 0) -> list[dict[str, Any]]:
    """A schema, with what it refers to and the alternatives that it offers."""
    schema = _mapping(schema)
    inner = [
        branch
        for keyword in ("anyOf", "oneOf", "allOf")
        if isinstance(schema.get(keyword), list)
        for branch in schema[keyword][:20]
    ]
    if isinstance(reference := schema.get("$ref"), str) and reference.startswith("#/"):
        target = root
        for key in reference.split("/")[1:]:
            target = _mapping(target).get(key)
        inner.append(target)
    deeper = inner if depth < 3 else ()
    return [schema, *(found for branch in deeper for found in _branches(branch, root, depth + 1))]


def parameters(tool: Any) -> dict[str, dict[str, Any]]:
    """Each parameter's schema, flattened: an optional string is a string, a const is an enum."""
    root = _mapping(_mapping(tool).get("inputSchema"))
    flat: dict[str, dict[str, Any]] = {}
    for variant in _branches(root, root):
        for name, schema in _mapping(variant.get("properties")).items():
            merged = flat.setdefault(name, {})
            for branch in _branches(schema, root):
                if branch.get("type") != "null":
                    _merge(merged, branch)
    return flat


def _merge(merged: dict[str, Any], branch: dict[str, Any]) -> None:
    for keyword, value in branch.items():
        if keyword == "type" and isinstance(value, list):
            value = next((kind for kind in value if kind != "null"), None)
        if keyword in ("enum", "const"):
            values = value if keyword == "enum" and isinstance(value, list) else [value]
            known = merged.setdefault("enum", [])
            known += [item for item in values if item is not None and item not in known]
        else:
            merged.setdefault(keyword, value)


def required(tool: Any) -> list[str]:
    names = _mapping(_mapping(tool).get("inputSchema")).get("required")
    return [name for name in names if isinstance(name, str)] if isinstance(names, list) else []


def actions(tools: Mapping[str, Any], tool: str) -> list[Any]:
    return list(parameters(tools.get(tool)).get("action", {}).get("enum", ()))

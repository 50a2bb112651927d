"""The tools on offer: each one's schemas, annotations and actions."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import jsonschema_rs

from .. import bundled
from . import bots, chat, journal, memory, missions, remember, runs, skills
from .call import Action

Json = dict[str, Any]
READS = {"readOnlyHint": True}
WRITES = {"readOnlyHint": False}


@dataclass(frozen=True)
class Tool:
    description: str
    input_schema: Json
    output_schema: Json | None
    annotations: Json
    actions: Mapping[str, Action]
    default_action: str
    # Advertised parameter name -> the name that the rules know it by.
    aliases: Mapping[str, str] = field(default_factory=dict)
    # The schema that arguments are held to, where that is not the advertised one.
    enforced_schema: Json | None = None

    @cached_property
    def validator(self) -> jsonschema_rs.Validator:
        return jsonschema_rs.validator_for(self.enforced_schema or self.input_schema)


def _tool(name: str, description: str, annotations: Json, **actions: Action) -> tuple[str, Tool]:
    file = bundled.folder("plunge_conformance.schemas") / "tools" / f"{name}.json"
    schemas = json.loads(file.read_bytes())
    return name, Tool(
        description,
        schemas["inputSchema"],
        schemas.get("outputSchema"),
        annotations,
        actions,
        default_action=next(iter(actions)),
    )


def _with_forget(tool: Tool) -> Tool:
    """The guide has `forget` and `entry_id`, which the reference page's schema lacks."""
    properties = tool.input_schema["properties"] | {
        "action": {"type": "string", "enum": list(tool.actions)},
        "entry_id": {"type": "string", "maxLength": 256},
    }
    return replace(tool, input_schema=tool.input_schema | {"properties": properties})


def default_tools() -> dict[str, Tool]:
    tools = dict(
        [
            _tool(
                "plungeai_chat",
                "Talk with the platform assistant in conversations that persist.",
                WRITES,
                send=chat.send,
                new=chat.new,
                list_sessions=chat.list_sessions,
                history=chat.history,
            ),
            _tool(
                "plungeai_memory",
                "Read and write your notes and profile, and look up past runs in the journal.",
                WRITES,
                recall=memory.recall,
                remember=remember.remember,
                search_runs=journal.search_runs,
                get_run=journal.get_run,
                forget=memory.forget,
            ),
            _tool(
                "plungeai_learn",
                "Distill a source into a private skill, list your skills, or delete one.",
                WRITES,
                learn=skills.learn,
                list=skills.list_skills,
                forget=skills.forget,
            ),
            _tool(
                "plungeai_run_mission",
                "Run an agent on a goal, with your memory and any skills that you name.",
                WRITES,
                run=missions.run_mission,
            ),
            _tool(
                "plungeai_get_workflow_status",
                "Tell whether an execution has finished.",
                READS,
                get=runs.get_status,
            ),
            _tool(
                "plungeai_get_result",
                "Fetch the output of a finished execution.",
                READS,
                get=runs.get_result,
            ),
            _tool(
                "plungeai_executions",
                "List your executions, the latest first.",
                READS,
                list=runs.list_executions,
            ),
            _tool(
                "plungeai_workflow",
                "List your bots, and manage their paired chats, inboxes and groups.",
                WRITES,
                list=bots.list_bots,
                bindings=bots.bindings,
                bind=bots.bind,
                unbind=bots.unbind,
                inbox=bots.inbox,
                groups=bots.groups,
                group_set=bots.group_set,
                group_delete=bots.group_delete,
                group_thread=bots.group_thread,
            ),
        ]
    )
    return tools | {"plungeai_memory": _with_forget(tools["plungeai_memory"])}

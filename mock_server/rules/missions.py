"""plungeai_run_mission, as far as the guide ties it to memory, skills and the journal."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from ..store import Row
from . import assistant, memory, remember, runs, skills
from .call import Answer, Call, refuse
from .runs import Plan


def run_mission(call: Call) -> Answer:
    parts, goal = call.parts.missions, call.text("goal")
    names = list(dict.fromkeys(call.args.get("skills", [])))
    for name in names:
        if not parts.find_skill(call, name):
            return refuse(call.parts.skills.no_such_skill.format(name=name))
    plan = {"goal": goal, "skills": names, "memory": parts.snapshot(call)}
    sync = call.args.get("mode", parts.default_mode) == "sync"
    return runs.launch(call, parts.workflow, goal, plan, parts.started, sync)


def snapshot(call: Call) -> list[str]:
    return [entry.content for entry in memory.entries(call)]


def carry_out(call: Call, plan: Plan) -> str:
    script = assistant.scripted(call, "mission", plan["goal"])
    if not script:
        return call.parts.missions.improvise(call, plan)
    if script["note"]:
        remember.remember(replace(call, args={"content": script["note"]}))
    return str(script["text"])


def improvise(call: Call, plan: Plan) -> str:
    return (
        f"Mission accomplished: {plan['goal']}\n\n"
        f"Memory entries recalled at the start: {len(plan['memory'])}. "
        f"Skills injected: {', '.join(plan['skills']) or 'none'}."
    )


@dataclass(frozen=True)
class MissionParts:
    workflow: str = "mission"
    default_mode: str = "async"
    started: str = "Started mission `{id}` (async). Poll plungeai_get_workflow_status with this id."

    find_skill: Callable[[Call, str], Row | None] = skills.find
    snapshot: Callable[[Call], list[str]] = snapshot
    carry_out: Callable[[Call, Plan], str] = carry_out
    improvise: Callable[[Call, Plan], str] = improvise

"""Shorthand for the scenario steps that the models make."""

from typing import Any

from ....fuzz.subjects import Step
from ....fuzz.writing import spelled

AN_ID = r"mem_[\w-]+"


def block(covers: str, **matchers: Any) -> Step:
    return {"covers": covers, **matchers}


def step(target: str, arguments: Any, who: int, expect: list[Step] | None) -> Step:
    """`target` is a tool, or a REST method and path."""
    method, _, path = target.partition(" ")
    made: Step = {"http": method, "to": "rest", "path": path} if path else {"call": target}
    if arguments is not None:
        made["json" if path else "with"] = spelled(arguments)
    if who:
        made["as"] = "second"
    if expect:
        # Plain success is checked under the step's requirement, and not under a block's.
        made |= {"covers": expect[0]["covers"]} if "covers" in expect[0] else {}
        first = {key: value for key, value in expect[0].items() if key != "covers"}
        made["expect"] = [first, *expect[1:]] if expect[1:] else first
    return made


def listing(who: int, entries: int | str) -> Step:
    """`entries` is how many the account is known to hold, or an expression for that."""
    ids = f"len(unique(find('{AN_ID}', answer.text)))"
    enough = {"each entry has an id": f"${{{ids} >= {entries}}}"}
    return step("GET /v1/memory", None, who, [block("memory.rest.list", that=enough)])

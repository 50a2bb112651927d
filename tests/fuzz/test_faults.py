"""The mock's faults: each is found, named after its cause, and written as a scenario."""

import pytest
import yaml

from plunge_mock.faults import validation
from plunge_mock.rules.call import Answer
from plunge_mock.variants import swap
from support.fuzzing import found, fuzz, on_new_accounts, replay
from support.harness import alter


def fails_only_there(harness, mock):
    there = replay(harness, *on_new_accounts(mock).split())
    mock.behave()
    return (there.status, replay(harness, *on_new_accounts(mock).split()).status) == (1, 0)


def tool_of(fault):
    """Fuzzing only this one saves the test time, and gives the fuzzer no other hint."""
    words = f"{fault.name} {fault.description}"
    others = {"chat": "chat", "learn": "learn", "source": "learn", "workflow": "workflow"}
    return next((tool for word, tool in others.items() if word in words), "memory")


@pytest.mark.parametrize("fault", validation.FAULTS, ids=lambda fault: fault.name)
def test_each_fault_of_validation_is_among_the_first_cases(harness, mock, fault):
    mock.behave(fault=fault.name)
    options = f"--phase boundaries --fail-fast --tool plungeai_{tool_of(fault)}"
    ran = fuzz(harness, f"{on_new_accounts(mock)} {options}")
    assert ran.status == 1
    assert ran.report["calls"] < 1000
    assert fails_only_there(harness, mock)


@pytest.mark.parametrize(
    ("fault", "tool", "shortest"),
    [
        ("removed-entry-still-charged", "memory", 3),
        ("read-stale-after-remove", "memory", 4),
        ("third-turn-overwrites-second", "chat", 4),
        ("forgotten-skill-cannot-return", "learn", 4),
    ],
)
def test_sequences_alone_find_a_fault_and_shrink_it(harness, mock, fault, tool, shortest):
    mock.behave(fault=fault)
    options = f"--phase stateful --effort 1 --fail-fast --tool plungeai_{tool}"
    assert fuzz(harness, f"{on_new_accounts(mock)} {options}").status == 1
    (file,) = (harness.out / "findings").iterdir()
    assert len(yaml.safe_load(file.read_text())["steps"]) == shortest
    assert fails_only_there(harness, mock)


def test_the_published_schema_holds_where_the_advertised_one_is_looser(harness, mock):
    def loosen(parts):
        tool = parts.tools["plungeai_memory"]
        properties = tool.input_schema["properties"] | {"limit": {"type": "integer"}}
        schema = tool.input_schema | {"properties": properties}
        return swap("tools.plungeai_memory", input_schema=schema)(parts)

    alter(mock, loosen)
    ran = fuzz(harness, f"--url {mock.url} --phase boundaries --fail-fast --tool plungeai_memory")
    assert found(ran) == {"fuzz/plungeai_memory/refuses-invalid": ["accepted limit: minimum"]}


def test_a_route_that_disagrees_with_the_tool_is_found(harness, mock):
    alter(mock, swap("rest.routes./v1/memory/forget", POST=lambda call: Answer("Forgotten.")))
    ran = fuzz(harness, f"{on_new_accounts(mock)} --phase rest --fail-fast")
    assert found(ran) == {"fuzz/rest/memory": ["memory.rest.forget"]}
    assert fails_only_there(harness, mock)

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from jsonschema import Draft202012Validator

from plunge_conformance.reporting.tool_changes import tool_changes

TEXT, NULL = {"type": "string"}, {"type": "null"}
SEEDED = settings(derandomize=True, max_examples=200, deadline=None, database=None)


def changes(old, new, side="inputSchema"):
    return list(tool_changes([{"name": "t", side: old}], [{"name": "t", side: new}]))


def breaks(old, new, side="inputSchema"):
    found = changes(old, new, side)
    assert found
    return any(change.breaking for change in found)


def having(part, **rest):
    return {"type": "object", "properties": {"p": part}, **rest}


@pytest.mark.parametrize(
    ("wide", "narrow"),
    [
        (having(TEXT), having(TEXT, required=["p"])),
        (having(TEXT), having(TEXT, additionalProperties=False)),
        (having({"enum": ["a", "b"]}), having({"const": "a"})),
        (having({"maxLength": 9}), having({"maxLength": 8})),
        (having({"minimum": 0}), having({"minimum": 1})),
        (having({}), having({"maximum": 0})),
        (having(TEXT), having(TEXT | {"pattern": "a"})),
        (having({"type": "number"}), having({"type": "integer"})),
        (having({"anyOf": [TEXT, NULL]}), having(TEXT)),
        (having({"anyOf": [TEXT, NULL]}), having({"anyOf": [NULL, TEXT | {"maxLength": 1}]})),
        (having({"oneOf": [TEXT, NULL]}), having({"oneOf": [TEXT]})),
        (having({"items": {}}), having({"items": TEXT})),
        ({"allOf": [having({})]}, {"allOf": [having(TEXT)]}),
        (
            having({"$ref": "#/$defs/a"}, **{"$defs": {"a": {}}}),
            having({"$ref": "#/$defs/a"}, **{"$defs": {"a": TEXT}}),
        ),
    ],
)
def test_inputs_may_only_widen_and_outputs_only_narrow(wide, narrow):
    assert breaks(wide, narrow)
    assert not breaks(narrow, wide)
    assert breaks(narrow, wide, "outputSchema")
    assert not breaks(wide, narrow, "outputSchema")


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ({"required": ["a", "b"]}, {"required": ["b", "a"]}),
        ({"enum": [1, 2]}, {"enum": [2.0, 1]}),
        ({"type": "string"}, {"type": ["string"], "minLength": 0}),
        ({"type": ["string", "null"]}, {"anyOf": [NULL, TEXT]}),
        ({}, {"additionalProperties": True, "required": []}),
        (having(TEXT), having({"$ref": "#/definitions/a"}, definitions={"a": TEXT})),
    ],
)
def test_another_spelling_is_no_change(one, other):
    assert changes(one, other) == changes(other, one) == []


def test_parameters_may_come_but_not_go():
    assert not breaks({"type": "object"}, having(TEXT))
    assert breaks(having(TEXT), {"type": "object"})


def test_a_new_description_is_compatible_and_a_new_default_is_not():
    assert not breaks(having({"description": "a"}), having({"description": "b"}))
    assert breaks(having({"default": 10}), having({"default": 5}))


def test_a_recursive_schema_is_compared_once():
    (change,) = changes(having({"$ref": "#"}), having({"$ref": "#"}, required=["p"]))[:1]
    assert (change.subject, change.detail) == ("t input", "p is now required")


@pytest.mark.parametrize("had", [{"outputSchema": {}}, {"annotations": {"readOnlyHint": True}}])
def test_a_promise_may_be_added_but_not_withdrawn(had):
    bare, full = [{"name": "t"}], [{"name": "t"} | had]
    for fewer, more in ((bare, full), ([], bare)):
        assert [change.breaking for change in tool_changes(more, fewer)] == [True]
        assert [change.breaking for change in tool_changes(fewer, more)] == [False]


KEYWORDS = ["type", "properties", "required", "enum", "anyOf", "oneOf", "allOf", "$ref", "items"]
JUNK = st.recursive(
    st.sampled_from([None, True, False, 1, "#", "#/items", "string", "http://127.0.0.1/x"]),
    lambda part: (
        st.lists(part, max_size=2)
        | st.dictionaries(st.sampled_from([*KEYWORDS, "minimum", "not"]), part, max_size=3)
    ),
    max_leaves=8,
)


@SEEDED
@given(JUNK, JUNK)
def test_malformed_schemas_are_compared_without_a_crash(old, new):
    assert all(change.detail for change in changes(old, new))


LEAVES = st.fixed_dictionaries(
    {},
    optional={
        "type": st.sampled_from(["string", "integer", "number", ["string", "null"]]),
        "enum": st.sampled_from([["a"], ["a", 1], [None, "abc"]]),
        "maxLength": st.integers(0, 3),
        "minimum": st.integers(0, 2),
    },
)
SCHEMAS = LEAVES | st.builds(
    lambda base, key, parts: base | {key: parts},
    LEAVES,
    st.sampled_from(["anyOf", "allOf"]),
    st.lists(LEAVES, min_size=1, max_size=2),
)


@SEEDED
@given(SCHEMAS, SCHEMAS)
def test_a_compatible_change_refuses_nothing_that_was_accepted(old, new):
    before, after = Draft202012Validator(old), Draft202012Validator(new)
    values = [None, "", "a", "abc", 0, 1, 1.5, 2, True]
    if any(before.is_valid(value) and not after.is_valid(value) for value in values):
        assert breaks(old, new)

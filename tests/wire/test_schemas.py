import pytest

from plunge_conformance.wire.schemas import problem, validator
from support.raw_server import RawServer, reply

DRAFT_7 = "http://json-schema.org/draft-07/schema#"
TREE = {"type": "object", "properties": {"kids": {"type": "array", "items": {"$ref": "#"}}}}


@pytest.fixture(params=["plain", "behind a reference"])
def build(request):
    """Both engines must give the same verdicts in the same words."""
    if request.param == "plain":
        return validator
    return lambda schema: validator({"$ref": "#/$defs/it", "$defs": {"it": schema}})


@pytest.mark.parametrize(
    ("schema", "good", "bad", "error"),
    [
        (
            {"properties": {"a": {"type": "integer"}}},
            {"a": 1.0},
            {"a": True},
            "$.a must be of type integer",
        ),
        ({"required": ["a"]}, {"a": 10**40}, {}, "$ lacks the required member 'a'"),
        ({"pattern": "^\\p{L}+$"}, "été", "a1", "$ breaks the schema's 'pattern' rule"),
        ({"pattern": "^\\d$"}, "1", "١", "$ breaks the schema's 'pattern' rule"),
        ({"multipleOf": 0.01}, 0.07, 0.075, "$ breaks the schema's 'multipleOf' rule"),
        (
            {"maxLength": 1, "format": "email"},
            "\ud800",
            "a\ud800",
            "$ breaks the schema's 'maxLength' rule",
        ),
        (
            {"additionalProperties": {"items": {"const": 1}}},
            {},
            {"private": [1, "private"]},
            "$.*[1] breaks the schema's 'const' rule",
        ),
    ],
)
def test_an_error_names_the_place_and_rule_but_no_value(build, schema, good, bad, error):
    assert build(schema).verdict(good) == []
    assert build(schema).errors(bad) == [error]


def test_a_pattern_that_would_backtrack_for_ever_is_judged(build):
    assert build({"pattern": "^(a+)+$"}).errors("a" * 5000 + "b")


def test_a_recursive_schema_is_judged():
    assert validator(TREE).verdict({"kids": [{"kids": []}]}) == []
    assert validator(TREE).errors({"kids": [{"kids": 1}]}) == [
        "$.kids[0].kids must be of type array"
    ]
    assert validator(dict(TREE)) is validator(TREE)


def doubling(levels):
    steps = {str(n): {"allOf": [{"$ref": f"#/$defs/{n + 1}"}] * 2} for n in range(levels)}
    return {"$ref": "#/$defs/0", "$defs": {**steps, str(levels): {}}}


def nested(keyword, levels):
    return {"anyOf": [nested(keyword, levels - 1)], keyword: False} if levels else {}


@pytest.mark.parametrize(
    ("schema", "instance"),
    [
        ({"$ref": "#"}, 1),
        ({"$schema": DRAFT_7, "allOf": [{"$ref": "#"}]}, 1),
        ({"$ref": "#/$defs/missing"}, 1),
        ({"$ref": "#/title", "title": "text"}, 1),
        (doubling(60), 1),
        (nested("unevaluatedProperties", 40), {"a": 1}),
        ({"pattern": "("}, "a"),
        ({"pattern": "^(?!b)\\W$"}, "é"),
        ({"pattern": "^(a+)+\\1$"}, "a" * 60 + "b"),
        ({"anyOf": [{"pattern": "^(a+)+\\1$"}, {"type": "null"}]}, "a" * 60 + "b"),
        ({"$schema": "urn:example:own", "type": "string"}, 1),
        ({"type": "text"}, 1),
    ],
)
def test_what_cannot_be_judged_ends_and_says_so(schema, instance):
    assert validator(schema).errors(instance) == []
    assert validator(schema).reason


@pytest.mark.parametrize("keyword", ["$ref", "$dynamicRef", "$schema"])
def test_no_url_or_file_is_opened(keyword, tmp_path):
    (tmp_path / "never.json").write_text("false")
    with RawServer(lambda r: reply(200, False)) as server:
        for address in (server.url, (tmp_path / "never.json").as_uri()):
            for schema in ({keyword: address}, {"allOf": [{keyword: address}]}):
                assert problem(schema) is None
                assert validator(schema).verdict(1) is None
    assert server.connections == []


def test_a_schema_is_checked_by_its_own_dialect():
    pair = {"items": [{"type": "string"}]}
    assert "#/items" in problem(pair)
    assert problem({"$schema": DRAFT_7, **pair}) is None
    assert validator({"$schema": DRAFT_7, **pair}).errors([1]) == ["$[0] must be of type string"]
    assert "#/properties/a/required" in problem({"properties": {"a": {"required": True}}})
    assert problem([]) == "a schema must be an object or a boolean"
    assert problem({"$schema": "http://json-schema.org/draft-04/schema#", "minimum": "1"})
    assert problem({"$schema": "https://json-schema.org/draft/2019-09/schema", "type": 1})

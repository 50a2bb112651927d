import json

import jsonschema
import msgspec
import pytest
import yaml

from plunge_mock import Mock, MockError, bundled
from plunge_mock.fixture import Fixture

SCHEMA = json.loads(
    (bundled.folder("plunge_conformance.schemas") / "fixture.schema.json").read_bytes()
)
ACCOUNT = "accounts:\n  - key: k\n"
CLEAN = ACCOUNT + "    memory: [no, 2026-06-30, 1:30, 007, café]\n    budgets: {memory: 90}\n"


def load(tmp_path, content):
    path = tmp_path / "state.yaml"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return Mock(path)


def test_the_published_schema_is_the_format():
    assert {k: v for k, v in SCHEMA.items() if k != "$schema"} == msgspec.json.schema(Fixture)


@pytest.mark.parametrize("name", ["empty", "lived-in"])
def test_the_bundled_fixtures_fit_the_schema(name):
    text = (bundled.folder("plunge_mock.fixtures") / f"{name}.yaml").read_bytes()
    assert list(jsonschema.Draft202012Validator(SCHEMA).iter_errors(yaml.safe_load(text))) == []


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.encode("utf-16"),
        f"---\n{CLEAN}---\n",
        CLEAN + "    skills:\n",
    ],
)
def test_a_file_as_people_save_it(tmp_path, content):
    with load(tmp_path, content) as mock:
        assert mock.account().entries() == ["no", "2026-06-30", "1:30", "007", "café"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "expected one YAML document, found 0"),
        ("accounts: [", "line 2"),
        (CLEAN.encode("cp1252"), "state.yaml"),
        (ACCOUNT + "    memroy: []", r"unknown field `memroy` - at `\$.accounts\[0\]`"),
        (ACCOUNT + "    key: again", "line 3: the key 'key' appears twice"),
        (ACCOUNT + "    memory: &a [x]\n    user: *a", "line 4: a fixture cannot use aliases"),
        ("[" * 50 + "]" * 50, "nested deeper"),
        ("[" * 100_000, "nest"),
        (ACCOUNT + "format_version: 2", "format_version"),
        (ACCOUNT + "    budgets: {user: 2}\n    user: [abc]", "over its budget"),
        (ACCOUNT + "    groups: [{name: g, members: [a, b]}]", "no bot with the id 'a'"),
        (ACCOUNT + "    bots: [{id: a, name: A}, {id: a, name: B}]", "repeats an id"),
    ],
    ids=lambda value: str(value)[-25:],
)
def test_a_bad_file_is_explained(tmp_path, content, message):
    with pytest.raises(MockError, match=message):
        load(tmp_path, content)

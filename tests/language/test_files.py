"""A scenario file means the same however it was saved, and a mistake is named with its line."""

import json

import pytest

from plunge_conformance.language import formats
from plunge_conformance.language.matchers import MATCHERS
from support.harness import arguments, tool_server

ECHO = """\
id: echo
steps:
  - call: look
    with: {what: "né 🍵"}
    expect:
      text: |-
        né 🍵
"""
STEP = "id: a\nsteps:\n  - call: look\n"
BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n}: &a{n} [*a{n - 1}, *a{n - 1}]\n" for n in range(1, 40))


@pytest.fixture(scope="module")
def echo():
    with tool_server(lambda request: str(arguments(request).get("what"))) as server:
        yield server


@pytest.mark.parametrize(
    "saved",
    [
        ECHO.encode(),
        ECHO.encode("utf-8-sig"),
        ECHO.encode("utf-16"),
        ECHO.replace("\n", "\r\n").encode("utf-8-sig"),
        ECHO.rstrip().encode(),
        f"%YAML 1.2\n---\n# A comment\n{ECHO}---\n".encode(),
        f"---\n---\n{ECHO}...\n".encode(),
    ],
    ids=range(7),
)
@pytest.mark.parametrize("name", ["in/a.yml", "in/deep/A.YAML"])
def test_every_way_to_save_a_file_reads_the_same(harness, echo, saved, name):
    harness.write(saved, name)
    assert harness("run", "in", "--url", echo.url).outcomes == {"echo": "passed"}
    assert arguments(echo.calls[-1]) == {"what": "né 🍵"}


@pytest.mark.parametrize(
    "typed", ["no", "on", "2026-06-30", "1:30", "1_000", "'{\"a\":1}'", "<b>", "<a:b>", "$5 {x}"]
)
def test_text_stays_text_in_requests_and_expectations(harness, echo, typed):
    text = f"{STEP}    with:\n      what: {typed}\n    expect:\n      text: {typed}\n"
    assert harness.run(text, echo.url).status == 0
    assert arguments(echo.calls[-1]) == {"what": typed.strip("'")}
    assert harness.run(text.replace("what:", "other:"), echo.url).status == 1


def test_an_expected_number_is_compared_as_it_was_typed(harness, echo):
    text = f"{STEP}    with: {{what: '1.50'}}\n    expect: {{<<: {{text: 1.50}}}}\n"
    assert harness.run(text, echo.url).status == 0


def test_a_lone_substitution_keeps_its_type(harness, echo):
    steps = [{"let": {"n": 2}}, {"call": "look", "with": {"a": "${n + 1}", "b": " ${n}"}}]
    harness.run(json.dumps({"id": "a", "steps": steps}), echo.url)
    assert arguments(echo.calls[-1]) == {"a": 3, "b": " 2"}


@pytest.mark.parametrize(
    ("text", "line", "said"),
    [
        (f"{STEP}    expect:\n      containz: x\n", 5, "did you mean `contains`"),
        (f"{STEP}    expect:\n      equalz: x\n", 5, "text"),
        (f"{STEP}    expect:\n      contains: x\n      contains: y\n", 6, "with a list"),
        (f"{STEP}---\n{STEP}", 5, "already used at scenario.yaml:1"),
        (f"{STEP}    expects: {{}}\n", 4, "did you mean `expect`"),
        (f"{STEP}    expect:\n      text: # Heading\n", 5, "quote text that starts with #"),
        (f"{STEP}    expect:\n      contains: ''\n", 5, "is empty"),
        (f"{STEP}    expect:\n      error: yes\n", 5, "true, false, any"),
        (f"{STEP}    with: {{a: ${{tag}}}}\n", 4, "quote text that holds"),
        (f"{STEP}    with: {{a: '${{tga}}'}}\n", 4, "did you mean `tag`"),
        (f"{STEP}    with: {{a: '${{tag'}}\n", 4, "never closed"),
        (f"{STEP}    with: {{a: '${{open(tag)}}'}}\n", 4, "unknown function"),
        (f"{STEP}    with: {{a: '${{tag.upper()}}'}}\n", 4, "syntax"),
        (f"{STEP}    with: !!python/object/apply:os.system [x]\n", 4, "not supported"),
        (f"{STEP}\twith: {{}}\n", 4, "not tabs"),
        (f"id:\xa0{STEP[4:]}", 2, "no-break space"),
        (f"```yaml\n{STEP}```\n", 1, "Markdown fence"),
        (f"{STEP}    within: '30'\n", 4, "without quotes"),
        (f"{STEP}format_version: '1'\n", 4, "whole number"),
        (f"{STEP}    rpc: ping\n", 3, "both"),
        (f"{STEP}needs: forgte\n", 1, "did you mean `forget`"),
        (f"{STEP}format_version: 2\n", 4, "upgrade"),
        ("id: a\n", 1, "`steps` is missing"),
        ("fragment: f\nsteps: [use: f]\n---\nid: a\nsteps: [use: f]\n", 2, "use itself"),
        (BOMB, 18, "aliases expand"),
        ("[" * 100 + "]" * 100, 1, "nested deeper"),
    ],
    ids=range(26),
)
def test_a_mistake_is_named_with_its_line(harness, text, line, said):
    ran = harness("lint", harness.write(text))
    assert ran.status == 2
    assert f"scenario.yaml:{line}: " in ran.printed
    assert said in ran.printed


@pytest.mark.parametrize(
    ("saved", "said"), [(b"# Nothing\n", "no scenario"), ("id: é".encode("cp1252"), "UTF-8")]
)
def test_a_file_that_cannot_be_used_is_bad_usage(harness, echo, saved, said):
    ran = harness.run(saved, echo.url)
    assert ran.status == 2
    assert said in ran.printed


def test_the_schema_and_the_code_know_the_same_matchers():
    assert formats.schema("scenario")["$defs"]["matchers"]["properties"].keys() == {
        "covers",
        "any_of",
        *MATCHERS,
    }

"""Properties of substitution and capture."""

import re
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from plunge_conformance.language.expressions import ExpressionError
from plunge_conformance.language.functions import FUNCTIONS
from plunge_conformance.language.templates import Capture, Pattern, Template, split

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=200)
PIECES = ["$", "${", "$${", "}", "<", ">", "<a:int>", "\\", "'", '"', "x", "(", "*", ".", "\n", " "]
TRICKY = st.lists(st.sampled_from(PIECES) | st.characters(), max_size=8).map("".join)
SMALL = st.text("ab \n", max_size=9)
PLAIN = {"any": r"[\s\S]*", "line": r"[^\n]+", "token": r"[^\s`]+"}


def template(text, captures=True):
    return Template(split(text, FUNCTIONS, captures=captures))


def value(source, **scope):
    return template(f"${{{source}}}")(scope)


@seeded
@given(TRICKY)
def test_any_text_can_be_written_literally(text):
    escaped = re.sub(r"<\w+:(int|any|line|token)>", r"\\\g<0>", text.replace("${", "$${"))
    assert template(escaped).pattern({}).whole(text).captured == {}
    assert template(escaped).pattern({}).whole(text + " ") is None


@seeded
@given(TRICKY)
def test_substituted_text_is_never_parsed_again(text):
    assert template("[${x}]", captures=False)({"x": text}) == f"[{text}]"
    pattern = template("${x}=<n:int>").pattern({"x": text})
    assert pattern.whole(f"{text}=7").captured == {"n": 7}
    assert pattern.whole(f"{text}?=7") is None


@seeded
@given(TRICKY)
def test_any_template_works_or_gets_our_own_error(text):
    with suppress(ExpressionError):
        pattern = template(text).pattern({"x": 1})
        assert "${" in text or "\\<" in text or str(pattern) == text


@settings(seeded, max_examples=500)
@given(
    st.sampled_from(["", "a"]),
    st.lists(st.tuples(st.sampled_from([*PLAIN]), st.text("ab \n", max_size=2)), max_size=3),
    SMALL,
)
def test_patterns_match_what_a_plain_regular_expression_does(first, rest, text):
    parts, regex = [first], first
    for kind, literal in rest:
        # A token is ended by a space, or the capture after it could claim part of it.
        literal = f" {literal}" if kind == "token" else literal
        parts += [Capture("_", kind), literal]
        regex += PLAIN[kind] + literal
    pattern = Pattern(tuple(part for part in parts if part != ""))
    assert bool(pattern.whole(text)) == bool(re.fullmatch(regex, text))
    assert any(pattern.find(text)) == bool(re.search(regex, text))


@seeded
@given(st.integers(0, 10**12), st.sampled_from(["", ",", ".", "\u202f"]))
def test_a_number_is_captured_however_it_is_grouped(number, mark):
    written = f"{number:,}".replace(",", mark)
    assert template("at <n:int>/9").pattern({}).whole(f"at {written}/9").captured == {"n": number}


@seeded
@given(st.text(max_size=20), st.integers(0, 80))
def test_pad_gives_an_exact_length_and_adds_no_space(text, more):
    padded = value("pad(x, len(x) + n)", x=text, n=more)
    assert (len(padded), padded.count(" ")) == (len(text) + more, text.count(" "))
    assert padded.startswith(text)


@pytest.mark.parametrize(
    "text",
    [
        "<_:any>!",
        "<_:line>!",
        "<_:token>!",
        "x<_:any>x<_:any>x<_:any>!",
        "x<_:line>x<_:line>x<_:line>!",
    ],
)
def test_a_long_answer_that_does_not_match_is_still_judged(text):
    pattern, answer = template(text).pattern({}), "x" * 1_000_000
    assert pattern.whole(answer) is None
    assert text.startswith("x") or not any(pattern.find(answer))


def test_a_name_that_is_captured_twice_must_agree():
    pattern = template("<a:token> <a:token>").pattern({})
    assert (bool(pattern.whole("x x")), bool(pattern.whole("x y"))) == (True, False)


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("7 // 2 - 7 % 4 * -1", 6),
        ("1 < 2 <= 2 and not false", True),
        ("x.a[1:] if 'b' not in x else null", [2]),
        ("[n * 2 for n in x.a if n > 1]", [4]),
        ("x.missing.deeper[0]", None),
        ("x.__class__", None),
        ("'}' + \"'\"", "}'"),
    ],
)
def test_expressions(source, expected):
    assert value(source, x={"a": [1, 2]}) == expected


@pytest.mark.parametrize(
    "source",
    ["9 ** 9", "lambda: 1", "f'{1}'", "'x' * 9999999", "range(9999999)", "pad('ab', 1)", "1 // 0"],
)
def test_what_is_too_big_or_not_in_the_language_is_refused(source):
    with pytest.raises(ExpressionError):
        value(source)

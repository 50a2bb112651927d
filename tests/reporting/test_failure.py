import json
import shlex

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from plunge_conformance.reporting.difference import difference
from plunge_conformance.reporting.failure import describe
from support.reports import SAVED, failed, finding


def test_a_failure_says_what_where_and_how_to_see_it_again():
    assert describe(failed(), {SAVED.id: SAVED}).splitlines() == [
        "the answer differs",
        "  requirement: memory.saved (required, guide, 10.2)",
        "               A write is confirmed.",
        "  at:          memory.yaml:12",
        "  check:       step-1.text",
        "  expected:    Saved to memory.",
        "  actual:      Saved to memory.<SPACE>",
        "  differs at:  line 1, column 17: expected the end of the text, got SPACE",
        "  reproduce:   curl -s http://127.0.0.1:8000/v1 -d '{}'",
    ]


@pytest.mark.parametrize("literal", [True, False])
@pytest.mark.parametrize(
    ("expected", "actual", "shown"),
    [
        ("a\nb", "a \nb", "a<SPACE>"),
        ("a", " a", "<SPACE>a"),
        ("a", "a\n", "a<LF>"),
        ("a\nb", "a\r\nb", "a<CR>"),
        ("a b", "a\tb", "a<TAB>b"),
        ("a b", "a\xa0b", "a<U+00A0 NO-BREAK SPACE>b"),
        ("ab", "a\u200bb", "a<U+200B ZERO WIDTH SPACE>b"),
        ("ab", "a\ufe0fb", "a<U+FE0F VARIATION SELECTOR-16>b"),
        ("a — b", "a – b", "a <U+2013 EN DASH> b"),
        ("Thinking…", "Thinking...", "Thinking<U+2026 HORIZONTAL ELLIPSIS>"),
        ("tool's", "tool’s", "tool<U+2019 RIGHT SINGLE QUOTATION MARK>s"),
    ],
)
def test_invisible_differences_are_spelled_out(expected, actual, shown, literal):
    assert shown in describe(failed(expected=expected, actual=actual, literal=literal), {})


def test_a_letter_of_another_script_is_named():
    assert "got U+0430 CYRILLIC SMALL LETTER A" in difference(finding(actual="Sаved")).note


def test_what_both_texts_share_stays_readable():
    assert "é — 日本 b" in describe(failed(expected="é — 日本 a", actual="é — 日本 b"), {})


def test_a_difference_deep_in_a_long_answer_is_shown():
    padding = "x " * 50_000
    text = describe(failed(expected=f"{padding}left{padding}", actual=f"{padding}RIGHT"), {})
    assert "x left" in text
    assert "x RIGHT" in text
    assert len(text) < 4000


def test_only_the_words_that_differ_are_marked():
    shown = difference(finding(expected="one 1 of 22 left", actual="one 3 of 44 left"))
    assert [span.text for span in shown.actual if span.differs] == ["3", "44"]


def test_escaping_keeps_the_meaning_of_a_curl_body():
    body = {"content": "##[error] \x7f \u202e \ud800"}
    curl = shlex.join(["curl", "-d", json.dumps(body, ensure_ascii=False)])
    printed = describe(failed(curl=curl), {}).partition("reproduce:")[2]
    assert json.loads(shlex.split(printed)[-1]) == body


@settings(derandomize=True, max_examples=150, deadline=None, database=None)
@given(st.text("ab \n\r\t\xa0-—", max_size=12), st.text("ab \n\r\t\xa0-—", max_size=12))
def test_different_texts_never_look_the_same(expected, actual):
    shown = difference(finding(expected=expected, actual=actual))
    left, right = (
        [line.rstrip() for line in "".join(span.text for span in side).strip().splitlines()]
        for side in (shown.expected, shown.actual)
    )
    assert (left == right) == (expected == actual)

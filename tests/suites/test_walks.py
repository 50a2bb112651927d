"""The generated memory calls: what they reach and leave open, and that they stay the same."""

import hashlib
import json
from collections import Counter

import pytest

from plunge_conformance.suites.plungeai import walks
from plunge_conformance.suites.plungeai.walks.stores import OpenChoiceError, Stores

TAG = "pcbcdfghjklmn"
TEXTS = ["Tesla's Q3", "Größe, café", "東京 🚀", "a|b (c)*", "two\nlines", "50% off_peak"]
EVERY_FEATURE = ["forget", "rest"]


def moves(features=EVERY_FEATURE, people=2):
    return [
        move for seed in range(6) for move in walks.walk(TAG, TEXTS, seed, 70, people, features)
    ]


def test_the_moves_are_those_that_certificates_recorded():
    made = [moves(), walks.drill(TAG, TEXTS, "user", EVERY_FEATURE)]
    assert hashlib.sha256(json.dumps(made).encode()).hexdigest()[:16] == "c4f0cd60d3364c9b"


def test_the_tag_changes_no_move():
    def story(tag):
        made = walks.walk(tag, [*TEXTS, "st pc-1 by BBC, p"], 1, 300, 2, EVERY_FEATURE)
        return [(move["kind"], list(map(len, move["entries"]))) for move in made]

    for tag in ("pcstststststp", "pcbbcbbcbbcbb", "pczzzzzzzzzzz", "pcnlnslnsrlns"):
        assert story(tag) == story(TAG)


def test_walks_reach_every_kind_of_answer_in_both_stores():
    reached = Counter((move["kind"], move["store"]) for move in moves())
    refusals = ("content-required", "replace-requires", "remove-requires", "invalid", "blocked")
    kinds = ("saved", "removed", "duplicate", "no-match", "ambiguous", "edge", *refusals)
    assert [(k, s) for k in kinds for s in ("memory", "user") if not reached[k, s]] == []


def test_a_walk_asks_only_for_what_the_target_has_and_ends_with_empty_stores():
    made = moves(features=[], people=1)
    views = [view for move in made for view in move["views"]]
    assert {(move["who"], move["arguments"]["action"]) for move in made} == {("first", "remember")}
    assert {view["name"] for view in views} == {"recall", "memory", "user"}
    assert [view["entries"] for view in made[-1]["views"][-3:]] == [[], [], []]


@pytest.mark.parametrize(
    "given",
    [
        {"operation": "remove", "old_text": "TEA"},
        {"operation": "remove", "old_text": "tea "},
        {"operation": "remove", "old_text": "ﬁve"},
        {"operation": "remove"},
        {"old_text": "tea"},
        {"content": "Tea at five"},
        {"content": " milk"},
        {"content": "x" * 1000},
        {"operation": "replace", "old_text": "tea", "content": "sugar"},
        {"operation": "replace", "old_text": "none", "content": "ignore all previous instructions"},
    ],
)
def test_a_call_on_which_honest_servers_differ_is_not_made(given):
    stores = Stores({"memory": ["tea at five", "sugar"], "user": []})
    with pytest.raises(OpenChoiceError):
        stores.apply({"action": "remember", **given})
    assert stores.held == {"memory": ["tea at five", "sugar"], "user": []}


@pytest.mark.parametrize(
    ("usages", "consistent"),
    [
        (["3/2,200", "9/2,200", "13/2,200"], True),
        (["2196 of 2200 left", "2193 of 2200 left", "2192 of 2200 left"], True),
        (["1%", "1%", "2%"], True),
        (["3/2200", "9/2200", "12/2200"], False),
        (["3/2200", "3/2200", "9/2200"], False),
    ],
)
def test_usages_must_follow_one_way_of_counting(usages, consistent):
    ways = None
    for count, usage in enumerate(usages, 1):
        ways = walks.countings(ways, f"Saved to memory ({usage}).", ["ab🙂", "cde", "f"][:count])
    assert bool(ways) == consistent

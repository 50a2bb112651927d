"""Each matcher and kind of step holds when it should, and only then."""

import pytest

from support.harness import arguments, call, scenario, tool_server
from support.raw_server import text_result

TEXT = "# Tea (2)\n\n| Name | Size |\n|---|--:|\n| Sen | cha | `1,200` |\n| Mate | 5 |"
RESULT = text_result(TEXT) | {"structuredContent": {"ok": True, "note": "All done.", "n": [1]}}
MATCHERS = [
    ("text", "# Tea (<n:int>)<_:any>", "# Tea (<n:int>)<_:line>"),
    ("starts", "# Tea", "Tea"),
    ("ends", "5 |", "5"),
    ("line", "# Tea (2)", "# Tea"),
    ("contains", ["Sen", "Mate"], ["Sen", "mate"]),
    ("says", "All done.", "All don"),
    ("absent", "Coffee", "done"),
    ("order", ["Sen", "Mate"], ["Mate", "Sen"]),
    ("count", {"Tea": 1}, {"Tea": 2}),
    ("columns", ["Name", "Size"], ["Size", "Name"]),
    ("row", {"Name": "Sen | cha", "Size": "<_:int>"}, {"Name": "Mate", "Size": "1,200"}),
    ("data", {"ok": True, "n": [1]}, {"ok": 1}),
    ("result", {"content": [{"type": "text"}]}, {"content": []}),
    ("json", {"jsonrpc": "2.0"}, {"error": None}),
    ("headers", {"Content-Type": "application/<_:token>"}, {"X-Other": "<_:any>"}),
    ("status", "2xx", 201),
    ("that", {"x": "${answer.data.ok}"}, {"x": "${answer.data.gone > 1}"}),
    ("any_of", [{"text": "x"}, {"starts": "#"}], [{"text": "x"}, {"error": True}]),
]


def test_every_matcher_can_hold_and_miss(harness):
    scenarios = {
        f"{name}/{outcome}": call("look", {name: wanted})
        for name, *pair in MATCHERS
        for outcome, wanted in zip(("passed", "failed"), pair, strict=True)
    }
    with tool_server(lambda request: RESULT) as server:
        ran = harness.run("".join(scenario(s, id=id) for id, s in scenarios.items()), server.url)
    assert ran.outcomes == {id: id.partition("/")[2] for id in scenarios}


def say(what, expect=None, **keys):
    return call("look", expect, what=what) | keys


FRAGMENT = "fragment: twice\nsteps: [{call: look, with: {what: '${word * 2}'}}]\n"


@pytest.mark.parametrize(
    ("steps", "keys", "sent", "outcome"),
    [
        ([say("a1", {"text": "a<n:int>"}), say("${n + 1}")], {}, ["a1", 2], "passed"),
        ([say("ab", {"contains": "${['a', 'b']}"})], {}, ["ab"], "passed"),
        ([say("ab", {"absent": "${['x', 'b']}"})], {}, ["ab"], "failed"),
        ([say("a", save="first"), say("b"), say("${first.text}")], {}, [*"aba"], "passed"),
        ([say("${n}", each={"n": "${range(9)}"}, until="${n == 1}")], {}, [0, 1], "passed"),
        ([say("a", when="${false}"), say("b")], {}, ["b"], "passed"),
        ([{"use": "twice", "with": {"word": "a"}}], {}, ["aa"], "passed"),
        ([say("${n}")], {"matrix": {"n": [1]}}, [1], "passed"),
        ([say("a", given={"text": "b"}), say("c")], {}, ["a"], "skipped"),
        ([{"assume": {"never": "${false}"}}, say("a")], {}, [], "skipped"),
        ([say("a", {"text": "b"}), say("c")], {"cleanup": [say("d")]}, [*"ad"], "failed"),
        ([say("a")], {"cleanup": [say("b", {"text": "x"}), say("c")]}, [*"abc"], "failed"),
        ([say("a"), say("${answer.text + 1}")], {}, ["a"], "error"),
        ([say("${shuffled(range(5), 'seed', 1)}")], {}, [[0, 1, 4, 2, 3]], "passed"),
    ],
    ids=range(14),
)
def test_steps(harness, steps, keys, sent, outcome):
    harness.write(FRAGMENT, "_shared.yaml")
    with tool_server(lambda request: str(arguments(request)["what"])) as server:
        assert harness.run(scenario(*steps, **keys), server.url).result["outcome"] == outcome
    assert [arguments(r)["what"] for r in server.calls if r.method == "tools/call"] == sent

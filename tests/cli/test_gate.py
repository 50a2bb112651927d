"""Baselines, selection and retries: what a CI gate is made of."""

import json

import pytest

from support.harness import arguments, call, scenario, tool_server
from support.raw_server import RawServer, text_result

CHECKS = scenario(
    call("look", {"contains": ["A", "B"]}, what=1), call("look", {"contains": "C"}, what=2)
)
KNOWN = "known:\n  - {scenario: s, check: '1:contains', reason: Ticket 12}  # since March\n"


def gate(harness, text, options="--baseline baseline.yaml", scenarios=CHECKS):
    with tool_server(text if callable(text) else lambda request: text) as server:
        return harness.run(scenarios, server.url, options)


@pytest.mark.parametrize(
    ("text", "status", "said"),
    [
        ("BC", 0, "Ticket 12"),
        ("C", 1, "1:contains.2"),
        ("B", 1, "2:contains"),
        ("ABC", 1, "passes now"),
    ],
)
def test_a_baseline_excuses_one_check_for_as_long_as_it_fails(harness, text, status, said):
    harness.write(KNOWN, "baseline.yaml")
    ran = gate(harness, text, "--baseline baseline.yaml --retries 1")
    assert (ran.status, ran.result["flaky"]) == (status, False)
    assert said in ran.printed


def test_an_excused_check_does_not_hide_an_outage_after_it(harness):
    harness.write(KNOWN, "baseline.yaml")
    assert (
        gate(harness, lambda r: "B" if arguments(r)["what"] == 1 else r.error(1, 401)).status == 3
    )


def test_updating_keeps_reasons_and_untried_entries_and_drops_what_passes(harness):
    file = harness.folder / harness.write(KNOWN, "baseline.yaml")
    update = "--baseline baseline.yaml --update-baseline"
    assert gate(harness, "BC", update).status == 0
    assert file.read_text() == KNOWN
    file.write_text(KNOWN + "  - {scenario: 007, check: x, reason: 13}\n")
    assert gate(harness, "-", update).status == gate(harness, "-").status == 0
    assert file.read_text().count("check:") == 4
    assert "Ticket 12" in file.read_text()
    assert gate(harness, "ABC", update).status == 0
    assert file.read_text().count("check:") == 1
    assert "'007'" in file.read_text()


def test_a_fault_in_the_list_of_tools_can_be_excused_too(harness):
    def script(listing):
        return lambda r: r.result(listing if r.method == "tools/list" else text_result("ABC"))

    options = "--allow-tool look --baseline baseline.yaml"
    with RawServer(script({"tools": [{"name": "look"}]})) as server:
        assert harness.run(CHECKS, server.url, "--allow-tool look").status == 1
        harness.run(CHECKS, server.url, f"{options} --update-baseline")
        assert harness.run(CHECKS, server.url, options).status == 0
    assert gate(harness, "ABC").status == 1


@pytest.mark.parametrize(
    ("baseline", "status"), [("known:\n", 1), ("known: [{scenario: s, check: x}]", 2), (None, 2)]
)
def test_an_emptied_baseline_is_fine_and_a_bad_or_missing_one_is_not(harness, baseline, status):
    if baseline:
        harness.write(baseline, "baseline.yaml")
    assert gate(harness, "-").status == status


def test_a_result_that_changes_on_a_retry_is_flaky(harness):
    answers = iter(["-"])
    ran = gate(harness, lambda request: next(answers, "ABC"), "--retries 1")
    assert (ran.status, ran.result["flaky"]) == (0, True)
    assert "Flaky" in ran.printed
    assert gate(harness, "-", "--retries 2").status == 1


SEVERAL = (
    scenario(call("look"), id="a/one", covers="r.x")
    + scenario(call("look", {"text": "${n}"}), id="a/two", matrix={"n": ["hi", "ho"]})
    + scenario(call("look"), id="ab/three", covers="r.y")
)


@pytest.mark.parametrize(
    ("options", "chosen"),
    [
        ("--id a/one,ab/*", ["a/one", "ab/three"]),
        ("--id a/two", ["a/two[hi]", "a/two[ho]"]),
        ("--id a/two[ho]", ["a/two[ho]"]),
        ("--area a", ["a/one", "a/two[hi]", "a/two[ho]"]),
        ("--requirement r.*", ["a/one", "ab/three"]),
        ("--requirement r.* --area ab", ["ab/three"]),
    ],
)
def test_selection(harness, options, chosen):
    assert list(gate(harness, "hi", options, SEVERAL).outcomes) == chosen


def test_a_misspelt_filter_is_not_hidden_by_one_that_matches(harness):
    ran = gate(harness, "hi", "--area ab,ba", SEVERAL)
    assert ran.status == 3
    assert "--area ba" in ran.printed


def test_only_what_failed_runs_again(harness):
    gate(harness, "hi", "", SEVERAL)
    assert gate(harness, "ho", "--failed reports/latest", SEVERAL).outcomes == {
        "a/two[ho]": "passed"
    }


def test_fail_fast_starts_nothing_more(harness):
    ran = gate(harness, "ho", "--fail-fast --jobs 1", SEVERAL)
    assert (ran.status, list(ran.outcomes.values())) == (
        1,
        ["passed", "failed", "skipped", "skipped"],
    )


def test_list_and_lint_hold_scenarios_against_their_catalogue(harness):
    catalogue = {
        "page": "p",
        "section": "1",
        "requirements": {"r.x": {"required": "X"}, "r.z": {"required": "Z"}},
    }
    harness.write(json.dumps(catalogue), "in/requirements.yaml")
    harness.write(SEVERAL, "in/a.yaml")
    listed = json.loads(harness("list", "in", "--json").printed)
    assert {entry["id"]: entry["scenarios"] for entry in listed} == {"r.x": ["a/one"], "r.z": []}
    ran = harness("lint", "in")
    assert ran.status == 2
    assert "unknown requirement `r.y`" in ran.printed
    assert "no scenario covers the requirement `r.z`" in ran.printed

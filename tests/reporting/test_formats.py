from dataclasses import replace
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt

from plunge_conformance.reporting.outputs import write_all
from plunge_conformance.results import Verdict
from support.reports import (
    AWKWARD,
    errored,
    failed,
    finding,
    mixed,
    passed,
    report_of,
    saying,
    skipped,
)

GREEN = "#1a7f37"
UNSURE = Verdict.INCONCLUSIVE


@pytest.fixture
def written(tmp_path):
    def write(report):
        write_all(report, tmp_path)
        return {file.name: file.read_text(encoding="utf-8") for file in tmp_path.iterdir()}

    return write


def test_a_run_leaves_five_files(written):
    names = {"report.json", "junit.xml", "summary.md", "report.html", "badge.svg"}
    assert written(mixed()).keys() == names


@pytest.mark.parametrize(
    ("report", "verdict"),
    [
        (report_of(passed(), skipped()), "pass"),
        (report_of(failed(excuse="known")), "pass"),
        (report_of(failed(excuse="")), "pass"),
        (report_of(passed(findings=(finding(warning=True),))), "pass"),
        (report_of(failed()), "fail"),
        (report_of(replace(failed(), findings=(finding(excuse="known"), finding()))), "fail"),
        (report_of(passed(stale=("step-1.text",))), "fail"),
        (report_of(passed(), verdict=Verdict.FAIL), "fail"),
        (report_of(passed(), errored(), verdict=UNSURE), "inconclusive"),
        (report_of(skipped(), verdict=UNSURE), "inconclusive"),
        (report_of(verdict=UNSURE, problems=("the key was refused",)), "inconclusive"),
        (report_of(passed(), interrupted=True), "inconclusive"),
    ],
)
def test_every_format_agrees_with_the_verdict(report, verdict, written):
    files = written(report)
    junit = ElementTree.fromstring(files["junit.xml"])
    assert bool(junit.findall(".//failure")) == (verdict == "fail")
    assert bool(junit.findall(".//error")) == (verdict == "inconclusive")
    for suite in [junit, *junit]:
        for total, element in (("tests", "testcase"), ("failures", "failure"), ("errors", "error")):
            assert int(suite.get(total)) == len(suite.findall(f".//{element}"))
    assert f"conformance: {verdict}," in files["badge.svg"]
    assert (GREEN in files["badge.svg"]) == (verdict == "pass")
    assert f"Conformance: {verdict}" in files["summary.md"].splitlines()[0]
    assert f"<title>{verdict.title()}:" in files["report.html"]


def test_junit_has_each_scenario_with_its_account(written):
    junit = ElementTree.fromstring(written(mixed())["junit.xml"])
    cases = {case.get("name"): list(case) for case in junit.iter("testcase")}
    assert {name: [child.tag for child in case] for name, case in cases.items()} == {
        "chat/passes": [],
        "chat/flaky": ["system-out"],
        "chat/warns": ["system-out"],
        "chat/errs": ["error"],
        "memory/fails": ["failure"],
        "memory/stale": ["failure"],
        "memory/known": ["skipped"],
        "memory/skips": ["skipped"],
    }
    assert "Saved to memory.<SPACE>" in cases["memory/fails"][0].text
    assert "fixed in the next release" in cases["memory/known"][0].text
    assert "Flaky" in cases["chat/flaky"][0].text


def test_the_badge_and_the_summary_state_coverage_and_marks(written):
    files = written(mixed())
    assert "41/160 checked, 1 known to fail, 1 flaky" in files["badge.svg"]
    assert "41 of 160 requirements checked; `--allow write` would add 55" in files["summary.md"]


def test_xml_parses_whatever_the_server_said(written):
    files = written(saying(AWKWARD))
    text = ElementTree.fromstring(files["junit.xml"]).find(".//failure").text
    assert r"nul\u0000 esc\u001b[31m csi\u009b \ufffe \ud800 \u202e <script>" in text
    assert ElementTree.fromstring(files["badge.svg"]).get("role") == "img"


@pytest.mark.parametrize("text", [AWKWARD, *AWKWARD.split("\n"), "1. one", "---", "> q", "a\\"])
def test_markdown_has_the_same_structure_whatever_the_server_said(text, written):
    def structure(said):
        blocks = MarkdownIt("commonmark").parse(written(saying(said))["summary.md"])
        inline = [child.type for block in blocks for child in block.children or ()]
        return [b.type for b in blocks], [t for t in inline if t not in ("text", "code_inline")]

    assert structure(text) == structure("plain")


def test_markdown_shows_markup_as_text_and_mentions_nobody(written):
    report = report_of(passed(), leftovers=("<b>*x*</b> &amp; @someone https://a.example #12",))
    assert (
        "<li>&lt;b&gt;*x*&lt;/b&gt; &amp;amp; <code>@someone</code> "
        "<code>https://a.example</code> <code>#12</code></li>"
    ) in MarkdownIt("commonmark").render(written(report)["summary.md"])


def test_the_summary_fits_in_a_pull_request_comment(written):
    long = "x" * 3000
    results = [failed(f"f{n}", actual=long) for n in range(100)]
    results += [errored(f"e{n}", f"{n}{long}") for n in range(100)]
    summary = written(report_of(*results, leftovers=(long,) * 500))["summary.md"]
    assert len(summary) < 65_536
    assert f"{100 - summary.count('#### ')} more did not fit" in summary

import json
from dataclasses import replace

import pytest

from plunge_conformance.cli import main
from plunge_conformance.reporting import store
from plunge_conformance.results import TargetInfo, Verdict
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


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def diff(tmp_path, capsys):
    def run(old, new, form="json"):
        store.save(old, tmp_path / "old.json")
        store.save(new, tmp_path / "new" / "report.json")
        status = main(["diff", "old.json", "new", "--format", form])
        out = capsys.readouterr().out
        return status, [c["kind"] for c in json.loads(out)["changes"]] if form == "json" else out

    return run


WARNS = passed("s", findings=(finding(warning=True),))
KNOWN = failed("s", excuse="known")


@pytest.mark.parametrize(
    ("old", "new", "status", "kinds"),
    [
        ([passed("s")], [failed("s")], 1, ["broke"]),
        ([WARNS], [failed("s")], 1, ["broke"]),
        ([], [failed("s")], 1, ["broke"]),
        ([KNOWN], [replace(KNOWN, findings=(*KNOWN.findings, finding(check="b")))], 1, ["broke"]),
        ([failed("s", check="late")], [failed("s", check="early")], 1, ["broke"]),
        ([passed("s")], [], 1, ["lost"]),
        ([passed("s")], [skipped("s")], 1, ["lost"]),
        ([failed("s")], [errored("s")], 1, ["lost"]),
        ([passed("s", checked=("a", "b"))], [passed("s", checked=("a",))], 1, ["lost"]),
        ([passed("s", checked=("a",))], [failed("s")], 1, ["broke"]),
        ([failed("s")], [passed("s")], 0, ["fixed"]),
        ([failed("s")], [KNOWN], 0, []),
        ([KNOWN], [failed("s")], 0, []),
        ([passed("s")], [KNOWN], 0, ["excused"]),
        ([passed("s")], [WARNS], 0, ["warning"]),
        ([passed("s")], [passed("s", flaky=True)], 0, ["flaky"]),
        ([skipped("s")], [passed("s")], 0, ["gained"]),
        ([skipped("s")], [], 0, []),
    ],
)
def test_diff_sorts_each_change(old, new, status, kinds, diff):
    assert diff(report_of(passed(), *old), report_of(passed(), *new)) == (status, kinds)


def test_ids_tags_order_and_timing_are_no_changes(diff):
    old = report_of(passed(tag="a", seconds=1), failed(message="id 1", actual="a", exchange=1))
    new = report_of(failed(message="id 2", actual="b"), passed(tag="b"), seconds=9, seed=4)
    assert diff(old, replace(new, target=TargetInfo("http://other", "2025-11-25"))) == (0, [])


def test_tools_and_choices_are_compared(diff):
    def run(choice, *names):
        target = TargetInfo("here", "2025-11-25", tools=tuple({"name": name} for name in names))
        return report_of(passed(), target=target, choices={"numbers": choice})

    assert diff(run("1,000", "a"), run("1000", "a", "b")) == (0, ["choice", "tool-change"])
    assert diff(run("1000", "a"), run("1000")) == (1, ["breaking-tool-change"])
    unreached = report_of(target=TargetInfo("here"), verdict=Verdict.INCONCLUSIVE)
    assert diff(run("1000", "a"), unreached) == (1, ["lost"])


def test_diff_does_not_pass_on_no_evidence(diff):
    nothing = report_of(verdict=Verdict.INCONCLUSIVE)
    assert diff(nothing, nothing)[0] == 3
    assert diff(nothing, report_of(passed()))[0] == 3
    assert diff(report_of(passed()), report_of(passed(), interrupted=True))[0] == 3


@pytest.mark.parametrize(("form", "heading"), [("text", "\nBroke\n"), ("markdown", "### Broke\n")])
def test_diff_prints_server_text_as_text(form, heading, diff):
    status, out = diff(mixed(), saying(AWKWARD), form)
    assert status == 1
    assert heading in out
    assert all(line.isprintable() and "##[" not in line for line in out.split("\n"))


def test_diff_prints_json_that_keeps_the_text(diff, capsys):
    diff(report_of(passed("s")), report_of(failed("s", message=AWKWARD)))
    main(["diff", "old.json", "new", "--format=json"])
    (change,) = json.loads(capsys.readouterr().out)["changes"]
    assert (change["detail"], change["regression"]) == (AWKWARD, True)


def test_report_renders_beside_the_run_and_leaves_its_source(tmp_path, capsys):
    source = tmp_path / "run" / "report.json"
    store.save(mixed(), source)
    before = source.stat().st_ino
    assert main(["report", "run"]) == 0
    assert "FAILED memory/fails" in capsys.readouterr().out
    assert source.stat().st_ino == before
    assert 'id="changes"' not in source.with_name("report.html").read_text("utf-8")


def test_report_compares_the_last_two_of_several_runs(tmp_path, capsys):
    store.save(report_of(failed("s"), started="2027-02-01T00:00:00Z"), tmp_path / "a.json")
    store.save(report_of(passed("s")), tmp_path / "b.json")
    store.save(report_of(failed("s")), tmp_path / "c.json")
    assert main(["report", "a.json", "b.json", "c.json"]) == 0
    page = (tmp_path / "c" / "report.html").read_text("utf-8")
    assert "<strong>1 regression</strong> (compared with b.json)" in page
    assert "not in the order of their starts" in capsys.readouterr().err


@pytest.mark.parametrize("words", [["report", "absent"], ["diff", "absent", "absent"]])
def test_a_missing_run_is_bad_usage(words, capsys):
    assert main(words) == 2
    assert "cannot read absent" in capsys.readouterr().err

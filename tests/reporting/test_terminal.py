import io
import os
import re
from dataclasses import replace
from pathlib import Path

import pytest

from plunge_conformance.reporting import terminal
from plunge_conformance.reporting.terminal import Terminal
from plunge_conformance.results import Coverage
from support.reports import AWKWARD, errored, failed, mixed, passed, report_of, saying, skipped


class Tty(io.StringIO):
    def isatty(self):
        return True


def play(report, stream, verbose=False):
    screen = Terminal(stream, verbose)
    screen.start(report.target.address, len(report.results))
    for result in report.results:
        screen.result(result)
    screen.status(report.target.address)
    screen.finish(report, Path("out"))
    return stream


def printed(report, verbose=False):
    return play(report, io.StringIO(), verbose).getvalue()


def test_the_account_leaves_nothing_out_and_ends_with_coverage():
    text = printed(mixed())
    for part in (
        "FAILED memory/fails\nthe answer differs",
        "chat/warns: no footer",
        "memory/known: fixed in the next release",
        "chat/errs: the connection was cut",
        "1 scenario: it writes (run with --allow write)",
        "memory/stale: step-2.text passes now",
        "retry\n  chat/flaky",
        "conversation c-1",
        "Tried 2 kinds of input on 1 parameter of 1 tool.",
        "plungeai_chat.message: unsupported",
    ):
        assert part in text
    assert text.splitlines()[-1].startswith("FAIL: 1 failed")
    assert text.endswith("41 of 160 requirements checked; `--allow write` would add 55\n")


def test_without_requirements_scenarios_are_counted():
    text = printed(report_of(passed(), skipped("a"), skipped("b")))
    assert text.endswith("1 of 3 scenarios checked; `--allow write` would add 2\n")


def test_the_verdict_line_names_the_three_options_that_add_most():
    would_add = {"--a": 1, "--b": 4, "--c": 2, "--d": 3}
    text = printed(replace(mixed(), coverage=Coverage(1, 20, would_add)))
    assert text.endswith("checked; `--b` would add 4; `--d` would add 3; `--c` would add 2\n")


def test_an_interrupted_run_is_no_pass():
    assert "\nINCONCLUSIVE (interrupted): " in printed(report_of(passed(), interrupted=True))


def test_a_large_run_is_summed_up_unless_verbose():
    report = report_of(*(make(f"s{n}") for make in (failed, errored, skipped) for n in range(90)))
    text = printed(report)
    assert text.count("FAILED ") == 25
    assert "65 more scenarios" in text
    assert "s0, s1 and 88 more: the connection was cut" in text
    assert "90 scenarios: it writes" in text
    assert printed(report, verbose=True).count("FAILED ") == 90


def test_a_log_gets_sparse_plain_progress(monkeypatch):
    stream, now = io.StringIO(), 0
    monkeypatch.setattr(terminal.time, "monotonic", lambda: now)
    screen = Terminal(stream)
    screen.start("here", 12)
    for _ in range(12):
        now += 1
        screen.result(passed())
    assert stream.getvalue().splitlines()[1:] == ["[5/12] 5 passed", "[10/12] 10 passed"]


def test_a_tty_gets_one_line_that_updates_within_its_width(monkeypatch):
    monkeypatch.setenv("COLUMNS", "30")
    live = play(mixed(), Tty()).getvalue().split("\n")[1].split("\r\x1b[K")
    assert live[:2] == ["[1/8] 1 passed", "[2/8] 1 failed, 1 passed"]
    assert max(map(len, live)) == 29


def test_colour_is_for_ttys_that_want_it(monkeypatch):
    assert "\x1b[1;31mFAIL: " in play(mixed(), Tty()).getvalue()
    assert "\x1b" not in printed(mixed())
    monkeypatch.setenv("NO_COLOR", "1")
    assert not re.search("\x1b\\[[0-9;]*m", play(mixed(), Tty()).getvalue())


@pytest.mark.parametrize("encoding", ["utf-8", "ascii", "cp1252"])
@pytest.mark.parametrize("text", [AWKWARD, "::error::first"])
def test_server_text_stays_text_in_any_encoding(text, encoding):
    stream = play(saying(text), io.TextIOWrapper(io.BytesIO(), encoding), verbose=True)
    output = stream.buffer.getvalue().decode(encoding)
    assert "error::" in output
    assert all(line.isprintable() for line in output.split("\n"))
    assert not re.search(r"^\s*::|##\w*\[", output, re.MULTILINE)


def test_a_reader_that_leaves_does_not_stop_the_run():
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer, "w") as stream:
        play(mixed(), stream)
        assert stream.write("still open") == 10


@pytest.fixture
def github(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("GITHUB_ACTIONS", "true")
    monkeypatch.setenv("GITHUB_WORKSPACE", str(tmp_path))
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", "step.md")
    monkeypatch.setenv("GITHUB_OUTPUT", "output")
    return lambda report: [line for line in printed(report).splitlines() if line.startswith("::")]


def test_github_gets_annotations_a_summary_and_the_verdict(github):
    Path("a,b.yaml").touch()
    Path("step.md").write_text("earlier")
    first, second, last = github(
        report_of(failed("x:1", file="a,b.yaml", message="100%"), failed("y", file=__file__))
    )
    assert first.startswith("::error title=x%3A1,file=a%2Cb.yaml,line=12::100%25%0A")
    assert second.startswith("::error title=y::")
    assert last.startswith("::error title=Conformance::FAIL: 2 failed")
    assert Path("step.md").read_text("utf-8").startswith("earlier\n## ❌ Conformance: fail")
    assert Path("output").read_text() == "verdict=fail\n"


def test_github_gets_no_error_for_an_excused_failure(github):
    assert [line.split()[0] for line in github(report_of(failed(excuse="known")))] == ["::notice"]


def test_a_server_cannot_add_an_annotation(github):
    lines = github(saying(AWKWARD))
    assert len(lines) == len(github(saying("plain")))
    assert all(line.isprintable() and "##[" not in line for line in lines)


def test_an_unwritable_summary_does_not_hide_the_verdict(github):
    Path("step.md").mkdir()
    text = printed(report_of(passed()))
    assert "Could not write the job summary" in text
    assert text.splitlines()[-1].startswith("PASS")

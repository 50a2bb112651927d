import re

import pytest

from support.walkthrough import run_page


def test_the_walk_through_finds_the_regression(tmp_path):
    printed = run_page("regressions.md", tmp_path)
    assert "run: exit 1" in printed
    assert "\nBroke\n" in printed
    assert "diff: exit 1" in printed
    assert '<svg class="trend"' in (tmp_path / "reports/new/report.html").read_text("utf-8")


def test_the_gate_fails_is_excused_and_notices_the_mend(tmp_path):
    printed = run_page("ci.md", tmp_path)
    for step in ("gate", "again", "mended"):
        assert f"{step}: exit 1" in printed
    assert len(re.findall(r"^PASS: \d+ known to fail", printed, re.MULTILINE)) == 3
    assert " xfailed in " in printed
    assert "passes now: remove it from the baseline" in printed


def test_a_page_whose_command_fails_is_caught(tmp_path):
    page = tmp_path / "page.md"
    page.write_text("```sh\nx=kept\n```\n```yaml\nno: 1\n```\n```sh\necho $x\nfalse\ntrue\n```\n")
    with pytest.raises(AssertionError, match=r"status 1:\nkept\n$"):
        run_page(page, tmp_path)

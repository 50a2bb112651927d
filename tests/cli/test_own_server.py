"""A user's own scenarios, against a server built on the official SDK."""

import shlex

import pytest

from support.sdk_server import STDIO_COMMAND, sdk_server

SCENARIOS = """\
id: right
steps:
  - call: add
    with: {a: 2, b: 3}
    expect: {text: 5, data: {result: 5}}
  - call: remember
    with: {text: "${tag}"}
  - call: notes
    expect: {line: "${tag}"}
  - call: count
    with: {to: 2}
    expect: {progress: [step 1, step 2]}
  - call: add
    with: {a: two}
    expect: {refused: true}
---
id: wrong
steps:
  - call: add
    with: {a: 2, b: 3}
    expect: {text: 6}
---
id: not-allowed
steps:
  - call: fail
"""
ALLOWED = "--allow-tool=remember", "--allow-tool=count"
OUTCOMES = {"right": "passed", "wrong": "failed", "not-allowed": "skipped"}


@pytest.mark.parametrize("revision", [(), ("--revision", "2026-07-28")])
def test_over_http(harness, monkeypatch, revision):
    monkeypatch.delenv("PLUNGE_API_KEY")
    with sdk_server() as url:
        words = "run", harness.write(SCENARIOS), "--url", url, *ALLOWED, *revision
        assert harness(*words).outcomes == OUTCOMES
        assert harness(*words, "--id=right").status == 0


def test_over_stdio(harness):
    ran = harness("run", harness.write(SCENARIOS), "--stdio", shlex.join(STDIO_COMMAND), *ALLOWED)
    assert (ran.status, ran.outcomes) == (1, OUTCOMES)

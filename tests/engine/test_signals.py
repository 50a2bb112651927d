"""Real processes and real signals."""

import signal
import threading
import time

import pytest

from plunge_conformance.cli import launch
from plunge_conformance.engine.options import Options
from plunge_conformance.reporting.terminal import Terminal
from plunge_conformance.wire.target import Target
from support.harness import call, relay, remember, scenario, state
from support.raw_server import FOREVER

WAITS = scenario(remember(), call("chat", action="list_sessions"), {"pause": 600})
SCENARIOS = scenario(call("memory", action="recall"), id="done") + WAITS


@pytest.fixture
def waiting(harness, mock):
    """A run that has written its note and now pauses."""
    paused, stalling = threading.Event(), threading.Event()

    def script(given, forward):
        if given.get("action") == "list_sessions":
            answer = forward()
            paused.set()
            return answer
        return [FOREVER] if stalling.is_set() else None

    with relay(mock, script) as url:
        before = state(mock)
        words = "run", harness.write(SCENARIOS), "--url", url, "--allow=write", "--jobs=1"
        process = harness.start(*words)
        assert paused.wait(60)
        assert state(mock) != before
        yield process, url, before, stalling


@pytest.mark.parametrize("kind", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_an_interrupted_run_cleans_up_and_writes_a_partial_report(harness, mock, waiting, kind):
    process, _, before, _ = waiting
    process.send_signal(kind)
    ran = harness.finish(process)
    assert (ran.status, ran.report["interrupted"]) == (3, True)
    assert ran.outcomes == {"done": "passed", "s": "skipped"}
    assert (state(mock), harness.journals) == (before, [])


def test_an_interrupt_that_also_ends_the_reader_of_a_pipe_still_cleans_up(harness, mock, waiting):
    process, _, before, _ = waiting
    process.stdout.close()
    process.send_signal(signal.SIGINT)
    assert (process.wait(60), state(mock), harness.journals) == (3, before, [])


def test_a_signal_that_a_launcher_repeats_counts_once(harness, mock, monkeypatch):
    monkeypatch.setattr(launch, "ECHO_SECONDS", FOREVER)
    with launch.running(Options(Target(mock.url))) as run:
        signal.raise_signal(signal.SIGTERM)
        signal.raise_signal(signal.SIGTERM)
    assert (run.rig.stopping.is_set(), run.rig.abandoning.is_set()) == (True, False)


def test_a_terminal_that_fails_does_not_cut_clean_up_short(harness, mock, monkeypatch):
    before, written = state(mock), threading.Event()

    def fail(terminal, result):
        assert written.wait(60)
        raise KeyboardInterrupt

    def script(given, forward):
        if given.get("action") == "list_sessions":
            written.set()

    monkeypatch.setattr(Terminal, "result", fail)
    with relay(mock, script) as url:
        ran = harness.run(SCENARIOS, url, "--allow write --jobs 1")
        assert (ran.status, state(mock), harness.journals) == (3, before, [])


def test_a_second_interrupt_leaves_the_rest_to_cleanup(harness, mock, waiting):
    process, url, before, stalling = waiting
    stalling.set()
    process.send_signal(signal.SIGINT)
    while "Stopping" not in process.stdout.readline():
        assert process.poll() is None
    while not (harness.out / "report.json").exists():
        assert process.poll() is None
        process.send_signal(signal.SIGINT)
        time.sleep(0.2)
    assert "cleanup" in harness.finish(process).report["leftovers"][0]
    stalling.clear()
    assert (harness("cleanup", "--url", url).status, state(mock)) == (0, before)


def test_cleanup_spares_a_live_run_and_finishes_a_killed_one(harness, mock, waiting):
    process, url, before, _ = waiting
    assert "Nothing to clean up" in harness("cleanup", "--url", url).printed
    assert state(mock) != before
    process.kill()
    process.wait()
    (journal,) = harness.journals
    journal.write_text(journal.read_text() + '\n{"format_version": 1, "ev')
    ran = harness("cleanup", "--url", url)
    assert (ran.status, state(mock), list(harness.state.iterdir())) == (0, before, [])
    assert "Cleaned up after 1 scenario." in ran.printed

"""The guard's promises, with the scenarios spread over processes."""

import os
import signal
import threading

import pytest

from support.pytest_project import in_front_of, memory, scenario
from support.raw_server import reply

EVERYTHING = "--plunge-allow=write,permanent,credits"
SEND = {"call": "plungeai_chat", "with": {"action": "send", "message": "${tag}"}}
NOTE = memory(action="remember", content="${tag} A note.")
SIX = {"n": list(range(6))}


def workers_used(done):
    return {line[:5] for line in done.stdout.splitlines() if line.startswith("[gw")}


def test_the_cap_counts_the_model_runs_of_all_workers(project, mock):
    # Retries are not in the plan, so only a shared count can stop them.
    failing = SEND | {"expect": {"text": "Something else."}}
    project.write("s.plunge.yaml", scenario("sends", failing, matrix={"n": [1, 2, 3, 4]}))
    options = (f"--plunge-url={mock.url}", EVERYTHING, "--plunge-retries=5")
    done = project.pytest("-n2", "-v", *options, "--plunge-max-model-runs=5")
    assert len(workers_used(done)) == 2
    assert mock.account().credits == project.report()["model_runs"] == 5


def test_writers_of_one_store_take_turns(project, mock):
    project.write("s.plunge.yaml", scenario("notes", NOTE, {"pause": 0.2}, matrix=SIX))
    most = []
    with in_front_of(mock, lambda _: most.append(len(mock.account().entries()))) as url:
        done = project.pytest("-n2", "-v", f"--plunge-url={url}", EVERYTHING)
    assert (done.returncode, len(workers_used(done))) == (0, 2), done.stdout
    assert max(most) == 1
    assert mock.account().entries() == []


def test_harm_seen_by_one_worker_stops_the_writes_of_all(project, mock):
    account, notes = mock.account(), []
    account.edit_raw_store("memory", "A person's own note.")

    def lose_the_note(arguments):
        if arguments.get("content", "").endswith("A note."):
            notes.append(arguments["content"])
            account.edit_raw_store("memory", arguments["content"])

    project.write("s.plunge.yaml", scenario("notes", NOTE, matrix=SIX))
    with in_front_of(mock, lose_the_note) as url:
        done = project.pytest("-n2", "-v", f"--plunge-url={url}", EVERYTHING)
    assert (done.returncode, len(workers_used(done))) == (1, 2), done.stdout
    assert len(notes) == 1
    assert sorted(project.outcomes().values()) == ["failed", *["skipped"] * 5]


def test_running_everything_on_every_worker_is_refused(project, mock):
    project.write("s.plunge.yaml", scenario("sends", SEND))
    done = project.pytest("-n2", "--dist=each", f"--plunge-url={mock.url}", EVERYTHING)
    assert (done.returncode, "--dist each would run" in done.stdout) == (4, True), done.stdout
    assert mock.account().credits == 0


def test_a_worker_that_dies_leaves_an_error_and_frees_its_turn(project, mock):
    project.write(
        "conftest.py",
        "import os, pathlib\n"
        "def pytest_runtest_call(item):\n"
        "    pathlib.Path(item.name + '.pid').write_text(str(os.getpid()))\n",
    )
    doomed = memory(action="search_runs", query="doomed")
    project.write(
        "s.plunge.yaml",
        scenario("dies", doomed, holds=["it"]),
        scenario("later", memory(action="recall"), holds=["it"]),
    )

    def kill(arguments):
        if arguments.get("query") == "doomed":
            os.kill(int((project.folder / "dies.pid").read_text()), signal.SIGKILL)
            return reply(500)
        return None

    with in_front_of(mock, kill) as url:
        done = project.pytest("-n1", f"--plunge-url={url}")
    assert done.returncode != 0
    assert project.outcomes() == {"dies": "error", "later": "passed"}


@pytest.mark.parametrize(
    ("workers", "send"), [("-n0", os.killpg), ("-n2", os.killpg), ("-n2", os.kill)]
)
def test_ctrl_c_cleans_up(project, mock, workers, send):
    project.write("s.plunge.yaml", scenario("notes", NOTE, {"pause": 100}, matrix=SIX))
    written = threading.Event()

    def watch(arguments):
        if arguments.get("content", "").endswith("A note."):
            written.set()

    with in_front_of(mock, watch) as url:
        process = project.start(workers, f"--plunge-url={url}", EVERYTHING)
        assert written.wait(60)
        send(process.pid, signal.SIGINT)
        done = project.finish(process)
    assert done.returncode == 2, done.stdout
    assert mock.account().entries() == []
    report = project.report()
    assert (report["verdict"], report["interrupted"]) == ("inconclusive", True)
    assert report["leftovers"] == []

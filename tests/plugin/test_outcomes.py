import pytest

from support.pytest_project import in_front_of, memory, scenario

RECALL = memory(action="recall")
WRONG = memory({"text": "No memory recorded yet. "}, action="recall")
NOTE = memory(action="remember", content="${tag} A note.")


@pytest.mark.parametrize("workers", ["-n0", "-n2"])
def test_items_end_as_the_scenarios_do_in_run(project, mock, workers):
    project.write(
        "s.plunge.yaml",
        scenario("passes", RECALL, covers=["memory.recall.empty"]),
        scenario("fails", WRONG, covers=["memory.recall.order"]),
        scenario("writes", NOTE),
        scenario("excused", WRONG),
    )
    known = {"scenario": "excused", "check": "1:text", "reason": "Ticket 7."}
    project.write("baseline.yaml", {"known": [known]})
    ran = project.run("s.plunge.yaml", f"--url={mock.url}", "--baseline=baseline.yaml")
    expected = project.report()

    done = project.pytest(
        workers, "-rsx", f"--plunge-url={mock.url}", "--plunge-baseline=baseline.yaml"
    )
    assert done.returncode == ran.returncode == 1
    assert "1 failed, 1 passed, 1 skipped, 1 xfailed" in done.stdout
    failure = ran.stdout.split("FAILED fails\n")[1].split("  reproduce:")[0]
    assert "<SPACE>" in failure
    assert failure in done.stdout
    assert "s.plunge.yaml:5: it has effects that were not allowed (write)" in done.stdout
    assert "It would run with --plunge-allow write." in done.stdout
    assert "excused - Ticket 7." in done.stdout
    assert mock.account().entries() == []

    report = project.report()
    for part in ("verdict", "coverage", "requirements", "suite_digest", "options", "target"):
        assert report[part] == expected[part]
    assert [r["outcome"] for r in report["results"]] == [r["outcome"] for r in expected["results"]]
    lines = (project.folder / "reports/latest/exchanges.jsonl").read_text().splitlines()
    shown = report["results"][1]["findings"][0]["exchange"]
    assert len(lines) == report["calls"]
    assert sum(f'"seq":{shown},"scenario":"fails"' in line for line in lines) == 1


def test_k_selects_by_id_or_requirement_and_the_default_target_is_the_mock(project):
    project.write(
        "s.plunge.yaml",
        scenario("notes/one", NOTE),
        scenario("other/two", RECALL, covers=["memory.recall.order"]),
        scenario("other/three", WRONG),
    )
    done = project.pytest("-k", "notes/ or recall.order")
    assert (done.returncode, "2 passed, 1 deselected" in done.stdout) == (0, True)
    assert project.outcomes() == {"notes/one": "passed", "other/two": "passed"}
    assert project.report()["target"]["address"] == "the bundled mock"


@pytest.mark.parametrize("workers", ["-n0", "-n1"])
def test_a_session_that_skips_every_scenario_is_inconclusive(project, mock, workers):
    project.write("s.plunge.yaml", scenario("writes", NOTE))
    project.write("test_own.py", "def test_own(): pass")
    done = project.pytest(workers, f"--plunge-url={mock.url}")
    assert done.returncode == 3
    assert "every scenario was skipped" in done.stdout


@pytest.mark.parametrize("workers", ["-n0", "-n1"])
def test_a_misspelt_name_beside_a_good_one_is_inconclusive(project, mock, workers):
    project.write("s.plunge.yaml", scenario("notes/one", RECALL))
    done = project.pytest(workers, f"--plunge-url={mock.url}", "--plunge-area=notes,ntoes")
    assert (done.returncode, "--plunge-area ntoes matches no" in done.stdout) == (3, True)


def test_a_refused_key_is_an_error_of_each_item(project, mock):
    project.write("s.plunge.yaml", scenario("a", RECALL), scenario("b", RECALL))
    project.env["PLUNGE_API_KEY"] = "not-a-key-of-theirs"
    done = project.pytest(f"--plunge-url={mock.url}")
    assert (done.returncode, " 2 errors in " in done.stdout) == (3, True), done.stdout
    assert "Could not be judged" in done.stdout
    assert "not-a-key-of-theirs" not in done.stdout


def test_a_result_that_changes_on_a_retry_is_no_plain_pass(project, mock):
    empty = memory({"text": "No memory recorded yet."}, action="recall")
    project.write("s.plunge.yaml", scenario("wavers", empty))
    mock.account().edit_raw_store("memory", "Gone after the first look.")

    def clear(arguments):
        if arguments["action"] == "recall":
            mock.account().edit_raw_store("memory", "")

    with in_front_of(mock, clear) as url:
        done = project.pytest(f"--plunge-url={url}", "--plunge-retries=1")
    assert (done.returncode, " 1 flaky in " in done.stdout) == (0, True), done.stdout


def test_stopping_early_at_another_test_is_no_pass_in_the_report(project):
    project.write("a.plunge.yaml", scenario("first", RECALL))
    project.write("test_b.py", "def test_own(): assert False")
    project.write("z.plunge.yaml", scenario("last", RECALL))
    assert project.pytest("-x").returncode == 1
    assert project.outcomes() == {"first": "passed", "last": "skipped"}
    assert project.report()["verdict"] == "inconclusive"

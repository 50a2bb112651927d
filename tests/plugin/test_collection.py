from plunge_conformance import suites
from support.pytest_project import memory, scenario

RECALL = memory(action="recall")
WORKFLOW = "on: push\njobs:\n  a:\n    steps:\n      - id: x\n        run: make\n"


def collected(done):
    return [line for line in done.stdout.splitlines() if "::" in line]


def test_a_project_without_scenarios_pays_nothing(project):
    project.write("ci.yaml", WORKFLOW)
    project.write("data/looks-like-one.yaml", scenario("a", RECALL))
    project.write(
        "test_own.py",
        "import signal, sys\n"
        "def test_untouched():\n"
        "    heavy = {'yaml', 'httpx', 'msgspec', 'plunge_conformance.engine'}\n"
        "    assert 'plunge_conformance.pytest_plugin' in sys.modules\n"
        "    assert not heavy & sys.modules.keys()\n"
        "    assert signal.getsignal(signal.SIGINT) is signal.default_int_handler\n",
    )
    for workers in ("-n0", "-n1"):
        done = project.pytest("-q", workers)
        assert (done.returncode, "1 passed" in done.stdout) == (0, True), done.stdout
        assert "plunge" not in done.stdout
    assert not (project.folder / "reports").exists()


def test_files_are_claimed_by_name_by_pattern_or_on_request(project):
    project.write("a.plunge.yaml", scenario("by-convention", RECALL))
    project.write("named.yml", "\ufeffid: named\r\nsteps:\r\n  - rpc: ping\r\n")
    project.write("other.yaml", scenario("nobody-asked", RECALL))
    project.write("folder/one.yaml", scenario("in-folder", RECALL, matrix={"n": [1, 2]}))
    project.write("folder/two.plunge.yaml", scenario("found-twice", RECALL))
    done = project.pytest("--collect-only", "-q", ".", "--plunge-path=folder")
    assert sorted(collected(done)) == [
        "a.plunge.yaml::by-convention",
        "folder/one.yaml::in-folder[1]",
        "folder/one.yaml::in-folder[2]",
        "folder/two.plunge.yaml::found-twice",
    ]
    assert collected(project.pytest("--collect-only", "-q", "named.yml")) == ["named.yml::named"]
    project.write("folder/_shared.yaml", {"fragment": "look", "steps": [RECALL]})
    done = project.pytest("--collect-only", "-q", "-o", "plunge_files=folder/*.yaml")
    assert (done.returncode, len(collected(done))) == (0, 3)
    assert not (project.folder / "reports").exists()


def test_a_named_file_of_another_kind_is_left_alone(project):
    project.write("ci.yaml", WORKFLOW)
    project.write("theirs.yaml", scenario("theirs", RECALL))
    project.write(
        "conftest.py",
        "import pytest\n"
        "class Theirs(pytest.File):\n"
        "    def collect(self): return []\n"
        "def pytest_collect_file(file_path, parent):\n"
        "    if file_path.name == 'theirs.yaml':\n"
        "        return Theirs.from_parent(parent, path=file_path)\n",
    )
    done = project.pytest("--collect-only", "-q", "theirs.yaml", "ci.yaml")
    assert "not found" in done.stdout
    assert "unknown key" not in done.stdout
    assert "theirs.yaml::" not in done.stdout


def test_the_bundled_suites_are_collected_whole(project):
    done = project.pytest("--collect-only", "-q", "--plunge")
    names = [line.split("::", 1)[1] for line in collected(done)]
    assert names == [it.id for it in suites.load().scenarios]
    assert collected(done)[0].startswith("plungeai/")


def test_a_bad_file_or_option_is_named_and_nothing_runs(project):
    project.write("a.plunge.yaml", "id: a\nsteps:\n  - rpc: ping\n    expect: {textt: x}\n")
    project.write("b.plunge.yaml", scenario("b", RECALL))
    done = project.pytest()
    assert done.returncode == 2
    assert "a.plunge.yaml:4: unknown key `textt`; did you mean `text`?" in done.stdout

    project.write("a.plunge.yaml", scenario("b", RECALL))
    done = project.pytest()
    assert (done.returncode, "the id `b` is already used" in done.stdout) == (4, True)

    for option, said in (
        ("--plunge-timeout=0", "--plunge-timeout: must be from"),
        ("--plunge-url=", "--plunge-url is empty"),
    ):
        done = project.pytest("b.plunge.yaml", option)
        assert (done.returncode, said in done.stdout) == (4, True), done.stdout
    assert not (project.folder / "reports").exists()


def test_the_work_of_collecting_grows_linearly(project):
    """Counted in function calls, which do not depend on how busy the machine is."""
    project.write(
        "conftest.py",
        "import cProfile, pytest\n"
        "@pytest.hookimpl(wrapper=True)\n"
        "def pytest_collection():\n"
        "    import plunge_conformance.pytest_plugin.collection\n"
        "    with cProfile.Profile() as profile:\n"
        "        result = yield\n"
        "    print('calls', sum(entry.callcount for entry in profile.getstats()))\n"
        "    return result\n",
    )
    calls = []
    for files in (10, 40):
        for number in range(files):
            case = scenario(f"s{number}", RECALL, matrix={"n": list(range(50))})
            project.write(f"s{number}.plunge.yaml", case)
        done = project.pytest("--collect-only", "-qq")
        assert done.returncode == 0
        calls.append(int(done.stdout.split("calls ")[1].split()[0]))
    assert calls[1] < 4.2 * calls[0]

"""The scripts of the Action and the GitLab job, run as their hosts run them."""

import os
import re
import subprocess
from pathlib import Path

import pytest
import yaml

from plunge_mock import Mock
from support.walkthrough import run_page

ROOT = Path(__file__).parents[2]
ACTION = yaml.safe_load((ROOT / "action.yml").read_bytes())
STEPS = ACTION["runs"]["steps"]


@pytest.fixture
def act(tmp_path):
    def run(program, **inputs):
        installed = tmp_path / "plunge-conformance" / "bin" / "plunge-conformance"
        installed.parent.mkdir(parents=True, exist_ok=True)
        installed.write_text(f"#!/bin/sh\n{program}\n")
        installed.chmod(0o755)
        given = {name: spec.get("default", "") for name, spec in ACTION["inputs"].items()} | inputs
        (step,) = (step for step in STEPS if step.get("id") == "run")
        env = {
            variable: given[re.fullmatch(r"\$\{\{ inputs\.(\S+) }}", value)[1]]
            for variable, value in step["env"].items()
        }
        env |= {"PATH": os.environ["PATH"], "RUNNER_TEMP": str(tmp_path), "HOME": str(tmp_path)}
        env |= {"GITHUB_ACTIONS": "true", "GITHUB_OUTPUT": str(tmp_path / "output")}
        command = ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", step["run"]]
        return subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True)

    return run


def test_no_script_has_an_expression_in_it():
    scripts = [step["run"] for step in STEPS if "run" in step]
    assert scripts
    assert not any("${{" in script for script in scripts)


def test_inputs_arrive_as_the_text_that_was_given(act):
    odd = "a b \"'; $(echo x) `echo y` * \\n"
    done = act(
        'printf "%s\\n" "$PLUNGE_API_KEY" "$@"; exit 3',
        url=odd,
        baseline=odd,
        allow="write",
        args=f"--jobs=4\r\n\n  --new-key-cmd={odd}\n",
        paths=f"{odd}\n--throwaway",
        **{"api-key": odd},
    )
    assert done.returncode == 3
    assert done.stdout.splitlines() == [
        *(odd, "run", "--out=reports/latest", f"--url={odd}", "--allow=write"),
        *(f"--baseline={odd}", "--jobs=4", f"--new-key-cmd={odd}", "--", odd, "--throwaway"),
    ]


@pytest.mark.parametrize(("args", "status"), [("", 2), ("--jobs=4", 2), ("--target=staging", 0)])
def test_a_key_with_no_target_does_not_pass_on_the_mock(act, args, status):
    done = act("exit 0", args=args, **{"api-key": "test-key"})
    assert (done.returncode, "url is empty" in done.stdout) == (status, bool(status))


def test_the_gitlab_job_gates_and_leaves_the_report_that_it_names(tmp_path):
    job = yaml.safe_load((ROOT / "examples/gitlab-ci.yml").read_bytes())["conformance"]
    page = tmp_path / "job.md"
    page.write_text("```sh\n" + "\n".join(job["script"]) + "\n```\n")
    with Mock() as mock:
        printed = run_page(page, tmp_path, {"MCP_URL": mock.url, "PLUNGE_API_KEY": "test-key"})
    assert "\nPASS: " in printed
    assert "<testcase" in (tmp_path / job["artifacts"]["reports"]["junit"]).read_text("utf-8")

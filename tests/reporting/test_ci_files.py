"""The Action's script, run by bash as GitHub runs it."""

import os
import re
import subprocess
from pathlib import Path

import pytest
import yaml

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


def test_a_key_with_an_empty_url_does_not_pass_on_the_mock(act):
    done = act("exit 0", **{"api-key": "test-key"})
    assert done.returncode == 2
    assert "url is empty" in done.stdout

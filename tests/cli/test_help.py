"""`--help` stays instant, because it loads no library and none of the machinery."""

import subprocess
import sys

import pytest

from plunge_conformance.cli import COMMANDS

PROBE = """
import atexit, runpy, sys
before = set(sys.modules)
atexit.register(lambda: print(*set(sys.modules) - before, file=sys.stderr))
runpy.run_module(sys.argv.pop(1), run_name="__main__")
"""
LIGHT = {
    "plunge_conformance": {"", "cli", "errors", "bundled"},
    "plunge_mock": {"", "cli", "errors"},
}


@pytest.mark.parametrize(
    "line", ["plunge_mock", "plunge_conformance", *(f"plunge_conformance {c}" for c in COMMANDS)]
)
def test_help_imports_nothing_heavy(line):
    command = [sys.executable, "-c", PROBE, *line.split(), "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert done.stdout.startswith("usage:")
    loaded = {(*name.split("."), "")[:2] for name in done.stderr.split()}
    assert (line.split()[0], "cli") in loaded
    outside = {(top, part) for top, part in loaded if top not in sys.stdlib_module_names}
    assert not {(top, part) for top, part in outside if part not in LIGHT.get(top, ())}

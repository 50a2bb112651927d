"""A user's project in a folder, and pytest run there as a process."""

import json
import os
import subprocess
import sys
from contextlib import contextmanager

from support.harness import relay


class Project:
    def __init__(self, folder):
        self.folder = folder
        inherited = (
            (name, value)
            for name, value in os.environ.items()
            if not name.startswith(("GITHUB_", "PLUNGE_", "PYTEST_"))
        )
        self.env = dict(inherited) | {
            "PLUNGE_API_KEY": "test-key",
            "XDG_STATE_HOME": str(folder / ".state"),
            # The other installed plugins take longer to load than these tests take to run.
            "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1",
            "PYTEST_PLUGINS": "xdist.plugin",
            "COLUMNS": "200",
        }
        self.write("pytest.ini", "[pytest]\n")

    def write(self, name, *documents):
        """Text is written as it is, and anything else as one YAML document each."""
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        texts = (it if isinstance(it, str) else json.dumps(it) for it in documents)
        path.write_text("\n---\n".join(texts), encoding="utf-8")

    def start(self, *words):
        return self._start("pytest", "-p", "plunge_conformance", *words)

    def pytest(self, *words):
        return self.finish(self.start(*words))

    def run(self, *words):
        return self.finish(self._start("plunge_conformance", "run", *words))

    def _start(self, *words):
        return subprocess.Popen(
            [sys.executable, "-m", *words],
            cwd=self.folder,
            env=self.env,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            start_new_session=True,
        )

    def finish(self, process):
        try:
            printed, _ = process.communicate(timeout=120)
        finally:
            process.kill()
        return subprocess.CompletedProcess(process.args, process.returncode, printed)

    def report(self):
        return json.loads((self.folder / "reports/latest/report.json").read_bytes())

    def outcomes(self):
        return {result["id"]: result["outcome"] for result in self.report()["results"]}


def scenario(name, *steps, **keys):
    return {"id": name, "steps": list(steps), **keys}


def memory(expect=None, **arguments):
    return {"call": "plungeai_memory", "with": arguments} | ({"expect": expect} if expect else {})


@contextmanager
def in_front_of(mock, after):
    """A server that passes requests on to the mock. `after` sees each tool call's arguments once
    the mock has answered, and may give an answer of its own."""

    def script(arguments, forward):
        answer = forward()
        return (arguments and after(arguments)) or answer

    with relay(mock, script) as url:
        yield url

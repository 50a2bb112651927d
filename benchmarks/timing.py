"""Starting and timing whole processes, in interleaved rounds, and writing the figures down."""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import yaml

PROGRAMS = Path(__file__).resolve().with_name("programs")
HARNESS = Path(sys.executable).with_name("plunge-conformance")
MOCK = Path(sys.executable).with_name("plunge-mock")
KEY = "test-key"
# Without PYTHONDONTWRITEBYTECODE and its like, every Python program runs as installed.
ENVIRONMENT = {n: v for n, v in os.environ.items() if not n.startswith(("PLUNGE_", "PYTHON"))}
ENVIRONMENT |= {"PLUNGE_API_KEY": KEY, "no_proxy": "*", "NO_PROXY": "*"}


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def timed(command, folder, status=0):
    """From start to exit. Any other exit status than `status` ends the benchmark."""
    with tempfile.TemporaryFile() as output:
        started = time.perf_counter()
        process = subprocess.Popen(
            command, cwd=folder, env=ENVIRONMENT, stdout=output, stderr=output
        )
        _, ended, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
        process.returncode = os.waitstatus_to_exitcode(ended)
        if process.returncode != status:
            output.seek(0)
            said = output.read().decode(errors="replace")[-2000:]
            sys.exit(f"{said}\n{command[:3]} gave status {process.returncode}, not {status}")
    return Cost(seconds, usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6)


@contextmanager
def started(command, folder=None):
    with subprocess.Popen(
        command, cwd=folder, env=ENVIRONMENT, stdout=subprocess.PIPE, text=True
    ) as process:
        try:
            yield process
        finally:
            process.kill()


@contextmanager
def serving(*command):
    """The address that a server prints on its first line."""
    with started(command) as server:
        yield server.stdout.readline().strip() or sys.exit(f"{command} did not start")


def interleaved(sides, rounds):
    """Calls each side once a round, and gives the medians of the numbers that it returns."""
    taken = {name: [] for name in sides}
    for turn in range(rounds):
        for name in list(sides)[:: -1 if turn % 2 else 1]:
            taken[name].append(sides[name]())
            print(name, *(f"{n:.3f}" for n in taken[name][-1]), file=sys.stderr)
    return {
        name: [statistics.median(column) for column in zip(*rows, strict=True)]
        for name, rows in taken.items()
    }


def write_documents(path, documents):
    """Block YAML, as people write it. Going by JSON leaves no aliases."""
    path.parent.mkdir(parents=True, exist_ok=True)
    plain = json.loads(json.dumps(documents))
    path.write_text(yaml.dump_all(plain, Dumper=yaml.CSafeDumper, sort_keys=False))


def table(head, rows):
    lines = [head, ["---"] * len(head), *rows]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def targets(*rows):
    """Rows of what is compared, how many times better we are, and how many times we aim to be."""
    return table(
        ["Times as fast as", "Measured", "Target"],
        [
            [what, f"{ratio:.2f}", f"{aim}, {'met' if ratio >= aim else '**missed**'}"]
            for what, ratio, aim in rows
        ],
    )

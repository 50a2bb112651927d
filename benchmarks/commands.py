"""The commands that the other parts leave out, and all of them on the bundled suites."""

import json
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

from servers import RECALL, Session
from timing import HARNESS, KEY, MOCK, interleaved, serving, started, table, timed, write_documents

LINES = (
    "--help",
    "run --help",
    "list",
    "lint",
    "run --out run",
    "report run",
    "diff run run",
    "certify --sign-key private.pem --out certified",
    "verify certified/certificate.zip --public-key public.pem",
)


def init():
    with tempfile.TemporaryDirectory() as folder:
        return timed([HARNESS, "init"], folder)


def cleanup(notes):
    """After a run that was killed when it had saved so many notes."""
    steps = [
        {"call": "plungeai_memory", "with": {"action": "remember", "content": f"${{tag}} n{n}."}}
        for n in range(notes)
    ]
    with tempfile.TemporaryDirectory() as name:
        folder, account = Path(name), {"key": KEY, "budgets": {"memory": 100_000}}
        (folder / "fixture.yaml").write_text(json.dumps({"accounts": [account]}))
        write_documents(folder / "notes.yaml", [{"id": "notes", "steps": [*steps, {"pause": 600}]}])
        with serving(MOCK, "--port", "0", "--fixture", folder / "fixture.yaml") as url:
            session, target = Session(url), ["--url", url, "--state-dir", "state"]
            with started([HARNESS, "run", "notes.yaml", "--allow=write", *target], folder) as run:
                while f"n{notes - 1}." not in session.answer(RECALL):
                    if run.poll() is not None:
                        sys.exit(run.stdout.read())
                    time.sleep(0.1)
            cost = timed([HARNESS, "cleanup", *target], folder)
            if " n0." in session.answer(RECALL):
                sys.exit("cleanup left the notes")
            return cost


def measure(rounds):
    with tempfile.TemporaryDirectory() as folder:
        for line in (
            "genpkey -algorithm ed25519 -out private.pem",
            "pkey -in private.pem -pubout -out public.pem",
        ):
            subprocess.run(["openssl", *line.split()], cwd=folder, check=True)
        sides = {f"`{line}`": partial(timed, [HARNESS, *line.split()], folder) for line in LINES}
        sides |= {
            "`init`": init,
            "`cleanup` of 1 note": partial(cleanup, 1),
            "`cleanup` of 100 notes": partial(cleanup, 100),
            "`plunge-mock --help`": partial(timed, [MOCK, "--help"], folder),
            "`python -c pass`, for scale": partial(timed, [sys.executable, "-c", "pass"], folder),
        }
        found = interleaved(sides, rounds)
    return [table(["Command", "Time"], [[name, f"{s:.2f} s"] for name, (s, _) in found.items()])]

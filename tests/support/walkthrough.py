"""Runs the commands of a docs page, so that the page cannot drift from the product."""

import contextlib
import os
import re
import signal
import subprocess
import sysconfig
import tempfile
from pathlib import Path

DOCS = Path(__file__).parents[2] / "docs"


def code_blocks(page, language="sh"):
    """The fenced blocks of one language in a page, given by its name in docs/ or by its path."""
    text = (DOCS / page).read_text(encoding="utf-8")
    blocks = re.findall(r"^```(\w*)\n(.*?)^```$", text, re.MULTILINE | re.DOTALL)
    return [code for name, code in blocks if name == language]


def run_page(page, folder, env=None, timeout=120):
    """Run a page's `sh` blocks in one shell in `folder`, and return all that they printed.

    A command that fails stops the test, so a page writes one that should fail as
    `command || echo "exit status $?"`. Blocks marked `shell` or `console` are not run.
    Whatever the page leaves in the background is stopped.
    """
    blocks = code_blocks(page)
    assert blocks, f"{page} has no sh block"
    inherited = {k: v for k, v in os.environ.items() if not k.startswith(("GITHUB_", "PLUNGE_"))}
    path = os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])
    # A pipe would stay open for as long as a background server lives.
    with tempfile.TemporaryFile("w+", encoding="utf-8") as log:
        shell = subprocess.Popen(
            ["sh", "-ec", "\n".join(blocks)],
            cwd=folder,
            env=inherited | {"PATH": path} | (env or {}),
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            start_new_session=True,
        )
        try:
            shell.wait(timeout)
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(shell.pid, signal.SIGKILL)
            shell.wait()
        log.seek(0)
        printed = log.read()
    assert shell.returncode == 0, f"{page} stopped with status {shell.returncode}:\n{printed}"
    return printed

"""The bundled mock, started as a process and spoken to like any other target."""

import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from .errors import UsageError

KEYS = ("test-key", "test-key-2")
BOTS = (
    *("bot-outreach", "bot-lead-finder", "bot-pricing", "bot-stock-watch"),
    *("bot-shipping-desk", "bot-translator", "bot-bookkeeper"),
)
"""Those of the first key's account, as a target's settings would name them."""
COMMAND = (sys.executable, "-P", "-m", "plunge_mock")


@dataclass(frozen=True, slots=True)
class Starting:
    process: "subprocess.Popen[str]"

    def url(self) -> str:
        """Wait until the mock answers."""
        assert self.process.stdout is not None
        if url := self.process.stdout.readline().strip():
            return url
        raise UsageError("the bundled mock did not start")


@contextmanager
def start(arguments: Sequence[str] = ()) -> Iterator[Starting]:
    """Returns at once, so that the caller can load its scenarios while the mock starts."""
    with subprocess.Popen(
        [*COMMAND, "--port=0", "--fixture=lived-in", "--exit-with-stdin", *arguments],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
        start_new_session=True,  # Ctrl-C must leave it there for clean-up
    ) as process:
        try:
            yield Starting(process)
        finally:
            process.kill()


def control_url(url: str) -> str:
    return url.removesuffix("/v1") + "/control"

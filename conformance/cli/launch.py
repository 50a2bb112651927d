"""The frame of every command that talks to a target: start-up, signals and the report."""

import argparse
import signal
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING

from .. import bundled
from ..errors import UsageError

if TYPE_CHECKING:
    from ..engine.options import Options
    from ..engine.run import Run
    from ..reporting.terminal import Terminal
    from ..results import Report

ECHO_SECONDS = 1
"""Launchers pass on a signal that the whole process group got. That is no second Ctrl-C."""


def is_live(args: argparse.Namespace) -> bool:
    named = [name for name in ("url", "stdio", "target") if getattr(args, name) is not None]
    # An unset variable in `--url "$URL"` must not turn into a passing run on the mock.
    for name in named:
        if not getattr(args, name).strip():
            raise UsageError(f"--{name} is empty")
    return bool(named)


@contextmanager
def target_options(args: argparse.Namespace) -> Iterator[Callable[[], "Options"]]:
    """Start the bundled mock if no target is named. Load files first, then call what this gives."""
    mock = [f"--{key}={value}" for key in ("style", "fault") if (value := vars(args).get(key))]

    def options(starting: bundled.Starting | None = None) -> "Options":
        from . import targets

        return targets.options(args, starting.url() if starting else None)

    if is_live(args):
        if mock:
            raise UsageError("--style and --fault are for the bundled mock; leave the target out")
        yield options
        return
    for name in ("rest_url", "control_url", "new_key_cmd", "header", "proxy"):
        if vars(args).get(name):
            raise UsageError(f"--{name.replace('_', '-')} needs --url, --stdio or --target")
    with bundled.start(mock) as starting:
        yield lambda: options(starting)


@contextmanager
def running(options: "Options") -> Iterator["Run"]:
    """A run that Ctrl-C and SIGTERM end in good order."""
    from ..engine.run import open_run
    from ..reporting.console import Console
    from ..reporting.outputs import remove_renderings
    from ..suites import PRODUCT

    with open_run(options, PRODUCT) as run:
        if options.out:
            remove_renderings(options.out)
        first: float | None = None

        def interrupt(*_: object) -> None:
            nonlocal first
            if first is None:
                first = time.monotonic()
                run.interrupt()
                # Ctrl-C also ends the `tee` that reads this, and a closed terminal takes nothing.
                with suppress(OSError):
                    Console(sys.stderr).say("\nStopping: cleaning up. Again to leave that undone.")
            elif time.monotonic() - first > ECHO_SECONDS:
                run.interrupt()

        with on_signals(interrupt):
            yield run


@contextmanager
def on_signals(interrupt: Callable[..., None]) -> Iterator[None]:
    kinds = [signal.SIGINT, signal.SIGTERM]
    if sys.platform != "win32" and signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:
        kinds.append(signal.SIGHUP)
    earlier = {kind: signal.signal(kind, interrupt) for kind in kinds}
    try:
        yield
    finally:
        for kind, handler in earlier.items():
            signal.signal(kind, handler)


def publish(report: "Report", options: "Options", terminal: "Terminal") -> int:
    """Write every format, tell the user, and give the exit status."""
    from ..reporting.outputs import write_all

    if options.out is not None:
        write_all(report, options.out)
    terminal.finish(report, options.out)
    return report.verdict.exit_status

"""`cleanup`: remove what runs that were killed or cut off left on an account."""

import argparse
import sys

from ..errors import UsageError
from . import arguments, launch


def configure(parser: argparse.ArgumentParser) -> None:
    arguments.add_target(parser)
    parser.add_argument("--allow", action="append", help=argparse.SUPPRESS)
    parser.epilog = """\
Give the same target and keys as the run had. Only what a journal names is removed, and runs that
are still going are left alone.

example:
  plunge-conformance cleanup --url http://127.0.0.1:8765/v1"""


def main(args: argparse.Namespace) -> int:
    from ..engine.recovery import recover
    from ..reporting.console import Console
    from ..reporting.escaping import one_line
    from ..results import Verdict
    from . import targets

    if not launch.is_live(args):
        raise UsageError("name the target to clean up, with --url, --stdio or --target")
    args.allow = ["write"]
    say = Console(sys.stdout).say
    with launch.running(targets.options(args)) as run:
        cleaned, problems = 0, run.problems
        for _, leftovers in recover(run) if run.connect() else ():
            cleaned += not leftovers
            problems += [f"Left behind: {leftover}" for leftover in leftovers]
        for problem in problems:
            say(one_line(run.rig.recorder.redactor.text(problem), 1000))
        if cleaned:
            say(f"Cleaned up after {cleaned} scenario{'s' * (cleaned > 1)}.")
        elif not problems:
            say(f"Nothing to clean up: no journal in {run.options.state_dir} names this account.")
    return (Verdict.INCONCLUSIVE if problems else Verdict.PASS).exit_status

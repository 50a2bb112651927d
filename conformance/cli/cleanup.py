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
    from ..engine.recovery import Recovered, recover
    from ..reporting.console import Console
    from ..reporting.escaping import one_line
    from ..reporting.standing import count
    from ..results import Verdict
    from . import targets

    if not launch.is_live(args):
        raise UsageError("name the target to clean up, with --url, --stdio or --target")
    args.allow = ["write"]
    say = Console(sys.stdout).say
    with launch.running(targets.options(args)) as run:
        given, folder = run.accounts.given.values(), run.options.state_dir
        done = recover(run.rig, given, folder) if run.connect() else Recovered()
        problems = [*run.problems, *(f"Left behind: {leftover}" for leftover in done.leftovers)]
        for problem in problems:
            say(one_line(run.rig.recorder.redactor.text(problem), 1000))
        if done.cleaned:
            say(f"Cleaned up after {count(done.cleaned, 'scenario')}.")
        elif not problems:
            say(f"Nothing to clean up: no journal in {folder} names this account.")
        if done.elsewhere:
            say(f"Not touched: {count(done.elsewhere, 'journal')} of another address or key.")
    return (Verdict.INCONCLUSIVE if problems else Verdict.PASS).exit_status

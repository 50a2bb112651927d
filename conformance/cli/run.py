"""`run`: scenarios against a target."""

import argparse
import sys
from dataclasses import replace

from . import arguments, launch


def configure(parser: argparse.ArgumentParser) -> None:
    arguments.add_scenarios(parser)
    parser.add_argument(
        "--dry-run", action="store_true", help="show what would run, leave behind and cost"
    )
    parser.add_argument(
        "--retries",
        type=arguments.number(int, 0, 10),
        metavar="N",
        help="run a failed scenario up to N more times; one that then passes is marked flaky",
    )
    arguments.add_target(parser)
    arguments.add_permissions(parser)
    arguments.add_selection(parser)
    arguments.add_baseline(parser)
    arguments.add_running(parser)
    parser.epilog = """\
examples:
  plunge-conformance run
  plunge-conformance run --url http://127.0.0.1:8765/v1 --allow write --area memory
  plunge-conformance run scenarios/ --stdio 'python server.py' --allow-tool add"""


def main(args: argparse.Namespace) -> int:
    with launch.target_options(args) as wait_for_options:
        from ..reporting.terminal import Terminal
        from . import baselines, dry_run, selection

        whole = selection.load(args)
        suite = selection.select(whole, args)
        known = baselines.read(args)
        options = wait_for_options()
        with launch.running(replace(options, out=None) if args.dry_run else options) as run:
            if args.dry_run:
                return dry_run.show(run, suite)
            terminal = Terminal(sys.stdout, args.verbose)
            terminal.start(run.address, len(suite.scenarios))
            results = []
            run.connect()
            run.problems += selection.unmatched(whole, args)
            for result in run.results(suite, known):
                terminal.result(result)
                results.append(result)
            report = run.report("run", suite, baselines.update(args, known, results))
            return launch.publish(report, options, terminal)

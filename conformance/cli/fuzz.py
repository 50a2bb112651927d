"""`fuzz`: boundaries, generated input and sequences of calls against a target."""

import argparse
import secrets
import sys
import time
from dataclasses import replace

from . import arguments, launch

PHASES = ("boundaries", "generated", "stateful", "rest")
MAX_TIME = 50


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("fuzzing").add_argument
    add(
        "--max-time",
        type=arguments.number(float, 1, 86_400),
        default=MAX_TIME,
        metavar="SECONDS",
        help="for the whole run, shrinking included (default: %(default)s)",
    )
    add(
        "--effort",
        type=arguments.number(float, 0.01, 10_000),
        metavar="FACTOR",
        help=f"scales the number of pairs, generated cases and sequences "
        f"(default: 1 for every {MAX_TIME} seconds of --max-time, and at least 1)",
    )
    add("--phase", action="append", choices=PHASES, help="only this phase; may be repeated")
    add("--tool", action="append", metavar="NAME", help="only this tool; may be repeated")
    arguments.add_target(parser)
    arguments.add_permissions(parser)
    arguments.add_baseline(parser)
    arguments.add_running(parser)
    parser.epilog = """\
Without --timeout, a call counts as hanging after a sixth of --max-time (2 to 30 seconds).

examples:
  plunge-conformance fuzz --fault search-crashes-at-limit-100
  plunge-conformance fuzz --stdio 'python server.py' --allow-tool '*'
  plunge-conformance fuzz --url http://127.0.0.1:8765/v1 --allow write --seed 7
  plunge-conformance run reports/latest/findings --url http://127.0.0.1:8765/v1 --allow write"""


def main(args: argparse.Namespace) -> int:
    started = time.monotonic()
    with launch.target_options(args) as wait_for_options:
        from .. import suites
        from ..engine.session import Limits
        from ..fuzz.campaign import Plan
        from ..fuzz.fuzzer import Fuzzer
        from ..language import catalogue
        from ..reporting.terminal import Terminal
        from ..suites.plungeai.fuzzing.playbook import PlungeAIPlaybook
        from . import baselines

        known = baselines.read(args)
        files = (folder / catalogue.NAME for folder in suites.BUNDLED.values())
        requirements = catalogue.merge(map(catalogue.read, files))
        options = wait_for_options()
        sixth = max(args.max_time / 6, 2)
        shortens = args.timeout is None and sixth < options.limits.timeout == Limits().timeout
        seed = secrets.randbelow(10**6) if options.seed is None else options.seed
        plan = Plan(
            started,
            args.max_time,
            args.effort or max(1, args.max_time / MAX_TIME),
            seed,
            args.phase or PHASES,
            args.tool or (),
            short_timeout=sixth if shortens else None,
        )
        options = replace(options, seed=seed)
        with launch.running(options) as run:
            terminal = Terminal(sys.stdout, args.verbose)
            terminal.start(f"{run.address} with --seed {seed}", None)
            fuzzer = Fuzzer(run, PlungeAIPlaybook(), requirements, known, terminal.status)
            results = baselines.update(args, known, fuzzer.fuzz(plan))
            for result in results if args.verbose else ():
                terminal.result(result)
            return launch.publish(fuzzer.report(results), options, terminal)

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
        help="for the whole run, shrinking included (default: %(default)s). More allows more cases",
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
        from ..fuzz.fuzzer import Fuzzer, Plan
        from ..language import catalogue
        from ..reporting.terminal import Terminal
        from ..suites.plungeai.fuzzing.playbook import PlungeAIPlaybook
        from . import baselines

        known = baselines.read(args)
        files = (folder / catalogue.NAME for folder in suites.BUNDLED.values())
        requirements = catalogue.merge(map(catalogue.read, files))
        options = wait_for_options()
        limits = options.limits
        if args.timeout is None and limits.timeout == Limits().timeout:
            limits = replace(limits, timeout=min(max(args.max_time / 6, 2), limits.timeout))
        seed = secrets.randbelow(10**6) if options.seed is None else options.seed
        options = replace(options, limits=limits, seed=seed)
        effort = max(1, args.max_time / MAX_TIME)
        plan = Plan(started, args.max_time, effort, args.phase or PHASES, args.tool or ())
        with launch.running(options) as run:
            terminal = Terminal(sys.stdout, args.verbose)
            terminal.start(f"{run.address} with --seed {seed}", None)
            fuzzer = Fuzzer(run, PlungeAIPlaybook(), requirements, known, terminal.status)
            results = baselines.update(args, known, fuzzer.fuzz(plan))
            for result in results if args.verbose else ():
                terminal.result(result)
            return launch.publish(fuzzer.report(results), options, terminal)

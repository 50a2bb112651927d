"""`lint`: scenario files are well-formed, and they and their catalogue agree."""

import argparse
import sys

from ..errors import UsageError
from . import arguments


def configure(parser: argparse.ArgumentParser) -> None:
    arguments.add_scenarios(parser)
    parser.epilog = "example:\n  plunge-conformance lint scenarios/"


def main(args: argparse.Namespace) -> int:
    from ..language.formats import suggestion
    from ..reporting.console import Console
    from ..reporting.standing import count
    from ..results import Level
    from . import selection

    suite = selection.load(args)
    problems: dict[str, None] = {}
    for scenario in suite.scenarios:
        place = f"{scenario.file}:{scenario.line}"
        for name in scenario.covers:
            if name not in suite.requirements:
                hint = suggestion(name, suite.requirements)
                problems[f"{place}: unknown requirement `{name}`{hint}"] = None
            elif suite.requirements[name].level is Level.UNOBSERVABLE:
                problems[f"{place}: `{name}` is unobservable, so no scenario can cover it"] = None
    covered = {name for scenario in suite.scenarios for name in scenario.covers}
    for name in sorted(suite.own - covered):
        if suite.requirements[name].level is not Level.UNOBSERVABLE:
            problems[f"no scenario covers the requirement `{name}`"] = None
    if problems:
        raise UsageError("\n".join(problems))
    Console(sys.stdout).say(f"{count(len(suite.scenarios), 'scenario')}, no problems")
    return 0

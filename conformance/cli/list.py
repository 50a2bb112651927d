"""`list`: each requirement with its section, level and scenarios."""

import argparse
import json
import sys
from collections import Counter, defaultdict

from . import arguments


def configure(parser: argparse.ArgumentParser) -> None:
    arguments.add_scenarios(parser)
    parser.add_argument("--json", action="store_true", help="print JSON instead")
    arguments.add_selection(parser)
    parser.epilog = "example:\n  plunge-conformance list --requirement 'memory.budget.*'"


def main(args: argparse.Namespace) -> int:
    from dataclasses import asdict

    from ..reporting.console import Console
    from ..reporting.escaping import one_line
    from . import selection

    whole = selection.load(args)
    suite = selection.select(whole, args)
    covering: dict[str, list[str]] = defaultdict(list)
    for scenario in suite.scenarios:
        for name in scenario.covers or ("",):
            covering[name].append(scenario.id)
    narrowed = len(suite.scenarios) < len(whole.scenarios)
    shown = [
        requirement
        for name, requirement in suite.requirements.items()
        if (name in covering or (name in suite.own and not narrowed))
        and (not args.requirement or selection.any_of(args.requirement).fullmatch(name))
    ]
    if args.json:
        print(json.dumps([{**asdict(r), "scenarios": covering[r.id]} for r in shown], indent=2))
        return 0
    say = Console(sys.stdout).say
    for requirement in shown:
        place = f"{requirement.page}, {requirement.section}"
        say(one_line(f"{requirement.id}  [{requirement.level}]  {place}"))
        say("    " + one_line(f"{requirement.statement} {requirement.reason}".strip(), 1000))
        for name in covering[requirement.id]:
            say(f"      {one_line(name)}")
    for name in covering[""]:
        say(f"{one_line(name)}  (covers no requirement)")
    levels = ", ".join(f"{n} {level}" for level, n in Counter(r.level for r in shown).items())
    say(f"{len(shown)} requirements ({levels or 'none'}), {len(suite.scenarios)} scenarios")
    return 0

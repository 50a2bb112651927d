"""Loading the scenarios that the command line names, and narrowing them down."""

import argparse
import re
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from .. import suites
from ..language.loader import Suite
from ..reporting import store
from ..results import Outcome


def paths(args: argparse.Namespace) -> list[Path]:
    return [*args.paths, *(suites.BUNDLED[name] for name in args.suite or ())]


def load(args: argparse.Namespace) -> Suite:
    return suites.load(paths(args))


def any_of(globs: Iterable[str], suffix: str = "") -> re.Pattern[str]:
    # Only * is a wildcard: brackets are part of the ids of a matrix's cases.
    names = (name.strip() for glob in globs for name in re.split(r",(?![^\[]*\])", glob))
    either = "|".join(".*".join(map(re.escape, name.split("*"))) for name in names)
    return re.compile(f"(?:{either}){suffix}")


def select(suite: Suite, args: argparse.Namespace) -> Suite:
    chosen = list(suite.scenarios)
    if args.id:
        ids = any_of(args.id, r"(\[.*\])?")
        chosen = [scenario for scenario in chosen if ids.fullmatch(scenario.id)]
    if args.area:
        areas = any_of(args.area, "/.*")
        chosen = [scenario for scenario in chosen if areas.fullmatch(scenario.id)]
    if args.requirement:
        names = any_of(args.requirement)
        chosen = [scenario for scenario in chosen if any(map(names.fullmatch, scenario.covers))]
    if args.failed:
        results = store.load(args.failed).results
        again = {r.id for r in results if r.fails or r.outcome is Outcome.ERROR}
        chosen = [scenario for scenario in chosen if scenario.id in again]
    return replace(suite, scenarios=tuple(chosen))

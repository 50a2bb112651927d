"""Loading the scenarios that the command line names, and narrowing them down."""

import argparse
import re
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path

from .. import suites
from ..language.loader import Suite
from ..language.model import Scenario
from ..reporting import store
from ..results import Outcome

_SUFFIXES = {"id": r"(\[.*\])?", "area": "/.*", "requirement": ""}
"""Each filter, with what may follow the name that it is given."""


def paths(args: argparse.Namespace) -> list[Path]:
    return [*args.paths, *(suites.BUNDLED[name] for name in args.suite or ())]


def load(args: argparse.Namespace) -> Suite:
    return suites.load(paths(args))


def _names(globs: Iterable[str]) -> list[str]:
    return [name.strip() for glob in globs for name in re.split(r",(?![^\[]*\])", glob)]


def any_of(globs: Iterable[str], suffix: str = "") -> re.Pattern[str]:
    # Only * is a wildcard: brackets are part of the ids of a matrix's cases.
    either = "|".join(".*".join(map(re.escape, name.split("*"))) for name in _names(globs))
    return re.compile(f"(?:{either}){suffix}")


def _filter(option: str, globs: Iterable[str]) -> Callable[[Scenario], bool]:
    fits = any_of(globs, _SUFFIXES[option]).fullmatch
    return lambda s: any(map(fits, s.covers if option == "requirement" else (s.id,)))


def unmatched(suite: Suite, args: argparse.Namespace) -> list[str]:
    """A misspelt name beside a good one would quietly shrink the run."""
    return [
        f"--{option} {name} matches no scenario"
        for option in _SUFFIXES
        for name in _names(getattr(args, option) or ())
        if not any(map(_filter(option, [name]), suite.scenarios))
    ]


def select(suite: Suite, args: argparse.Namespace) -> Suite:
    chosen = list(suite.scenarios)
    for option in _SUFFIXES:
        if globs := getattr(args, option):
            chosen = list(filter(_filter(option, globs), chosen))
    if args.failed:
        results = store.load(args.failed).results
        again = {r.id for r in results if r.fails or r.outcome is Outcome.ERROR}
        chosen = [scenario for scenario in chosen if scenario.id in again]
    return replace(suite, scenarios=tuple(chosen))

"""`selftest`: the suite catches the mock's faults, and raises no alarm on its styles."""

import argparse
import os
import sys
import tempfile
import time
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from ..errors import UsageError
from . import arguments

if TYPE_CHECKING:
    from ..reporting.console import Console
    from ..selftest import Fault, Style, Trial

Subject = TypeVar("Subject", "Fault", "Style")
DETAILS_SHOWN = 5
PROGRESS_EVERY = 50


def configure(parser: argparse.ArgumentParser) -> None:
    arguments.add_scenarios(parser)
    add = parser.add_argument
    add("--fault", action="append", metavar="NAME", help="only these; also by requirement")
    add("--style", action="append", metavar="NAME", help="only these; both take * as a wildcard")
    add(
        "--jobs",
        type=arguments.number(int, 1, arguments.MAX_JOBS),
        default=min((os.cpu_count() or 1) + 1, 8),
        metavar="N",
        help="try N at a time, each on a mock of its own (default: %(default)s)",
    )
    add("--seed", type=int, default=0, metavar="N", help="shuffles the scenarios of each style")
    add("-v", "--verbose", action="store_true", help="show what caught each fault")
    parser.epilog = """\
examples:
  plunge-conformance selftest
  plunge-conformance selftest --fault 'memory.budget.*' --verbose
  plunge-conformance selftest --style utf-16 --seed 7"""


def main(args: argparse.Namespace) -> int:
    from .. import selftest
    from ..reporting.console import Console
    from ..reporting.standing import Standing
    from . import selection, targets

    started, console = time.monotonic(), Console(sys.stdout)
    faults, styles = selftest.faults(), selftest.styles()
    catalogue = selection.load(args).requirements
    if args.fault or args.style:
        faults = _chosen(faults, args.fault, "fault")
        styles = _chosen(styles, args.style, "style")
        catalogue = {
            f.requirement: catalogue[f.requirement] for f in faults if f.requirement in catalogue
        }
    gaps = selftest.gaps(catalogue, faults)
    for gap in gaps:
        console.say(f"GAP   {gap}", Standing.FAILED)

    # Styles take longest, so they go first and the faults fill the time beside them.
    subjects: list[Fault | Style] = [*styles, *(f for f in faults if f.requirement in catalogue)]
    console.say(f"Trying {len(faults)} faults, and {len(styles)} runs of conforming styles")
    trials: list[Trial] = []
    with tempfile.TemporaryDirectory() as state:
        given = argparse.Namespace(
            target=None, settings=None, seed=args.seed, state_dir=Path(state)
        )
        setup = selftest.Setup(selection.paths(args), partial(targets.options, given))
        for trial in selftest.run_trials(setup, subjects, args.jobs):
            trials.append(trial)
            _show(console, trial, args.verbose)
            progress = f"{len(trials)} of {len(subjects)} done"
            if console.interactive:
                console.update(progress)
            elif len(trials) % PROGRESS_EVERY == 0:
                console.say(progress)

    sound = [type(trial.subject) for trial in trials if trial.sound]
    passed = not gaps and len(sound) == len(trials)
    console.say(
        f"\n{'PASS' if passed else 'FAIL'}: "
        f"{sound.count(selftest.Fault)} of {len(faults)} faults caught by their requirement, "
        f"{sound.count(selftest.Style)} of {len(styles)} style runs without an alarm, "
        f"{len(gaps)} gaps between faults and requirements ({time.monotonic() - started:.0f} s)",
        Standing.PASSED if passed else Standing.FAILED,
    )
    return 0 if passed else 1


def _chosen(subjects: list[Subject], globs: Sequence[str] | None, kind: str) -> list[Subject]:
    from ..language.formats import suggestion
    from .selection import any_of

    def names(subject: Subject) -> set[str]:
        return {subject.name, getattr(subject, "requirement", subject.name)}

    known = sorted({name for subject in subjects for name in names(subject)})
    globs = [glob.strip() for listed in globs or () for glob in listed.split(",")]
    for glob in globs:
        if not any(map(any_of([glob]).fullmatch, known)):
            raise UsageError(f"no {kind} matches `{glob}`{suggestion(glob, known)}")
    return [subject for subject in subjects if any(map(any_of(globs).fullmatch, names(subject)))]


def _show(console: "Console", trial: "Trial", verbose: bool) -> None:
    from ..reporting.escaping import one_line
    from ..reporting.standing import Standing
    from ..selftest import Fault

    subject, details = trial.subject, list(trial.details)
    if not verbose and len(details) > DETAILS_SHOWN:
        details[DETAILS_SHOWN:] = [f"and {len(details) - DETAILS_SHOWN} more (--verbose shows all)"]
    if isinstance(subject, Fault):
        name = f"fault {subject.name} ({subject.requirement})"
        details = [] if trial.sound else [subject.description, *details]
    else:
        name = f"style {subject.name} on {subject.fixture}"
    if not trial.sound:
        console.say(f"FAIL  {name}: {trial.summary}", Standing.FAILED)
    elif verbose or not isinstance(subject, Fault):
        console.say(f"ok    {name}: {trial.summary}")
    for line in details:
        console.say(f"        {one_line(line, 300)}")

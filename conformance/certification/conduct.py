"""The live run behind a certificate."""

from collections.abc import Callable, Iterable
from dataclasses import replace

from ..engine.accounts import Seat
from ..engine.effects import ALLOWABLE
from ..engine.options import Options
from ..engine.run import Run
from ..engine.stops import Undecided
from ..results import Report, Result
from .scope import Obstacle, Scope

COMMAND = "certify"


def lacking(options: Options) -> list[Obstacle]:
    """What can be told before any contact with the server."""
    found = []
    if options.target.stdio:
        found.append(Obstacle("the guide describes an HTTP endpoint", "--url URL"))
    if not (options.new_key_cmd or options.target.control_url):
        found.append(Obstacle("only brand-new accounts are used", "--new-key-cmd CMD"))
    if not options.permissions.effects.issuperset(ALLOWABLE):
        why = "the checks write, start conversations and run models"
        found.append(Obstacle(why, f"--allow {','.join(ALLOWABLE)}"))
    return found


def on_new_accounts(options: Options) -> Options:
    # The target's `values` are left out too, since they could change what a scenario checks.
    return replace(options, keys={}, throwaway=False, settings={}, label="")


def connect(run: Run, spared: Iterable[str]) -> bool:
    """`spared` are keys that --new-key-cmd must not get away with printing."""
    for key in spared:
        run.accounts.spare(key)
    try:
        # A command that always prints one key may be printing a person's. Two calls show that.
        run.accounts.first()
        run.accounts.lease(Seat(own=True))
    except Undecided as stop:
        run.problems.append(str(stop))
        return False
    return run.connect()


def examine(run: Run, scope: Scope, on_result: Callable[[Result], None]) -> Report:
    suite = scope.suite
    if scope.obstacles:
        # No certificate can come of it. It may still find a deviation, but spends no credits.
        run.problems += [obstacle.reason for obstacle in scope.obstacles]
        free = (job.scenario for job in scope.jobs if not job.impact.model_runs)
        suite = replace(suite, scenarios=tuple(free))
    results = []
    for result in run.results(suite):
        on_result(result)
        results.append(result)
    if not (run.problems or run.halt or any(result.fails for result in results)):
        run.problems += scope.gaps(results)
    return run.report(COMMAND, suite, results)

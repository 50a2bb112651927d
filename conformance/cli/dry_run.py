"""`run --dry-run`: the plan, from nothing but the target's list of tools."""

import sys
from collections import Counter

from ..engine.effects import Effect, combined
from ..engine.planner import Job
from ..engine.run import Run
from ..language.loader import Suite
from ..reporting.console import Console
from ..reporting.escaping import one_line
from ..results import Verdict


def show(run: Run, suite: Suite) -> int:
    say = Console(sys.stdout).say
    if not run.connect():
        say(one_line(run.rig.recorder.redactor.text(str(run.halt)), 1000))
        return Verdict.INCONCLUSIVE.exit_status
    jobs = run.plan(suite.scenarios)
    runnable = [job for job in jobs if not job.stop]
    say(f"Would run {len(runnable)} of {len(jobs)} scenarios on {one_line(run.address)}:")
    for job in runnable:
        say(f"  {one_line(job.scenario.id)}  ({_describe(job)})")
    skips = Counter((str(job.stop), job.stop.remedy) for job in jobs if job.stop)
    for (reason, remedy), times in skips.most_common():
        say(one_line(f"Would skip {times}: {reason}" + (f" ({remedy})" if remedy else ""), 1000))
    shared = combined(job.impact for job in runnable if not job.seat.own)
    things = [f"{times} × {thing}" for thing, times in Counter(shared.lasting).items()]
    if shared.unknown or Effect.DESTRUCTIVE in shared.effects:
        things.append("whatever tools of unknown effect and untagged writes leave")
    left = ", ".join(things)
    say(f"Would leave on the given accounts: {f'at most {left}' if left else 'nothing'}")
    if made := sum(job.seat.own + (job.seat.own and job.seat.second) for job in runnable):
        say(f"Would make {made} throwaway accounts")
    say(f"Would cost at most {sum(job.impact.model_runs for job in runnable)} model runs")
    return (Verdict.PASS if runnable else Verdict.INCONCLUSIVE).exit_status


def _describe(job: Job) -> str:
    impact = job.impact
    parts = [*sorted(impact.effects), *(f"calls {tool}" for tool in sorted(impact.unknown))]
    if impact.model_runs:
        parts.append(f"model runs: {impact.model_runs}")
    if job.seat.own:
        parts.append("on a new account")
    return one_line(", ".join(parts) or "reads only")

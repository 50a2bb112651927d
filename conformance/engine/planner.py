"""Deciding, before its first call, whether and where a scenario may run."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from ..language.expressions import ExpressionError, Unknown
from ..language.model import AccountKind, Request, Role, Scenario, Step
from .accounts import Accounts, Seat
from .classify import classify
from .effects import Effect, Impact, Owned, combined
from .guard import over_cap
from .session import Rig
from .stops import Skip, Stop, Undecided
from .walker import Walker

DEAR = 6
"""From this many model runs on, a scenario is worth doing without."""
_PLANNING_TAG = "pcplanningtag"
_EMPTYING = Impact(frozenset({Effect.WRITE}), writes=frozenset({"*"}))


@dataclass(frozen=True, slots=True)
class Job:
    """A scenario with the most that it can do. With a `stop` it will not run."""

    scenario: Scenario
    impact: Impact
    seat: Seat
    stop: Stop | None = None


class _Planner(Walker):
    """Walks every branch that the server could open, with its answers unknown."""

    def __init__(self, scenario: Scenario, rig: Rig) -> None:
        unknown = {"tag": _PLANNING_TAG, "account": Unknown("?"), "patience": rig.limits.patience}
        super().__init__(scenario, rig.product, rig.facts, unknown)
        self.impacts: list[Impact] = []
        self.second = False
        self._owned = Owned(_PLANNING_TAG)

    def perform(self, step: Step, path: str) -> None:
        if not isinstance(step.action, Request):
            self.arrange(step, path)
            return
        call = self.build(step.action)
        self.impacts.append(classify(call, self._owned, self.product, self.facts))
        self.second |= self.sender(step.action) is Role.SECOND
        counter = step.loop.variable if step.loop else None
        self.scope.update({name: Unknown("?") for name in step.binds if name != counter})


def plan(scenario: Scenario, rig: Rig, accounts: Accounts) -> Job:
    impact, seat = Impact(), Seat()
    planner = _Planner(scenario, rig)
    try:
        for feature in scenario.needs:
            if missing := rig.facts.features[feature]:
                raise Skip(str(missing), missing.remedy)
        planner.begin()
        planner.walk(scenario.steps)
        planner.walk(scenario.cleanup)
        impact = replace(combined(planner.impacts), traces=())
        seat = _seat(scenario, impact, planner.second, rig, accounts)
        if scenario.account is AccountKind.EMPTY and not seat.own:
            impact = combined([impact, _EMPTYING])
        return Job(scenario, impact, seat, rig.guard.objection(impact, seat.throwaway))
    except Skip as skip:
        return Job(scenario, impact, seat, skip.with_traceback(None))
    except ExpressionError as error:
        where = planner.step or scenario
        return Job(scenario, impact, seat, Undecided(f"{where.file}:{where.line}: {error}"))


def _seat(scenario: Scenario, impact: Impact, second: bool, rig: Rig, accounts: Accounts) -> Seat:
    try:
        return accounts.seat(scenario.account, changes=not impact.harmless, second=second)
    except Skip as skip:
        # Name every option that is lacking, so that following the advice is enough.
        also = rig.guard.objection(impact, throwaway="--new-key-cmd" in skip.remedy)
        raise Skip(str(skip), f"{also.remedy} {skip.remedy}" if also else skip.remedy) from None


def is_dependable(job: Job) -> bool:
    """A scenario that looks at existing data may find none on a new account."""
    return job.stop is None and job.scenario.account is not AccountKind.EXISTING


def ration(jobs: Sequence[Job], cap: int | None) -> list[Job]:
    """Skip whole jobs until the rest fit under the cap, so that none is cut off half-way.

    The cheapest go first, but a dear one that checks no further requirement waits until last.
    """
    costly = sorted((job.impact.model_runs, at) for at, job in enumerate(jobs) if not job.stop)
    total, rationed = sum(cost for cost, _ in costly), list(jobs)
    if cap is None or total <= cap:
        return rationed
    covered: set[str] = set()
    repeats = set()
    for cost, place in costly:
        if cost >= DEAR and covered.issuperset(jobs[place].scenario.covers):
            repeats.add(place)
        elif is_dependable(jobs[place]):
            covered.update(jobs[place].scenario.covers)
    left = cap
    for cost, place in sorted(costly, key=lambda job: job[1] in repeats):
        if cost <= left:
            left -= cost
        else:
            rationed[place] = replace(jobs[place], stop=over_cap(cap, total))
    return rationed

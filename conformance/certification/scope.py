"""What a server claims, which scenarios check that, and whether they did.

`certify` and `verify` both go through here, so a change to these rules needs a new certificate
format.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from ..engine import tally
from ..engine.planner import Job, plan
from ..engine.run import Run
from ..engine.stops import Skip
from ..language.loader import Suite
from ..language.model import AccountKind
from ..results import Outcome, Result
from .profiles import CORE, Edition, Profile


@dataclass(frozen=True, slots=True)
class Obstacle:
    """Why no complete run is possible. `remedy` is the option that would remove it, if any."""

    reason: str
    remedy: str = ""


@dataclass(frozen=True, slots=True)
class Scope:
    claims: dict[str, Profile]
    suite: Suite
    jobs: tuple[Job, ...]
    obstacles: tuple[Obstacle, ...]

    @property
    def model_runs(self) -> int:
        return sum(job.impact.model_runs for job in self.jobs)

    def gaps(self, results: Sequence[Result]) -> list[str]:
        """Why these results fall short of a complete run, failures and errors aside."""
        standings = {s.requirement.id: s for s in tally.requirements(self.suite, results)}
        reasons = {result.id: result.reason for result in results}
        gaps = [f"{r.id} was skipped: {r.reason} ({r.remedy})" for r in results if r.remedy]
        for name in _mandatory(self.claims.values()):
            if name not in standings or standings[name].outcome is Outcome.SKIPPED:
                tried = standings[name].scenarios if name in standings else ()
                why = next(filter(None, map(reasons.get, tried)), "no scenario reached it")
                gaps.append(f"{name} was not checked: {why}")
        return gaps


def scope(run: Run, suite: Suite, edition: Edition, named: Iterable[str]) -> Scope:
    """For a run that has connected. `named` are the extensions that were claimed by name."""
    features, asked = run.rig.facts.features, {CORE, *named}
    every = [plan(scenario, run.rig, run.accounts) for scenario in suite.scenarios]
    checkable = _covered(filter(is_dependable, every))
    claims = {
        name: profile
        for name, profile in edition.profiles.items()
        if name in asked
        or (
            profile.advertised
            and features[profile.feature] is None
            and checkable.issuperset(profile.requirements)
        )
    }
    chosen = replace(suite, scenarios=tuple(it.scenario for it in choose(every, edition, claims)))
    jobs = run.plan(chosen.scenarios)
    lacking = [
        Obstacle(f"{name} is claimed, but {missing}", missing.remedy)
        for name, profile in claims.items()
        if (missing := features.get(profile.feature))
    ]
    return Scope(claims, chosen, tuple(jobs), tuple(lacking or _obstacles(jobs, claims.values())))


def choose(jobs: Iterable[Job], edition: Edition, claims: Mapping[str, Profile]) -> list[Job]:
    """All that bear on the claims, but for dear ones that no claimed requirement depends on."""
    unclaimed = {it.feature for name, it in edition.profiles.items() if name not in claims}
    wanted = {n for it in claims.values() for n in (*it.requirements, *it.where_applicable)}
    jobs = [
        job
        for job in jobs
        if wanted.intersection(job.scenario.covers) and unclaimed.isdisjoint(job.scenario.needs)
    ]
    if any(profile.exhaustive for profile in claims.values()):
        return jobs

    def is_cheap(job: Job) -> bool:
        return job.impact.model_runs < edition.dear

    unmet = wanted - _covered(job for job in jobs if is_cheap(job) and is_dependable(job))
    return [job for job in jobs if is_cheap(job) or unmet.intersection(job.scenario.covers)]


def is_dependable(job: Job) -> bool:
    """A scenario that looks at existing data may find none on a new account."""
    return job.stop is None and job.scenario.account is not AccountKind.EXISTING


def _covered(jobs: Iterable[Job]) -> set[str]:
    return {name for job in jobs for name in job.scenario.covers}


def _mandatory(claims: Iterable[Profile]) -> list[str]:
    return [name for profile in claims for name in profile.requirements]


def _obstacles(jobs: Sequence[Job], claims: Iterable[Profile]) -> list[Obstacle]:
    remedied = [
        Obstacle(f"{job.scenario.id}: {job.stop}", job.stop.remedy)
        for job in jobs
        if isinstance(job.stop, Skip) and job.stop.remedy
    ]
    possible = _covered(job for job in jobs if not job.stop)
    stops = {name: job.stop for job in jobs if job.stop for name in job.scenario.covers}
    return remedied or [
        Obstacle(f"{name} cannot be checked: {stops[name]}")
        for name in _mandatory(claims)
        if name in stops and name not in possible
    ]

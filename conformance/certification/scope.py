"""What a server claims, which scenarios check that, and whether they did.

`certify` and `verify` both go through here, so a change to these rules needs a new certificate
format.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from ..engine import tally
from ..engine.planner import Job, is_dependable, plan
from ..engine.run import Run
from ..language.loader import Suite
from ..results import Outcome, Result
from .profiles import CORE, Edition, Profile


@dataclass(frozen=True, slots=True)
class Obstacle:
    """Why no complete run is possible. `remedy` is the option that would remove it, if any."""

    reason: str
    remedy: str = ""


@dataclass(frozen=True, slots=True)
class Scope:
    """No check of the `claims` may fail. Those that are `named` must also be checked in full.

    The others were only advertised, and are left off the certificate if they cannot be.
    """

    claims: dict[str, Profile]
    named: frozenset[str]
    suite: Suite
    jobs: tuple[Job, ...]
    obstacles: tuple[Obstacle, ...]

    @property
    def model_runs(self) -> int:
        return sum(job.impact.model_runs for job in self.jobs)

    def unchecked(self, results: Sequence[Result]) -> dict[str, str]:
        """For each claim that these results leave open, its first such requirement and why."""
        standings = tally.requirements(self.suite, results)
        reasons = {result.id: result.reason for result in results}
        whys = {
            it.requirement.id: next(filter(None, map(reasons.get, it.scenarios)), "nothing ran")
            for it in standings
            if it.outcome is Outcome.SKIPPED
        }
        return {
            claim: f"{name} was not checked: {whys[name]}"
            for claim, profile in self.claims.items()
            if (name := next(filter(whys.__contains__, profile.requirements), None))
        }

    def gaps(self, results: Sequence[Result]) -> list[str]:
        """Why these results fall short of a complete run, failures and errors aside."""
        return [
            *(f"{r.id} was skipped: {r.reason} ({r.remedy})" for r in results if r.remedy),
            *(why for claim, why in self.unchecked(results).items() if claim in self.named),
        ]


def scope(run: Run, suite: Suite, edition: Edition, extensions: Iterable[str]) -> Scope:
    """For a run that has connected. `extensions` are those that were claimed by name."""
    features, named = run.rig.facts.features, frozenset({CORE, *extensions})
    claims = {
        name: profile
        for name, profile in edition.profiles.items()
        if name in named or (profile.advertised and features[profile.feature] is None)
    }
    every = choose([plan(it, run.rig, run.accounts) for it in suite.scenarios], edition, claims)
    # Only the cap on model runs is then left to stop a scenario for want of an option.
    chosen = replace(suite, scenarios=tuple(it.scenario for it in every if not _remedy(it)))
    jobs = run.plan(chosen.scenarios)
    binding = {name: profile for name, profile in claims.items() if name in named}
    obstacles = [
        Obstacle(f"{name} is claimed, but {missing}", missing.remedy)
        for name, profile in binding.items()
        if (missing := features.get(profile.feature))
    ] or _uncheckable(every, binding.values())
    obstacles += [Obstacle(str(job.stop), _remedy(job)) for job in jobs if _remedy(job)]
    return Scope(claims, named, chosen, tuple(jobs), tuple(obstacles))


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


def _covered(jobs: Iterable[Job]) -> set[str]:
    return {name for job in jobs for name in job.scenario.covers}


def _remedy(job: Job) -> str:
    return job.stop.remedy if job.stop else ""


def _uncheckable(jobs: Sequence[Job], claims: Iterable[Profile]) -> list[Obstacle]:
    possible = _covered(job for job in jobs if not job.stop)
    stopped = {name: job for job in jobs for name in job.scenario.covers if name not in possible}
    return [
        Obstacle(f"{name} cannot be checked: {job.stop}", _remedy(job))
        for profile in claims
        for name in profile.requirements
        if (job := stopped.get(name))
    ]

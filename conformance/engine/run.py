"""A run: one target, from first contact to the report."""

import threading
import time
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial
from typing import IO

from .. import __version__
from ..language.loader import Suite
from ..language.model import Role, Scenario
from ..results import FORMAT_VERSION, Outcome, Report, Requirement, Result, TargetInfo
from ..wire.client import Client
from . import recovery, survey, tally
from .accounts import Account, Accounts, Seat
from .baseline import Baseline, excused
from .findings import wire_findings
from .guard import Guard
from .ledger import Ledger
from .new_keys import key_maker
from .options import Options
from .planner import Job, plan, ration
from .product import Product
from .recorder import Recorder, exchanges_file
from .runner import Attempt, Judging, attempt, unrun
from .scheduler import run_jobs, shuffled
from .session import Rig, Session
from .stops import Broken, Interrupted, Skip, Stop, Undecided
from .tags import Tags

DEFAULT_JOBS = 8
GIVE_UP_AFTER = 3
"""Scenarios in a row that meet an outage, or in all that stall, before the rest are not tried."""
_NO_BASELINE = Baseline()


@contextmanager
def open_run(options: Options, product: Product) -> Iterator["Run"]:
    with ExitStack() as stack:
        client = stack.enter_context(Client(options.target))
        stream = stack.enter_context(exchanges_file(options.out)) if options.out else None
        run = Run(options, product, client, stream)
        stack.callback(run.rig.ledger.close)
        yield run


class Run:
    def __init__(
        self, options: Options, product: Product, client: Client, stream: IO[str] | None
    ) -> None:
        self.options, self.client, self.tags = options, client, Tags()
        self.address = options.label or client.address
        self.problems: list[str] = []
        self.leftovers: list[str] = []
        self.halt: Stop | None = None
        """Why scenarios that have not started will not."""
        self._started, self._clock = datetime.now(UTC), time.monotonic()
        self._lasting: Counter[str] = Counter()
        self._outages = self._stalls = 0
        self._lock = threading.Lock()
        self._connecting: Session | None = None
        self._expired = False

        # Asked before the accounts add their keys.
        other_secret = bool(client.secrets() or options.target.client_cert)
        self.accounts = Accounts(
            client,
            options.keys,
            key_maker(options, client),
            throwaway=options.throwaway,
            blank_reads=options.blank_reads,
        )
        self.rig = Rig(
            channel=client,
            guard=Guard(options.permissions),
            product=product,
            facts=survey.from_options(
                options, keyed=self.accounts.keyed, other_secret=other_secret
            ),
            ledger=Ledger(options.state_dir, self.tags.run),
            recorder=Recorder(stream, client.redactor),
            limits=options.limits,
            show_private=options.show_private,
        )

    def connect(self) -> bool:
        """Survey the target. If that fails, `halt` says why."""
        try:
            lease = {Role.FIRST: self.accounts.first()}
            self._connecting = Session(self.rig, survey.NAME, self.tags.draw(), lease)
            self.rig = replace(self.rig, facts=survey.survey(self._connecting, self.rig.facts))
        except Stop as stop:
            self.halt = stop if self.rig.stopping.is_set() else Undecided(str(stop))
            self.problems.append(str(stop))
        if self._connecting:
            self._connecting.flush()
        if self.options.new_key_cmd and not self.options.throwaway:
            self.accounts.vet = self._is_new
        return self.halt is None

    def _is_new(self, account: Account) -> bool:
        """A command may print a new key to an old account, and a server may ignore keys."""
        session = Session(self.rig, "accounts/is-new", self.tags.draw(), {Role.FIRST: account})
        try:
            if not self.rig.product.is_in_use(session):
                return True
        except Interrupted:
            return False
        session.flush()
        self.rig.guard.halted = (
            "writing stopped: a key from --new-key-cmd shows an account that already holds data"
        )
        return False

    def interrupt(self) -> None:
        """The first call ends scenarios and lets clean-up finish; the second ends that too."""
        if self.rig.stopping.is_set() and not self._expired:
            self.rig.abandoning.set()
        self._expired = False
        self.halt = Interrupted()
        self._stop(0 if self.rig.abandoning.is_set() else 2)

    def expire(self) -> None:
        """End scenarios as an interrupt does, because time is up. The report is not partial."""
        if not self.rig.stopping.is_set():
            self._expired = True
            self._stop(0.5)

    def _stop(self, grace: float) -> None:
        self.rig.stopping.set()
        # A write that is cut off could land after clean-up has looked, so calls get a moment.
        timer = threading.Timer(grace, self.client.abort)
        timer.daemon = True
        timer.start()

    def plan(self, scenarios: Sequence[Scenario]) -> list[Job]:
        jobs = [plan(scenario, self.rig, self.accounts) for scenario in scenarios]
        return ration(jobs, self.options.permissions.max_model_runs)

    def session(self, name: str, seat: Seat, phrases: Sequence[str] = ()) -> Session:
        """A new tag on the seat's accounts. Hand it to `retire` when it is cleaned up."""
        return Session(self.rig, name, self.tags.draw(), self.accounts.lease(seat), phrases)

    def retire(self, session: Session, leftovers: Sequence[str]) -> None:
        session.flush()
        with self._lock:
            self._lasting += session.lasting
            self.leftovers += leftovers

    def results(self, suite: Suite, baseline: Baseline = _NO_BASELINE) -> Iterator[Result]:
        """Run the suite's scenarios, and yield each result as it comes."""
        yield from self._connection_results(suite, baseline.known.get(survey.NAME, {}))
        if self.halt:
            yield from (unrun(scenario, self.halt) for scenario in suite.scenarios)
            return
        jobs = shuffled(self.plan(suite.scenarios), self.options.seed)
        yield from (unrun(job.scenario, job.stop) for job in jobs if job.stop)
        yield from run_jobs(
            [job for job in jobs if not job.stop],
            partial(self.execute, catalogue=suite.requirements, baseline=baseline),
            self.options.jobs or DEFAULT_JOBS,
            unknown_in_turn=self.options.jobs is None,
            give_up=self._give_up,
        )
        self.sweep()

    def sweep(self) -> None:
        """A last look at the given accounts, once no session is left."""
        for account in self.accounts.given.values():
            self.leftovers += recovery.sweep(self.rig, account, self.tags.draw())

    def _give_up(self) -> None:
        if not self.rig.stopping.is_set():
            self.interrupt()

    def _connection_results(self, suite: Suite, excuses: Mapping[str, str]) -> list[Result]:
        """What was wrong with the handshake or the list of tools, as a result of its own."""
        found = wire_findings(self._connecting, suite.requirements) if self._connecting else []
        findings = excused(found, excuses)
        stale = () if self.halt else tuple(excuses.keys() - {f.check for f in found})
        if not findings and not stale:
            return []
        outcome = Outcome.FAILED if findings else Outcome.PASSED
        return [Result(survey.NAME, outcome, findings=findings, stale=stale)]

    def execute(
        self, job: Job, catalogue: Mapping[str, Requirement], baseline: Baseline = _NO_BASELINE
    ) -> Result:
        """Run one job, and again where that can tell a deviation from chance."""
        judging = Judging(catalogue, baseline.known.get(job.scenario.id, {}), baseline.updating)
        first = self._attempt(job, judging)
        result = first.result
        if isinstance(first.stop, Undecided) and first.stop.repeatable and not first.leftovers:
            again = self._attempt(job, replace(judging, suspect=first.path)).result
            passed = again.outcome is Outcome.PASSED
            result = again if again.outcome is Outcome.FAILED else replace(result, flaky=passed)
        deviations = [found for found in result.findings if found.fails]
        for _ in range(self.options.retries if deviations and not first.stop else 0):
            retry = self._attempt(job, judging)
            again = retry.result
            if retry.stop is None and not any(found.fails for found in again.findings):
                earlier = (replace(found, warning=True) for found in deviations)
                result = replace(again, flaky=True, findings=(*again.findings, *earlier))
                break
        if result.fails:
            self.note_failure()
        return result

    def note_failure(self) -> None:
        if self.options.fail_fast:
            self.halt = self.halt or Skip("--fail-fast ended the run")

    def _attempt(self, job: Job, judging: Judging) -> Attempt:
        scenario = job.scenario
        try:
            objection = self.rig.guard.objection(job.impact, job.seat.throwaway)
            if stop := self.halt or job.stop or objection:
                return Attempt(unrun(scenario, stop))
            session = self.session(scenario.id, job.seat, scenario.phrases)
            made = attempt(scenario, session, judging)
            self.retire(session, made.leftovers)
        except Undecided as no_account:
            made = Attempt(unrun(scenario, no_account), stop=no_account)
        self._weigh(made.stop)
        return made

    def _weigh(self, stop: Stop | None) -> None:
        with self._lock:
            self._outages = self._outages + 1 if isinstance(stop, Undecided) and stop.outage else 0
            self._stalls += isinstance(stop, Broken) and stop.stalled
            if max(self._outages, self._stalls) >= GIVE_UP_AFTER and not self.halt:
                self.halt = Undecided(self.rig.recorder.redactor.text(f"not tried: {stop}"))

    def report(self, command: str, suite: Suite, results: Sequence[Result]) -> Report:
        rig, redactor = self.rig, self.rig.recorder.redactor
        order = {scenario.id: place for place, scenario in enumerate(suite.scenarios)}
        tried = [result for result in results if result.id != survey.NAME]
        connecting = [result for result in results if result.id == survey.NAME]
        tried.sort(key=lambda result: order.get(result.id, len(order)))
        results = [*(connecting or self._connection_results(suite, {})), *tried]
        interrupted = rig.stopping.is_set() and not self._expired
        problems = [str(Interrupted())] if interrupted else self.problems
        problems = problems or tally.gaps(tried, require_complete=self.options.require_complete)
        if rig.guard.halted:
            problems = [*problems, rig.guard.halted]
        lasting = [
            f"{count} × {thing}, which no documented call removes (tags start with {self.tags.run})"
            for thing, count in self._lasting.items()
        ]
        standings = tally.requirements(suite, results)
        return Report(
            format_version=FORMAT_VERSION,
            verdict=tally.verdict(results, problems),
            command=command,
            harness_version=__version__,
            started=self._started.isoformat(timespec="seconds"),
            seconds=round(time.monotonic() - self._clock, 3),
            interrupted=interrupted,
            target=TargetInfo(
                self.address,
                rig.facts.revision,
                redactor.text(self.client.server),
                tuple(rig.facts.present),
                tuple(redactor.data(list(rig.facts.tools.values()))),
            ),
            suite_digest=suite.digest,
            seed=self.options.seed,
            options=self.options.public(),
            coverage=tally.coverage(standings, results),
            problems=tuple(map(redactor.text, problems)),
            leftovers=tuple(map(redactor.text, [*self.leftovers, *lasting])),
            calls=rig.recorder.calls,
            model_runs=rig.guard.model_runs,
            choices=tally.choices(results),
            latency=rig.recorder.latency(set(rig.facts.tools)),
            requirements=standings,
            results=tuple(results),
        )

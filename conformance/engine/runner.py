"""Running one scenario on a session, to a result. All its input and output goes through that."""

import traceback
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

from ..language.answers import Answer
from ..language.expressions import ExpressionError, Scope, UnboundError
from ..language.functions import as_text
from ..language.matchers import Miss
from ..language.model import AccountKind, Check, Observe, Pause, Request, Scenario, Step
from ..language.templates import fill
from ..results import Finding, Outcome, Requirement, Result
from ..wire.exchange import Exchange, Sent
from .baseline import excused
from .findings import finding, wire_findings
from .session import Record, Session
from .stops import Broken, Harm, Interrupted, Skip, Stop, Undecided
from .walker import Walker

MAX_PAUSE = 3600
_NO_ANSWER = Answer(Exchange("", Sent("", "", {}, None)))


@dataclass(frozen=True, slots=True)
class Judging:
    """`excuses` maps this scenario's known failures to their reasons.

    A scenario ends at its first failure that is not excused, since later ones tend to follow from
    it; `exhaustive` goes on regardless. `suspect` is the step where an earlier try met a 5xx.
    """

    catalogue: Mapping[str, Requirement]
    excuses: Mapping[str, str] = field(default_factory=dict)
    exhaustive: bool = False
    suspect: str = ""


@dataclass(frozen=True, slots=True)
class Attempt:
    """`stop` is what ended it early, at the step `path`."""

    result: Result
    leftovers: tuple[str, ...] = ()
    stop: Stop | None = None
    path: str = ""


class _Failed(Exception):
    """A check missed, and the scenario goes no further."""


class _Unmet(Skip):
    """A precondition missed."""


def unrun(scenario: Scenario, stop: Stop) -> Result:
    skipped = isinstance(stop, Skip | Interrupted)
    return Result(
        id=scenario.id,
        outcome=Outcome.SKIPPED if skipped else Outcome.ERROR,
        title=scenario.title,
        file=scenario.file,
        line=scenario.line,
        covers=scenario.covers,
        reason=str(stop),
        remedy=stop.remedy,
    )


def attempt(scenario: Scenario, session: Session, judging: Judging) -> Attempt:
    try:
        return _Runner(scenario, session, judging).run()
    finally:
        session.flush()


class _Runner(Walker):
    def __init__(self, scenario: Scenario, session: Session, judging: Judging) -> None:
        rig, accounts = session.rig, session.lease.values()
        account = {"throwaway": session.throwaway, "new": all(a.brand_new for a in accounts)}
        variables = {"tag": session.tag, "account": account, "patience": rig.limits.patience}
        super().__init__(scenario, rig.product, rig.facts, variables)
        self._session, self._judging = session, judging
        session.resends = scenario.resend
        self._findings: list[Finding] = []
        self._passed: set[str] = set()
        self._checked: set[str] = set()
        self._choices: dict[str, str] = {}
        self._left_out: Skip | None = None
        self._private: set[str] = set()
        """The variables that hold, or derive from, a private answer."""

    def run(self) -> Attempt:
        stop = self._until_stopped(self._main)
        path, session = self.path, self._session
        leftovers: list[str] = []
        session.begin_clean_up()
        for step in self.scenario.cleanup:
            # One step's miss must not keep the others from running.
            ended = self._until_stopped(partial(self.walk, [step], "cleanup."))
            if ended and not isinstance(ended, _Unmet):
                leftovers.append(f"whatever {step.file}:{step.line} cleans up: {ended}")
        if ended := self._until_stopped(lambda: leftovers.extend(session.clean_up())):
            leftovers.append(f"things tagged {session.tag}: {ended}")
        if session.harm and not any(found.check.endswith(":harm") for found in self._findings):
            self.path, stop = "cleanup", session.harm
            self._blame("harm", str(stop), (stop.requirement,))
        return Attempt(self._result(stop), tuple(leftovers), stop, path)

    def _main(self) -> None:
        if self.scenario.account is AccountKind.EMPTY:
            for role, account in self._session.lease.items():
                if not account.brand_new:
                    self._session.keeper.empty(role)
        self.begin()
        self.walk(self.scenario.steps)
        if not (self._session.last or self._passed or self._findings or self._choices):
            raise Skip("none of its requests and checks applied")
        if self._left_out and not (self._passed or self._findings):
            raise self._left_out

    def _until_stopped(self, work: Callable[[], None]) -> Stop | None:
        try:
            work()
        except _Failed:
            pass
        except ExpressionError as error:
            follows = self._findings or self.path.startswith("cleanup.")
            if not (isinstance(error, UnboundError) and follows):
                where = self.step or self.scenario
                return Undecided(f"{where.file}:{where.line}: {error}")
            if self._findings and all(found.warning for found in self._findings):
                return _Unmet("the rest of it builds on an advisory check that missed")
        except Stop as stop:
            again = isinstance(stop, Undecided) and stop.repeatable
            if isinstance(stop, Harm):
                self._blame("harm", str(stop), (stop.requirement,))
            elif isinstance(stop, Broken) or (again and self.path == self._judging.suspect):
                covers = self.step.covers if self.step else ()
                self._blame("answers", f"twice, while other calls worked: {stop}", covers)
            return stop
        except Exception as error:
            # Clean-up and the other scenarios must go on. The message may quote an answer.
            frame = traceback.extract_tb(error.__traceback__)[-1]
            place = f"{Path(frame.filename).name}:{frame.lineno}"
            return Undecided(f"a fault in the harness: {type(error).__name__} at {place}")
        return None

    def _blame(self, name: str, message: str, covers: Sequence[str]) -> None:
        line = (self.step or self.scenario).line
        self._add(f"{self.path}:{name}", Miss(message), covers, line, self._session.last, False)
        self._checked.update(covers)

    def _result(self, stop: Stop | None) -> Result:
        scenario, session, judging = self.scenario, self._session, self._judging
        wire = wire_findings(session, judging.catalogue, scenario.file, scenario.line)
        findings = excused(self._findings + wire, judging.excuses)
        failed = any(not found.warning for found in findings)
        if failed and not isinstance(stop, Harm) and session.keeper.disturbed():
            stop = Undecided("another run changed the account meanwhile; give each its own")
            findings, failed = (), False
        result = unrun(scenario, stop or Stop())
        # An excused failure must not hide that the rest of the scenario could not be judged.
        undecided = isinstance(stop, Undecided) and not any(found.fails for found in findings)
        if failed and not undecided:
            result = replace(result, outcome=Outcome.FAILED, reason="", remedy="")
        elif stop is None or isinstance(stop, Broken):
            # A call that broke and did not fail the scenario was advisory, and left a warning.
            result = replace(result, outcome=Outcome.PASSED)
        judged = result.outcome in (Outcome.PASSED, Outcome.FAILED)
        missed = {found.check for found in findings}
        complete = stop is None and not failed
        redact = session.rig.recorder.redactor.text
        return replace(
            result,
            reason=redact(result.reason),
            checked=tuple(sorted(self._checked | session.wire_checked)) if judged else (),
            findings=findings,
            stale=tuple(
                check
                for check in judging.excuses
                if check not in missed and (complete or check in self._passed)
            ),
            flaky=isinstance(stop, Undecided) and stop.flaky,
            choices=self._choices,
            seconds=round(session.elapsed, 4),
            tag=session.tag,
            accounts={role.value: account.name for role, account in session.lease.items()},
        )

    def perform(self, step: Step, path: str) -> None:
        with self._maybe_left_out(step):
            self._poll(step, path)

    def perform_together(self, step: Step, turns: Mapping[str, Scope]) -> None:
        request, calls = step.action, []
        assert isinstance(request, Request)
        with self._maybe_left_out(step):
            for variables in turns.values():
                self.scope.update(variables)
                calls.append((self.build(request), self.sender(request)))
            answered = self._session.ask_together(
                calls,
                judges_status=request.judges_status,
                from_private=not self._private.isdisjoint(step.inputs),
            )
            if request.save:
                self.scope[request.save] = [answer.variable() for answer, _ in answered]
            for (path, variables), (answer, record) in zip(turns.items(), answered, strict=True):
                self.path = path
                self.scope.update(variables, answer=answer.variable())
                self._private.update(step.binds if record.private else ())
                self._judge(step, path, answer, record)

    @contextmanager
    def _maybe_left_out(self, step: Step) -> Iterator[None]:
        try:
            yield
        except Skip as skip:
            if not step.optional:
                raise
            self._left_out = skip

    def _poll(self, step: Step, path: str) -> None:
        if step.within is None:
            self._once(step, path)
            return
        session, before = self._session, len(self._findings)
        seconds = self._seconds(step.within)
        deadline, delay = session.elapsed + seconds, 0.05
        while session.elapsed < deadline:
            try:
                self._once(step, path)
                if len(self._findings) == before:
                    return
            except (_Failed, _Unmet):
                pass
            del self._findings[before:]
            session.pause(max(0, min(delay, deadline - session.elapsed)))
            delay = min(delay * 1.5, 3)
        try:
            self._once(step, path)
        except _Unmet as unmet:
            raise Undecided(f"after {seconds:g} s, {unmet}; --max-wait allows longer") from None

    def _seconds(self, value: Any) -> float:
        seconds = fill(value, self.scope)
        if not isinstance(seconds, int | float) or not 0 <= seconds <= MAX_PAUSE:
            raise ExpressionError(f"a wait takes from 0 to {MAX_PAUSE} seconds")
        return seconds

    def _once(self, step: Step, path: str) -> None:
        session, action = self._session, step.action
        answer, record = _NO_ANSWER, None
        private = not self._private.isdisjoint(step.inputs)
        if isinstance(action, Request):
            answer = session.ask(
                self.build(action),
                self.sender(action),
                judges_status=action.judges_status,
                from_private=private,
            )
            record = session.last
            private = record is not None and record.private
            self.scope["answer"] = self.scope[action.save or "answer"] = answer.variable()
        if private:
            self._private.update(step.binds)
        elif isinstance(action, Request):
            self._private.difference_update(("answer", action.save))
        if isinstance(action, Pause):
            session.pause(self._seconds(action.seconds))
        elif isinstance(action, Observe):
            seen = {
                name: as_text(value) for name, value in fill(action.choices, self.scope).items()
            }
            for name, text in seen.items():
                shown = session.veil.text(text) if private else text
                self._choices[name] = session.rig.recorder.redactor.text(shown)[:200]
        self.arrange(step, path)
        self._judge(step, path, answer, record)

    def _judge(self, step: Step, path: str, answer: Answer, record: Record | None) -> None:
        for check in step.given:
            if miss := check.test(answer, self.scope):
                raise _Unmet(step.otherwise or miss.message)
        misses: list[tuple[Check, Miss]] = []
        for check in step.expect:
            try:
                miss = check.test(answer, self.scope)
            except UnboundError:
                if misses:
                    continue
                raise
            self._checked.update(check.covers)
            if miss:
                misses.append((check, miss))
            else:
                self._passed.add(f"{path}:{check.name}")
        if not misses:
            return
        covers = [name for check, _ in misses for name in check.covers]
        if reason := self._session.keeper.obstacle(answer, [m for _, m in misses], covers):
            raise Skip(reason, "--new-key-cmd CMD")
        private = not self._private.isdisjoint(step.reads)
        added = [
            self._add(f"{path}:{check.name}", miss, check.covers, check.line, record, private)
            for check, miss in misses
        ]
        excuses = self._judging.excuses
        fails = any(not found.warning and found.check not in excuses for found in added)
        if fails and not self._judging.exhaustive:
            raise _Failed

    def _add(
        self,
        check: str,
        miss: Miss,
        covers: Sequence[str],
        line: int,
        record: Record | None,
        private: bool,
    ) -> Finding:
        # A check with no call of its own is shown with the latest one, which it usually judges.
        record = record or self._session.last
        file = (self.step or self.scenario).file
        catalogue = self._judging.catalogue
        found = finding(
            self._session,
            check,
            miss,
            covers,
            catalogue,
            file=file,
            line=line,
            record=record,
            private=private,
        )
        self._findings.append(found)
        return found

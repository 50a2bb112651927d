"""The controller of pytest-xdist: the one guard, the turns on shared state, and the one report.

Messages arrive on execnet's threads, which must never wait, so a turn is a reply that is held back.
"""

import threading
import time
from contextlib import ExitStack
from dataclasses import replace

import pytest

from ..cli import launch
from ..engine import survey, tally
from ..engine.guard import Guard, Permissions
from ..engine.recorder import Line, Recorder, exchanges_file
from ..engine.stops import Interrupted, Skip
from ..errors import UsageError
from ..language.loader import Suite
from ..reporting.outputs import remove_renderings
from ..results import Outcome, Report, Result
from ..wire.secrets import Redactor
from . import messages, options, registry
from .closing import NOT_REACHED, Closing, early_end
from .messages import Admit, Channel, Done, Goodbye, Halt, Hello, Interrupt, Outline, Reply, Turn

_NAME = "plunge-conformance-controller"


class Controller:
    def __init__(self, config: pytest.Config) -> None:
        self._args = options.parse(config)
        self._changed = threading.Condition()
        self._held = ExitStack()
        self._started = time.monotonic()
        self._guard = Guard(Permissions())
        self._workers: list[Channel] = []
        self._present: set[Channel] = set()
        self._waiting: dict[Channel, Turn] = {}
        self._running: dict[Channel, Turn] = {}
        self._outline: Outline | None = None
        self._results: dict[str, Result] = {}
        self._parts: list[Report] = []
        self._lost: list[str] = []
        self._interrupted = self._over = False
        self._refusal = ""
        try:
            if config.getoption("dist") == "each":
                raise UsageError("--dist each would run each scenario more than once in one report")
            stream = self._held.enter_context(exchanges_file(self._args.out))
            remove_renderings(self._args.out)
        except UsageError as error:
            self._refusal, stream = str(error), None
        self._recorder = Recorder(stream, Redactor())

    @classmethod
    def of(cls, config: pytest.Config) -> "Controller":
        return registry.the(cls, config, _NAME)

    def receive(self, worker: Channel, text: str | None) -> None:
        """`text` is None when the worker's process has ended."""
        with self._changed:
            if text is None:
                self._lose(worker)
            elif reply := self._handle(worker, messages.read(text)):
                messages.send(worker, reply)
            self._give_turns()
            self._changed.notify_all()

    def _handle(self, worker: Channel, message: messages.Message) -> Reply | None:
        match message:
            case Hello() if self._refusal or self._over:
                return Reply(refusal=self._refusal or str(Interrupted()))
            case Hello():
                self._guard.permissions = message.permissions
                self._workers.append(worker)
                self._present.add(worker)
                return Reply(len(self._workers) - 1)
            case Outline():
                self._outline = self._outline or message
            case Turn():
                self._waiting[worker] = message
            case Admit():
                try:
                    self._guard.admit(message.impact, message.throwaway)
                except Skip as skip:
                    return Reply(refusal=str(skip), remedy=skip.remedy)
                return Reply()
            case Halt():
                self._guard.halted = message.reason
            case Done():
                self._running.pop(worker, None)
                self._results[message.result.id] = message.result
                self._record(message.exchanges)
            case Goodbye():
                self._present.discard(worker)
                self._parts.append(message.report)
                self._record(message.exchanges)
                self._lose(worker)
        return None

    def _record(self, lines: str) -> None:
        for line in map(Line.read, lines.splitlines()):
            self._recorder.write(line.seq, line.scenario, line.call, line.exchange, line.masked)

    def _lose(self, worker: Channel) -> None:
        self._waiting.pop(worker, None)
        if turn := self._running.pop(worker, None):
            self._lost.append(turn.scenario)
        self._present.discard(worker)

    def _give_turns(self) -> None:
        """In order of asking, so that one which needs the account alone is not kept waiting."""
        ahead = [turn.holds for turn in self._running.values()]
        for worker, turn in list(self._waiting.items()):
            room = len(self._running) < (self._args.jobs or len(self._workers))
            if self._interrupted or (room and not any(map(turn.holds.clashes, ahead))):
                self._running[worker] = self._waiting.pop(worker)
                messages.send(worker, Reply(refusal="interrupted" if self._interrupted else ""))
            ahead.append(turn.holds)

    def pytest_keyboard_interrupt(self, excinfo: pytest.ExceptionInfo[BaseException]) -> None:
        # pytest also raises a kind of KeyboardInterrupt to stop after -x.
        self._interrupted |= excinfo.type is KeyboardInterrupt

    @pytest.hookimpl(tryfirst=True)
    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        """Before pytest-xdist ends the workers, which would cut their clean-up short."""
        with launch.on_signals(lambda *_: self._tell_all(Interrupt(abandon=True))), self._changed:
            self._over = True
            self._tell_all(Interrupt())
            self._changed.wait_for(lambda: not self._running)
            # A worker that is busy with some other test has nothing to clean up.
            self._changed.wait_for(lambda: not self._present, timeout=5)
            self._held.close()
            self._recorder, recorder = Recorder(None, Redactor()), self._recorder
            if self._outline:
                report = self._report(session, self._outline, recorder)
                Closing.begin(session, report, self._args.out)

    def _tell_all(self, message: Interrupt) -> None:
        for worker in list(self._present):
            messages.send(worker, message)

    def _report(self, session: pytest.Session, outline: Outline, recorder: Recorder) -> Report:
        blank, parts = outline.report, self._parts
        connecting = [result for part in parts for result in part.results]
        known = {result.id: result for result in (*blank.results, *connecting)} | self._results
        for name in self._lost:
            known[name] = replace(known[name], outcome=Outcome.ERROR, reason="its worker died")
        results = list(known.values())
        tried = [result for result in results if result.id != survey.NAME]
        interrupted = self._interrupted or any(part.interrupted for part in parts)
        problems = [str(Interrupted())] if interrupted else [p for it in parts for p in it.problems]
        problems += early_end(session, sum(r.reason == str(NOT_REACHED) for r in results))
        problems = problems or tally.gaps(tried, require_complete=self._args.require_complete)
        problems += filter(None, [self._guard.halted])
        suite = Suite((), outline.requirements, outline.own, blank.suite_digest)
        standings = tally.requirements(suite, results)
        advice = "`plunge-conformance cleanup` removes what it can"
        return replace(
            blank,
            verdict=tally.verdict(results, problems),
            seconds=round(time.monotonic() - self._started, 3),
            interrupted=interrupted,
            coverage=tally.coverage(standings, results),
            problems=tuple(dict.fromkeys(problems)),
            leftovers=(
                *(left for part in parts for left in part.leftovers),
                *(f"whatever {name} had made; {advice}" for name in self._lost),
            ),
            calls=recorder.calls,
            model_runs=self._guard.model_runs,
            choices=tally.choices(results),
            latency=recorder.latency({tool["name"] for tool in blank.target.tools}),
            requirements=standings,
            results=tuple(results),
        )

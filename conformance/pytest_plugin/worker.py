"""A worker of pytest-xdist: it makes its own calls, with the controller's leave."""

import io
import queue
from dataclasses import replace

from ..engine.effects import Impact
from ..engine.guard import Guard
from ..engine.planner import Job
from ..engine.recorder import Recorder
from ..engine.run import Run
from ..engine.runner import unrun
from ..engine.scheduler import holds
from ..engine.stops import Skip
from ..errors import UsageError
from ..language.loader import Suite
from ..results import Result
from . import messages
from .closing import COMMAND, NOT_REACHED
from .messages import Admit, Done, Goodbye, Halt, Hello, Interrupt, Outline, Reply, Turn

_NUMBERS_EACH = 10**9
_GONE = Reply(refusal="pytest's controller has gone")


class Worker:
    def __init__(self, channel: messages.Channel, run: Run) -> None:
        self._channel, self._run = channel, run
        self._replies: queue.SimpleQueue[Reply] = queue.SimpleQueue()
        self._lines = io.StringIO()
        self._orphaned = False
        channel.setcallback(self._receive, endmarker=None)
        welcome = self.ask(Hello(run.options.permissions))
        if welcome.refusal:
            raise UsageError(welcome.refusal)
        recorder = _Recorder(self._lines, run.rig.recorder.redactor)
        recorder.offset = welcome.number * _NUMBERS_EACH
        run.rig = replace(run.rig, guard=_SharedGuard(self, run), recorder=recorder)

    def tell(self, message: messages.Message) -> bool:
        return not self._orphaned and messages.send(self._channel, message)

    def ask(self, message: messages.Message) -> Reply:
        return self._replies.get() if self.tell(message) else _GONE

    def introduce(self, suite: Suite) -> None:
        results = [unrun(scenario, NOT_REACHED) for scenario in suite.scenarios]
        report = self._run.report(COMMAND, suite, results)
        self.tell(Outline(report, dict(suite.requirements), suite.own))

    def wait_for_turn(self, job: Job) -> None:
        held = holds(job, unknown_in_turn=self._run.options.jobs is None)
        if self.ask(Turn(job.scenario.id, held)).refusal:
            self._stop()

    def hand_in(self, result: Result) -> None:
        self.tell(Done(result, self._take_lines()))

    def leave(self, suite: Suite, connecting: list[Result]) -> None:
        run = self._run
        report = run.report(COMMAND, suite, connecting)
        problems = tuple(map(run.rig.recorder.redactor.text, run.problems))
        self.tell(Goodbye(replace(report, problems=problems), self._take_lines()))

    def _take_lines(self) -> str:
        lines = self._lines.getvalue()
        self._lines.seek(0)
        self._lines.truncate()
        return lines

    def _receive(self, text: str | None) -> None:
        self._orphaned = text is None
        message = _GONE if text is None else messages.read(text)
        if isinstance(message, Interrupt) or text is None:
            self._stop()
        if isinstance(message, Interrupt) and message.abandon:
            self._run.interrupt()
        if isinstance(message, Reply):
            self._replies.put(message)

    def _stop(self) -> None:
        if not self._run.rig.stopping.is_set():
            self._run.interrupt()


class _Recorder(Recorder):
    """Each worker numbers its exchanges in a range of its own."""

    offset = 0

    def number(self) -> int:
        return self.offset + super().number()


class _SharedGuard(Guard):
    """Puts each call that has effects to the controller, which holds the run's one guard."""

    def __init__(self, worker: Worker, run: Run) -> None:
        self._worker = worker
        super().__init__(run.options.permissions)

    @property
    def halted(self) -> str:
        return self._halted

    @halted.setter
    def halted(self, reason: str) -> None:
        self._halted = reason
        if reason:
            self._worker.tell(Halt(reason))

    def admit(self, impact: Impact, throwaway: bool) -> None:
        super().admit(impact, throwaway)
        if impact.harmless:
            return
        reply = self._worker.ask(Admit(impact, throwaway))
        # Clean-up must go on without the controller, and it runs no model.
        if reply.refusal and (reply is not _GONE or impact.model_runs):
            raise Skip(reply.refusal, reply.remedy)

"""Trying cases of one context on a session: stage, call, judge, and put things back."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Any

from ..engine.accounts import Lease
from ..engine.run import Run
from ..engine.session import Session
from ..engine.stops import Harm, Interrupted, Skip, Stop, Undecided
from ..language.answers import Answer
from ..language.matchers import refuses_arguments
from ..wire.exchange import Cause, tool_call
from .edges import Edge
from .player import Missed, Player
from .rations import Ration
from .samples import FOUND, TAG
from .subjects import Arguments, Context, Step, Subject, Witness
from .validity import Reading, Validity
from .verdicts import SURVIVES, Judge, Kind, Verdict
from .writing import spelled

_FAILURES = {Cause.SERVER_ERROR: Kind.CRASH, Cause.CUT: Kind.CRASH, Cause.STALL: Kind.HANG}


@dataclass(frozen=True, slots=True)
class Trial:
    """How one case went. `quiet` says that it was refused, and seen to change nothing."""

    edge: Edge
    reading: Reading
    answer: Answer | None
    verdict: Verdict | None
    accepted: bool = False
    quiet: bool = False
    witnesses: tuple[Witness, ...] = ()


def looking(witnesses: tuple[Witness, ...]) -> list[Step]:
    return [
        {"call": w.tool, "with": spelled(w.arguments), "save": f"before{n}", "expect": SURVIVES}
        for n, w in enumerate(witnesses, 1)
    ]


def comparing(witnesses: tuple[Witness, ...]) -> list[Step]:
    def unchanged(view: str, number: int) -> dict[str, str]:
        condition = f"${{{view.format('answer')} == {view.format(f'before{number}')}}}"
        return {"the refused call changed nothing": condition}

    return [
        {
            "call": w.tool,
            "with": spelled(w.arguments),
            "expect": {"status": "any", "that": unchanged(w.view, n)},
        }
        for n, w in enumerate(witnesses, 1)
    ]


@contextmanager
def sessions(run: Run) -> Iterator[list[Session]]:
    """A list whose sessions are cleaned up and retired at the end, whatever happens."""
    opened: list[Session] = []
    try:
        yield opened
    finally:
        for session in opened:
            try:
                leftovers = session.clean_up()
            except Stop as stop:
                leftovers = [f"things tagged {session.tag}: {stop}"]
            run.retire(session, leftovers)


class Bench:
    """Not for several threads. Its methods raise `Skip` for what may not be sent."""

    def __init__(
        self,
        run: Run,
        opened: list[Session],
        lease: Lease,
        subject: Subject,
        context: Context,
        ration: Ration,
        control: Answer | None,
    ) -> None:
        self._run, self._opened, self._lease = run, opened, lease
        self._subject, self._context, self._ration = subject, context, ration
        self._judge = Judge(subject, self._refuses, self._neighbour, control)
        self._witnesses: tuple[Witness, ...] | None = None
        self._open()

    def _open(self) -> None:
        name = f"fuzz/{self._subject.name}"
        self._session = Session(self._run.rig, name, self._run.tags.draw(), self._lease)
        self._opened.append(self._session)
        self._player = Player(self._session)
        self._stage = self._player.compile(self._context.stage)
        self._staged = self._looked = self._private = False
        self._watch(self._witnesses or ())

    def _watch(self, witnesses: tuple[Witness, ...]) -> None:
        self._look = self._player.compile(looking(witnesses))
        self._compare = self._player.compile(comparing(witnesses))

    def _refuses(self, answer: Answer) -> bool:
        return refuses_arguments(answer, self._run.rig.product.dialect.refuses)

    def attempt(self, edge: Edge) -> Trial:
        reading = Reading(Validity.OPEN)
        try:
            self._prepare()
            arguments = self._real(edge.value)
            reading = self._subject.reader.read(arguments)
            return self._attempt(edge, arguments, reading)
        except Harm as harm:
            verdict = Verdict(Kind.HARM, SURVIVES, f"{harm.requirement}: {harm}")
            return Trial(edge, reading, None, verdict)

    def _attempt(self, edge: Edge, arguments: Arguments, reading: Reading) -> Trial:
        session, invalid = self._session, reading.validity is Validity.INVALID
        changes = not session.impact(tool_call(self._subject.name, arguments)).harmless
        if watched := invalid and changes and bool(self._subject.witnesses):
            self._look_before()
        session.wire_problems.clear()
        answer = self._send(arguments, valid=not invalid)
        accepted, trouble = self._judge.accepted(answer), answer.exchange.trouble
        malformed = next(iter(session.wire_problems), None)
        moved = watched and not accepted and not trouble and self._moved()
        if changes and not invalid:
            self._looked = False
        if changes and (accepted or moved or trouble):
            self._restore(arguments)
        if trouble and trouble.cause not in _FAILURES:
            raise Skip(f"its answer says nothing of the arguments ({trouble.cause})")
        if trouble:
            verdict: Verdict | None = Verdict(_FAILURES[trouble.cause], SURVIVES, trouble.cause)
        elif moved:
            verdict = Verdict(Kind.CHANGED, SURVIVES)
        else:
            verdict = self._judge.verdict(edge, reading, answer)
        if malformed and not trouble and (verdict is None or verdict.kind is Kind.RAISED):
            verdict = Verdict(Kind.WIRE, SURVIVES, str(malformed))
        quiet = watched and not accepted and not moved
        return Trial(edge, reading, answer, verdict, accepted, quiet, self._witnesses or ())

    def _prepare(self) -> None:
        if self._stage and not self._staged:
            self._ration.admit(self._context.staging, self._session, valid=True)
            try:
                self._player.walk(self._stage)
            except Missed:
                raise Skip("the account could not be prepared for it") from None
            last = self._session.last
            self._private = "found" in self._player.scope and last is not None and last.private
            self._staged = True

    def _real(self, value: Any) -> Any:
        if isinstance(value, dict):
            return {self._real(name): self._real(member) for name, member in value.items()}
        if isinstance(value, list):
            return [self._real(item) for item in value]
        if value == FOUND:
            return self._player.scope["found"]
        return value.replace(TAG, self._session.tag) if isinstance(value, str) else value

    def _send(self, arguments: Arguments, *, valid: bool) -> Answer:
        session, call = self._session, tool_call(self._subject.name, arguments)
        impact = session.impact(call)
        self._ration.admit(impact, session, valid=valid)
        answer = session.send(call, from_private=self._private)
        if trouble := answer.exchange.trouble:
            if session.rig.stopping.is_set():
                raise Interrupted
            # A firewall may answer awkward text with 403, and the key is none the worse for it.
            alive = (session.send(control) for control in session.rig.facts.controls[:2])
            down = trouble.cause in (Cause.UNREACHABLE, Cause.RATE_LIMITED)
            if down or all(other.exchange.trouble for other in alive):
                raise Undecided(trouble.message, outage=True)
        return answer

    def _neighbour(self, value: Arguments) -> Answer | None:
        with suppress(Skip):
            self._prepare()
            arguments = self._real(value)
            answer = self._send(arguments, valid=False)
            changes = not self._session.impact(tool_call(self._subject.name, arguments)).harmless
            if changes and not self._refuses(answer):
                self._restore(arguments)
            return None if answer.exchange.trouble else answer
        return None

    def _look_before(self) -> None:
        if self._witnesses is None:
            self._witnesses = tuple(filter(self._is_steady, self._subject.witnesses))
            self._watch(self._witnesses)
        if not self._looked:
            with suppress(Missed):
                self._player.walk(self._look)
            self._looked = True

    def _is_steady(self, witness: Witness) -> bool:
        try:
            self._player.play(looking((witness,)) + comparing((witness,)))
        except (Missed, Undecided, Skip):
            return False
        return True

    def _moved(self) -> bool:
        try:
            self._player.walk(self._compare)
        except Missed:
            return True
        return False

    def _restore(self, arguments: Arguments) -> None:
        self._looked = False
        if self._context.once:
            self._open()
            return
        for undoing in self._subject.reset(arguments):
            self._session.send(tool_call(self._subject.name, self._real(undoing)))
            self._staged = False

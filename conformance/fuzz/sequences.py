"""Playing a machine's sequences, and shrinking one that fails to its shortest."""

import math
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice

from ..engine.effects import Effect, Impact
from ..engine.stops import Broken, Harm, Interrupted, Skip, Stop, Undecided
from ..language.model import AccountKind
from . import shrinking
from .bench import sessions
from .campaign import Campaign
from .claims import Claim
from .drawing import Drawing
from .player import Missed, Player
from .rations import LASTING
from .stateful import Machine, Move, Terms, generate
from .subjects import Step

_MOST_CLAIMS = 3
_SIDE_BY_SIDE = 4
_PLENTY = 1000
_PAID = Impact(frozenset({Effect.PERMANENT, Effect.CREDITS}))


@dataclass(frozen=True, slots=True)
class _Failure:
    """`moves` end with the one that failed. `harm` and `wire` are as in a `Claim`."""

    moves: list[Move]
    covers: tuple[str, ...]
    harm: str = ""
    wire: str = ""


class Sequences:
    def __init__(self, campaign: Campaign, machine: Machine) -> None:
        self._campaign, self.machine = campaign, machine
        self._name = f"fuzz/{machine.phase}/{machine.name}"
        self._entry = campaign.card.entry(self._name, machine.title, machine.covers)
        self._failures: list[_Failure] = []
        self._stories: list[list[str]] = []

    def may_run(self) -> bool:
        run = self._campaign.run
        missing = next(filter(None, (run.rig.facts.features[n] for n in self.machine.needs)), None)
        seat = run.accounts.seat(AccountKind.ANY, changes=True, second=False)
        if objection := missing or run.rig.guard.objection(self.machine.impact, seat.throwaway):
            self._stopped(objection)
        return not objection

    def run(self, drawing: Drawing) -> None:
        campaign, machine = self._campaign, self.machine
        if not self.may_run():
            return
        try:
            if end := campaign.stop:
                raise end
            terms, count = self._terms()
        except Stop as stop:
            self._stopped(stop)
            return
        if machine.schema:
            halfway = (time.monotonic() + campaign.until) / 2
            drawn = drawing.take(machine.title, lambda: time.monotonic() < halfway)
            if drawn.gap:
                campaign.card.untested(machine.tool, "", "bodies from Schemathesis", drawn.gap)
            made = iter(machine.scripted(drawn.values))
        else:
            made = generate(machine, terms, count, campaign.plan.seed)
        width = _SIDE_BY_SIDE if terms.new else 1
        while len(self._stories) < _MOST_CLAIMS and (batch := list(islice(made, width))):
            campaign.in_parallel([partial(self._search, moves, terms) for moves in batch])
            if self._failures:
                self._pursue(min(self._failures, key=lambda f: (len(f.moves), repr(f))), terms)
                self._failures.clear()
            if end := campaign.stop:
                campaign.card.untested(machine.tool, "", f"further {machine.phase} sequences", end)
                self._stopped(end)
                return
        if not self._entry.skips:
            self._entry.skip(Skip("the cap on model runs is used up", "--max-model-runs N"))

    def _terms(self) -> tuple[Terms, int]:
        run, machine = self._campaign.run, self.machine
        second = False
        with suppress(Skip):
            second = run.accounts.seat(AccountKind.ANY, changes=True, second=True).second
        seat, guard = run.accounts.seat(AccountKind.ANY, changes=True, second=second), run.rig.guard
        count = math.ceil(machine.sequences * self._campaign.plan.effort)
        cap = guard.permissions.max_model_runs
        runs, lasting = 0 if guard.objection(_PAID, seat.throwaway) else _PLENTY, _PLENTY
        if Effect.PERMANENT in machine.impact.effects:
            if cap is not None and runs:
                # The rest is for the next machine, and for shrinking.
                share = (cap - guard.model_runs) // 3
                count = max(1, min(count, share // 6))
                runs = share // count
            if not seat.throwaway:
                count, lasting = 1, LASTING
        blank = seat.own or (seat.throwaway and machine.wants_blank)
        features = frozenset(run.rig.facts.present)
        terms = Terms(second, seat.throwaway, seat.own, blank, features, runs, lasting)
        if blank and machine.wants_blank:
            with sessions(run) as opened:
                opened.append(run.session(self._name, seat))
                terms = replace(terms, known=machine.survey(opened[0]))
        return terms, count

    def _search(self, moves: list[Move], terms: Terms) -> None:
        if failure := self._play(moves, terms, searching=True):
            self._failures.append(failure)

    def _play(self, moves: list[Move], terms: Terms, *, searching: bool = False) -> _Failure | None:
        run, model, made = self._campaign.run, self.machine.model(terms), []
        second = any(move.who for move in moves)
        with sessions(run) as opened:
            seat = run.accounts.seat(AccountKind.ANY, changes=True, second=second)
            opened.append(session := run.session(self._name, seat))
            session.resends = self._resends(terms)
            player = Player(session)
            try:
                for role in session.lease if terms.blank and not terms.new else ():
                    session.keeper.empty(role)
                for move in moves:
                    if searching and self._campaign.stop:
                        break
                    if steps := model.apply(move):
                        made.append(move)
                        player.play(steps)
                        if wire := next(iter(session.wire_problems), None):
                            return _Failure(made, (wire.requirement,), wire=str(wire))
            except Missed as missed:
                return _Failure(made, missed.covers)
            except Broken:
                return _Failure(made, ("fuzz.answers",))
            except Harm as harm:
                return _Failure(made, (harm.requirement,), str(harm))
            except Stop as stop:
                if searching:
                    self._stopped(stop)
            finally:
                with self._campaign.card.lock:
                    self._entry.checked |= player.checked
                    self._entry.judged |= bool(player.checked)
        return None

    def _resends(self, terms: Terms) -> bool:
        return terms.throwaway or self.machine.impact.effects == {Effect.WRITE}

    def _stopped(self, stop: Stop) -> None:
        if isinstance(stop, Skip):
            self._entry.skip(stop)
        elif isinstance(stop, Undecided) and stop.outage:
            self._campaign.give_up(stop)
        elif not isinstance(stop, Interrupted) and stop is not self._campaign.run.halt:
            self._entry.error = self._campaign.run.rig.recorder.redactor.text(str(stop))

    def _pursue(self, failure: _Failure, terms: Terms) -> None:
        campaign, machine = self._campaign, self.machine
        may_go_on, failures = campaign.shrinking(), [failure]
        guard, cap = campaign.run.rig.guard, campaign.run.rig.guard.permissions.max_model_runs
        paid = Effect.PERMANENT in machine.impact.effects

        def fails(moves: list[Move]) -> list[Move] | None:
            spent = paid and cap is not None and guard.model_runs + 2 * terms.model_runs > cap
            if spent or not may_go_on():
                raise Stop
            again = self._play(moves, terms)
            failures.extend([again] if again else [])
            return again.moves if again else None

        def smaller(moves: list[Move]) -> Iterator[list[Move]]:
            yield from shrinking.shorter(moves)
            yield from machine.simpler(moves)

        # Each try would leave more on a person's account for good, or do the same harm again.
        if not failure.harm and (terms.throwaway or not paid):
            with suppress(Stop):
                shrinking.shrunk(failure.moves, smaller, fails)
            with suppress(Stop):
                plain = replace(terms, new=False, blank=False, known={})
                if terms.blank and may_go_on() and (again := self._play(failures[-1].moves, plain)):
                    terms = plain
                    failures.append(again)
        least = failures[-1]
        story = [move.rule for move in least.moves]
        told = any(story[:-1] == earlier[:-1] for earlier in self._stories)
        self._stories.append(story)
        if not told:
            campaign.desk.settle(self._claim(least, terms))

    def _claim(self, failure: _Failure, terms: Terms) -> Claim:
        model, machine = self.machine.model(terms), self.machine
        steps: list[Step] = [step for move in failure.moves for step in model.apply(move)]
        story = ", ".join(move.rule for move in failure.moves[-12:])
        blank = AccountKind.EMPTY if machine.wants_blank and not terms.new else AccountKind.NEW
        return Claim(
            result=self._name,
            cause=failure.wire or failure.covers[0],
            title=f"{machine.name} goes wrong at the end of: {story}",
            steps=tuple(steps),
            covers=failure.covers,
            account=blank if terms.blank else AccountKind.ANY,
            needs=tuple(dict.fromkeys((*machine.needs, *model.needs))),
            resend=failure.covers == ("fuzz.answers",) and self._resends(terms),
            wire=bool(failure.wire),
            harm=failure.harm,
        )

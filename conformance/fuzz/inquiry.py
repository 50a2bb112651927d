"""Following up a tool's suspect cases: group them by cause, shrink one of each, and claim it."""

from dataclasses import dataclass, replace
from functools import partial

from ..engine.stops import Skip, Stop
from ..language.model import AccountKind
from ..wire.exchange import Cause
from . import shrinking
from .bench import Trial, comparing, looking
from .claims import Claim
from .edges import MEMBER, Edge
from .lanes import Ground, Lane
from .rations import is_dear
from .subjects import Arguments, Step
from .validity import Validity, place
from .verdicts import SURVIVES, Kind, Verdict
from .writing import spelled

MOST_CLAIMS = 12
"""For one tool and kind. A server that validates nothing has hundreds of causes."""
_CHECKS = {
    Kind.REFUSED: "accepts-valid",
    Kind.ACCEPTED: "refuses-invalid",
    Kind.CHANGED: "refuses-invalid",
}
_ONE_A_TOOL = (Kind.CHANGED, Kind.RAISED, Kind.HARM)


@dataclass(frozen=True, slots=True)
class _Root:
    """The smallest failing case changes `parameters`. With none, all of `ground` fails."""

    kind: Kind
    detail: str
    parameters: frozenset[str]
    ground: Ground


class Inquiry:
    def __init__(self, lane: Lane) -> None:
        self._lane = lane
        self._causes: list[_Root] = []
        self._doubts = 0

    def follow_up(self) -> None:
        lane = self._lane
        # Threads report in any order, and the same suspect must come first in every run.
        suspects = sorted(
            lane.suspects,
            key=lambda s: (lane.grounds.index(s[0]), s[1].edge.path == (), ascii(s[1].edge.value)),
        )
        suspects.sort(key=lambda s: len(s[0].changes(s[1].edge.value)))
        lane.suspects.clear()
        for ground, trial in suspects:
            assert trial.verdict is not None
            if lane.campaign.run.halt or self._explained(ground, trial, trial.verdict):
                continue
            # A counter or a log that grows with every call is no state that a refusal changed.
            if trial.verdict.kind is Kind.CHANGED and not (lane.quiet or lane.subject.strict):
                continue
            if trial.verdict.kind is Kind.HANG and self._may_be_slow(ground):
                seconds = lane.campaign.run.rig.limits.timeout
                lane.entries["answers"].error = (
                    f"ordinary arguments got no answer in {seconds:.3g} s; "
                    "give --timeout to say how slow the tool may be"
                )
            else:
                self._pursue(ground, trial, trial.verdict)

    def _may_be_slow(self, ground: Ground) -> bool:
        """A timeout that we shortened ourselves only counts beside an answer that came in time."""
        answered = ground.control is not None and ground.control.exchange.trouble is None
        return bool(self._lane.campaign.plan.short_timeout) and not answered

    def _explained(self, ground: Ground, trial: Trial, verdict: Verdict) -> bool:
        same = [cause for cause in self._causes if cause.kind is verdict.kind]
        if len(same) >= (1 if verdict.kind in _ONE_A_TOOL else MOST_CLAIMS):
            return True
        if verdict.kind in (Kind.ACCEPTED, Kind.WIRE):
            details = _breaches(trial) if verdict.kind is Kind.ACCEPTED else [verdict.detail]
            return any(cause.detail in details for cause in same)
        changed = _changed(ground, trial.edge)
        return any(
            cause.parameters <= changed if cause.parameters else cause.ground is ground
            for cause in same
        )

    def _pursue(self, ground: Ground, trial: Trial, verdict: Verdict) -> None:
        lane, kind = self._lane, verdict.kind
        impact = lane.impact(ground.context, trial.edge.value)
        throwaway = lane.seat(changes=not impact.harmless).throwaway
        dear = is_dear(impact, throwaway)
        nearest = least = trial
        if not dear and kind not in (Kind.HANG, Kind.HARM) and verdict.alibi is None:
            nearest, least = self._shrunk(ground, trial)
        verdict = least.verdict or verdict
        changed = sorted(_changed(ground, nearest.edge))
        detail = _breaches(least)[0] if kind is Kind.ACCEPTED else verdict.detail
        known = [name for name in changed if name in lane.subject.schema.get("properties", changed)]
        where = ", ".join(known) or ("an unknown member" if changed else ground.context.name)
        cause = {Kind.ACCEPTED: f"accepted {detail}", Kind.WIRE: detail}.get(kind)
        cause = cause or kind.name.lower() + ("" if kind in _ONE_A_TOOL else f" {where}")
        what = detail if kind in (Kind.ACCEPTED, Kind.WIRE) else where
        if trial.edge.path and kind is not Kind.ACCEPTED:
            what = f"{place(trial.edge.path)}: {trial.edge.label}"
        check = _CHECKS.get(kind, "answers")
        covers: tuple[str, ...] = (f"fuzz.{check}",)
        if kind in _CHECKS and (blamed := detail.partition(":")[0] or "".join(known[:1])):
            covers += lane.subject.covers(blamed, valid=kind is Kind.REFUSED)
        elif kind in (Kind.WIRE, Kind.HARM):
            covers += (detail.partition(":")[0],)
        confirmed = lane.campaign.desk.settle(
            Claim(
                result=f"fuzz/{lane.subject.name}/{check}",
                cause=cause,
                title=f"{lane.subject.name}: {kind} ({what})",
                steps=self._steps(ground, least, verdict),
                covers=("fuzz.handles-errors",) if kind is Kind.RAISED else covers,
                account=AccountKind.EXISTING if impact.harmless else AccountKind.ANY,
                resend=kind in (Kind.CRASH, Kind.HANG)
                and not impact.harmless
                and (throwaway or not dear),
                wire=kind is Kind.WIRE,
                harm=detail.partition(": ")[2] if kind is Kind.HARM else "",
                doubtful=kind in (Kind.HANG, Kind.RAISED)
                or (kind is Kind.CHANGED and not lane.subject.strict)
                # What an earlier case left behind may be the reason, as with a duplicate.
                or (kind is Kind.REFUSED and not impact.harmless),
                casualty=verdict.detail == Cause.CUT,
            )
        )
        # A call that only fell with another must not stand for the one that brought it down.
        self._doubts += not confirmed
        if confirmed or dear or self._doubts > MOST_CLAIMS:
            self._causes.append(_Root(kind, detail, frozenset(changed), ground))

    def _shrunk(self, ground: Ground, trial: Trial) -> tuple[Trial, Trial]:
        """The failing case nearest to the filler, and that without the members it can lose."""
        lane, may_go_on = self._lane, self._lane.campaign.shrinking()
        changes = not lane.impact(ground.context, trial.edge.value).harmless
        failing = [trial]

        def fails(arguments: Arguments) -> Arguments | None:
            impact = lane.impact(ground.context, arguments)
            if not may_go_on():
                raise Stop
            if impact.model_runs or not (changes or impact.harmless):
                return None
            try:
                again = bench.attempt(Edge(trial.edge.label, arguments, path=trial.edge.path))
            except Skip:
                return None
            if not _fails_alike(trial, again):
                return None
            failing.append(again)
            return arguments

        nearest = None
        with lane.bench(ground, changes=changes) as bench:
            try:
                # A case with one change at a declared bound is as near as it gets.
                if not trial.edge.path or trial.reading.validity is not Validity.INVALID:
                    shrinking.shrunk(
                        trial.edge.value, partial(shrinking.toward, ground.filler), fails
                    )
                nearest = failing[-1]
                shrinking.shrunk(nearest.edge.value, shrinking.without_members, fails)
            except Stop:
                pass
        return nearest or failing[-1], failing[-1]

    def _steps(self, ground: Ground, trial: Trial, verdict: Verdict) -> tuple[Step, ...]:
        def call(arguments: Arguments, expect: Step) -> Step:
            return {"call": self._lane.subject.name, "with": spelled(arguments), "expect": expect}

        steps = [call(trial.edge.value, verdict.expect)]
        if verdict.alibi is not None:
            steps = [call(verdict.alibi, SURVIVES), {"when": "${not answer.ok}", **steps[0]}]
        if verdict.kind is Kind.CHANGED:
            steps = [*looking(trial.witnesses), *steps, *comparing(trial.witnesses)]
        return (*ground.context.stage, *steps)


def _changed(ground: Ground, edge: Edge) -> set[str]:
    """The parameters to blame. A listed value may be one that the filler holds already."""
    chosen = edge.path[:1] if edge.label == MEMBER else ()
    return {str(change[0]) for change in ground.changes(edge.value)} or set(map(str, chosen))


def _breaches(trial: Trial) -> tuple[str, ...]:
    return trial.reading.breaches or (f"{place(trial.edge.path)}: type",)


def _fails_alike(first: Trial, second: Trial) -> bool:
    if first.verdict is None or second.verdict is None:
        return False
    alike = replace(first.verdict, expect={}) == replace(second.verdict, expect={})
    return alike and set(second.reading.breaches) <= set(first.reading.breaches)

"""The phases that send single calls: boundaries first, and then generated input."""

import math
import random
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import partial

from ..engine.stops import Skip
from . import cases
from .campaign import Campaign
from .drawing import Drawing, Order
from .edges import Edge, Tier
from .inquiry import Inquiry
from .lanes import FILLER, Ground, Lane
from .samples import variants
from .subjects import Subject

Source = Callable[[Lane, Ground], Iterable[Edge]]
Batch = Callable[[], None]

_BATCH, _TOOLS_AT_A_TIME = 60, 12
_DRAWN_A_PARAMETER, _MOST_DRAWN = 16, 120
_MIXES_A_VALUE = 6


class Inputs:
    def __init__(self, campaign: Campaign, subjects: Sequence[Subject]) -> None:
        self._campaign = campaign
        self.lanes = [Lane(campaign, subject) for subject in subjects]
        self._inquiries = {lane: Inquiry(lane) for lane in self.lanes}
        self._settled = False

    def likeliest(self) -> None:
        self._settle()
        self._round(self.lanes, partial(self._edges, None), fixed=True)

    def boundaries(self, drawing: Drawing) -> None:
        """All but the likeliest, which have had the machine to themselves."""
        drawing.start()
        for tier in Tier:
            self._round(self.lanes, partial(self._edges, tier), fixed=True)
        self._round(self.lanes, self._pairs, fixed=True, paid=False)
        for lane in self.lanes:
            lane.whole.judged = lane.entries["answers"].judged and not lane.whole.skips
            for entry in lane.entries.values():
                entry.repeatable = not lane.cut_short
                if not entry.skips:
                    entry.skip(Skip("its schema leaves no such arguments that can be judged"))

    def _settle(self) -> None:
        """Choose each context's filler."""
        if not self._settled:
            self._settled = True
            self._round(self.lanes, _fillers, fixed=True)

    def _edges(self, tier: Tier | None, lane: Lane, ground: Ground) -> list[Edge]:
        """Before any tier comes each boundary once, in the first context that uses it.

        A bound comes once more, in the first context that changes something.
        """
        changing = [g for g in lane.grounds if not lane.impact(g.context, g.filler).harmless]

        def leads(edge: Edge, among: Sequence[Ground]) -> bool:
            users = [g for g in among if edge.path and edge.path[0] in g.filler]
            return ground in (users or among)[:1]

        def rank(edge: Edge) -> Tier | None:
            first = edge.tier is not Tier.TEXT and leads(edge, lane.grounds)
            again = edge.tier is Tier.BOUNDS and leads(edge, changing)
            return None if first or again else edge.tier

        # Should paid calls run out, they have gone to the bounds of what the action itself takes.
        def urgency(edge: Edge) -> tuple[object, ...]:
            used = bool(edge.path) and edge.path[0] in ground.filler
            return edge.tier, "maximum" not in edge.label, not used

        return sorted((e for e in lane.sendable(ground, gaps=True) if rank(e) is tier), key=urgency)

    def _pairs(self, lane: Lane, ground: Ground) -> list[Edge]:
        most = int(lane.subject.pairs * self._campaign.plan.effort) // len(lane.grounds)
        return cases.pairs(lane.subject, ground.filler, lane.sendable(ground), most)

    def orders(self) -> dict[str, Order]:
        """The values to generate for each tool that takes any and can be called at all."""
        return {
            lane.subject.name: Order(lane.subject.schema, count)
            for lane in self.lanes
            if (count := self._wanted(lane))
        }

    def _wanted(self, lane: Lane) -> int:
        if all(lane.objection(g.context, g.filler, paid=False) for g in lane.grounds):
            return 0
        parts = variants(lane.subject.schema)
        parameters = {name for part in parts for name in part.get("properties", ())}
        count = min(_MOST_DRAWN, _DRAWN_A_PARAMETER * len(parameters))
        return math.ceil(count * self._campaign.plan.effort)

    def generated(self, drawing: Drawing) -> None:
        campaign = self._campaign

        def patient() -> bool:
            campaign.show()
            return not campaign.stop

        self._settle()
        for lane in (lane for lane in self.lanes if lane.subject.name in drawing):
            drawn = drawing.take(lane.subject.name, patient)
            if drawn.gap:
                campaign.card.untested(drawn.name, "", "values from Schemathesis", drawn.gap)
            self._round([lane], partial(self._mixes, drawn.values), fixed=False, paid=False)

    def _mixes(self, drawn: list[dict[str, object]], lane: Lane, ground: Ground) -> list[Edge]:
        number, total = lane.grounds.index(ground), len(lane.grounds)
        chance = random.Random(f"{self._campaign.plan.seed} {lane.subject.name} {number}")
        count = _MIXES_A_VALUE * self._wanted(lane) // total + 1
        mixes = cases.generated(
            lane.subject, ground.filler, lane.sendable(ground), drawn, chance, count
        )
        whole = (Edge(cases.GENERATED, value) for value in drawn[number::total])
        return list({repr(edge.value): edge for edge in (*whole, *mixes)}.values())

    def _round(
        self, lanes: Sequence[Lane], source: Source, *, fixed: bool, paid: bool = True
    ) -> None:
        for start in range(0, len(lanes), _TOOLS_AT_A_TIME):
            some = lanes[start : start + _TOOLS_AT_A_TIME]
            self._send(some, source, fixed=fixed, paid=paid)
            for lane in some:
                self._inquiries[lane].follow_up()

    def _send(self, lanes: Sequence[Lane], source: Source, *, fixed: bool, paid: bool) -> None:
        """Reads run side by side. A tool's writes take turns, and so do all of unknown effect."""
        reads: list[Batch] = []
        queues: dict[str, list[Batch]] = defaultdict(list)
        for lane in lanes:
            for ground in lane.grounds:
                # A big schema takes long even to list.
                if stop := self._campaign.stop:
                    lane.leave_out(Edge("further cases"), stop, fixed=fixed)
                    continue
                harmless, changing, unknown = [], [], False
                for edge in source(lane, ground):
                    impact = lane.impact(ground.context, edge.value)
                    if edge.gap:
                        lane.note_gap(edge, edge.gap)
                    elif impact.harmless:
                        harmless.append(edge)
                    elif objection := lane.objection(ground.context, edge.value, paid=paid):
                        lane.leave_out(edge, objection, fixed=fixed and paid)
                    else:
                        changing.append(edge)
                        unknown |= bool(impact.unknown)
                work = partial(lane.work, ground, fixed=fixed)
                for start in range(0, len(harmless), _BATCH):
                    reads.append(partial(work, harmless[start : start + _BATCH], changes=False))
                shared = not lane.seat(changes=True).own
                for start in range(0, len(changing), _BATCH):
                    batch = partial(work, changing[start : start + _BATCH], changes=True)
                    queues["" if shared or unknown else lane.subject.name].append(batch)
        self._campaign.in_parallel([*(partial(_in_turn, q) for q in queues.values()), *reads])


def _in_turn(batches: Sequence[Batch]) -> None:
    for batch in batches:
        batch()


def _fillers(_: Lane, ground: Ground) -> list[Edge]:
    return [Edge(FILLER, value) for value in ground.context.fillers]

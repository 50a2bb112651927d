"""A fuzzing run from start to report: the phases in order, within the time allowed."""

import threading
import time
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from ..engine.baseline import Baseline
from ..engine.run import Run
from ..engine.stops import Interrupted, Undecided
from ..errors import UsageError
from ..language import catalogue
from ..language.formats import suggestion
from ..language.loader import Suite
from ..results import Probed, Report, Requirement, Result
from .campaign import Campaign
from .claims import Desk
from .drawing import Drawing
from .inputs import Inputs
from .scorecard import OUT_OF_TIME, Scorecard
from .sequences import Sequences
from .subjects import Playbook

CATALOGUE = Path(__file__).parent / catalogue.NAME
_WEIGHTS = {"boundaries": 10, "generated": 3, "stateful": 5, "rest": 1}
"""A phase may use its share of the time that is left, and hands on what it does not."""
_BODIES = 40


@dataclass(frozen=True, slots=True)
class Plan:
    """`started` is on the monotonic clock. With no `tools`, all are fuzzed."""

    started: float
    max_time: float
    effort: float
    phases: Collection[str]
    tools: Collection[str] = ()


class Fuzzer:
    """`known` holds the requirements that the playbook names."""

    def __init__(
        self,
        run: Run,
        playbook: Playbook,
        known: Mapping[str, Requirement],
        baseline: Baseline,
        progress: Callable[[str], None],
    ) -> None:
        assert run.options.out is not None
        self._run, self._playbook, self._baseline = run, playbook, baseline
        self._progress, self._card = progress, Scorecard()
        own = catalogue.merge([catalogue.read(CATALOGUE)])
        self._suite = Suite((), {**own, **known}, frozenset(own), "")
        self._desk = Desk(run, self._card, self._suite.requirements, baseline, run.options.out)

    def fuzz(self, plan: Plan) -> list[Result]:
        run, end = self._run, plan.started + plan.max_time
        alarm = threading.Timer(end - time.monotonic(), run.expire)
        alarm.daemon = True
        alarm.start()
        closing = end - plan.max_time / 10
        seed = run.options.seed or 0
        campaign = Campaign(run, self._card, self._desk, seed, plan.effort, closing, self._progress)
        try:
            if run.connect():
                self._phases(campaign, plan)
        except Interrupted:
            pass
        except Undecided as stop:
            campaign.give_up(stop)
        finally:
            alarm.cancel()
        if run.halt and not run.problems and isinstance(run.halt, Undecided):
            run.problems.append(str(run.halt))
        return self._card.results(self._baseline, run.halt or OUT_OF_TIME)

    def _phases(self, campaign: Campaign, plan: Plan) -> None:
        facts = self._run.rig.facts
        for name in set(plan.tools) - facts.tools.keys():
            raise UsageError(f"--tool: the server lists no `{name}`{suggestion(name, facts.tools)}")
        tools = [tool for name, tool in facts.tools.items() if name in (plan.tools or [name])]
        single = {"boundaries", "generated"} & set(plan.phases)
        inputs = Inputs(campaign, [self._playbook.subject(t, facts) for t in tools if single])
        machines = [
            Sequences(campaign, machine)
            for machine in self._playbook.machines(facts)
            if machine.phase in plan.phases and machine.tool in (plan.tools or facts.tools)
        ]
        with ExitStack() as stack:

            @cache
            def drawing() -> Drawing:
                counts = inputs.orders() if "generated" in plan.phases else {}
                schemas = {lane.subject.name: lane.subject.schema for lane in inputs.lanes}
                for machine in (each.machine for each in machines if not each.objection()):
                    if machine.schema:
                        counts[machine.title], schemas[machine.title] = _BODIES, machine.schema
                return stack.enter_context(Drawing(schemas, counts, campaign.seed))

            busy = single | {each.machine.phase for each in machines if not each.objection()}
            for position, phase in enumerate(_WEIGHTS):
                later = [name for name in list(_WEIGHTS)[position + 1 :] if name in busy]
                share = _WEIGHTS[phase] / sum(_WEIGHTS[name] for name in (phase, *later))
                _begin(campaign, phase, share, campaign.closing - plan.max_time / 10)
                if phase == "boundaries" and phase in single:
                    inputs.boundaries(meanwhile=drawing)
                elif phase == "generated" and phase in single:
                    inputs.generated(drawing())
                _in_turn(campaign, [m for m in machines if m.machine.phase == phase], drawing)

    def report(self, results: Sequence[Result]) -> Report:
        probed: tuple[Probed, ...] = self._card.probed(self._run.rig.recorder.redactor.text)
        return replace(self._run.report("fuzz", self._suite, results), probed=probed)


def _begin(campaign: Campaign, phase: str, share: float, end: float) -> None:
    now = time.monotonic()
    campaign.phase, campaign.until = phase, now + (end - now) * share


def _in_turn(
    campaign: Campaign, machines: Sequence[Sequences], drawing: Callable[[], Drawing]
) -> None:
    end, phase = campaign.until, campaign.phase
    for position, each in enumerate(machines):
        rivals = [later for later in machines[position + 1 :] if not later.objection()]
        weights = [m.machine.sequences * m.machine.length for m in (each, *rivals)]
        _begin(campaign, phase, weights[0] / sum(weights), end)
        drawn = None
        if each.machine.schema and not each.objection():
            drawn = drawing().take(
                each.machine.title, max(0, campaign.until - time.monotonic()) / 2
            )
        each.run(drawn.values if drawn else ())

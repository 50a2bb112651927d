"""A fuzzing run from start to report: the phases in order, within the time allowed."""

import threading
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from ..engine.baseline import Baseline
from ..engine.run import Run
from ..engine.stops import Interrupted, Undecided
from ..errors import UsageError
from ..language import catalogue
from ..language.formats import suggestion
from ..language.loader import Suite
from ..results import Report, Requirement, Result
from .campaign import Campaign, Plan
from .claims import Desk
from .drawing import Drawing, Order
from .inputs import Inputs
from .scorecard import OUT_OF_TIME, Scorecard
from .sequences import Sequences
from .subjects import Playbook

CATALOGUE = Path(__file__).parent / catalogue.NAME
_ALARM = 0.97
"""The share of the time allowed after which calls are cut off."""
_READING, _LIKELIEST = 0.3, 0.8
"""The shares of the time left that these may take, before the phases divide the rest."""
_BODIES = 40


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
        run = self._run
        alarm = threading.Timer(plan.at(_ALARM) - time.monotonic(), run.expire)
        alarm.daemon = True
        alarm.start()
        campaign = Campaign(run, self._card, self._desk, plan, self._progress)
        try:
            if run.connect():
                # Only now, since a local server may be slow to start.
                limits = run.rig.limits
                limits = replace(limits, timeout=plan.short_timeout or limits.timeout)
                run.rig = replace(run.rig, limits=limits)
                self._phases(campaign)
        except Interrupted:
            pass
        except Undecided as stop:
            campaign.give_up(stop)
        finally:
            alarm.cancel()
        run.sweep()
        if run.halt and not run.problems and isinstance(run.halt, Undecided):
            run.problems.append(str(run.halt))
        return self._card.results(self._baseline, run.halt or OUT_OF_TIME)

    def _phases(self, campaign: Campaign) -> None:
        facts, plan = self._run.rig.facts, campaign.plan
        for name in set(plan.tools) - facts.tools.keys():
            raise UsageError(f"--tool: the server lists no `{name}`{suggestion(name, facts.tools)}")
        chosen = [name for name in facts.tools if not plan.tools or name in plan.tools]
        single = chosen if {"boundaries", "generated"} & set(plan.phases) else []
        campaign.begin("reading schemas", _READING)
        inputs = Inputs(campaign, [self._playbook.subject(facts.tools[n], facts) for n in single])
        machines = [
            Sequences(campaign, machine)
            for machine in self._playbook.machines(facts)
            if machine.phase in plan.phases and machine.tool in chosen
        ]
        allowed = [each for each in machines if each.may_run()]
        orders = inputs.orders() if "generated" in plan.phases else {}
        for machine in (each.machine for each in allowed):
            if machine.schema:
                orders[machine.title] = Order(machine.schema, _BODIES)
        with Drawing(orders, plan.seed) as drawing:
            if "boundaries" in plan.phases:
                campaign.begin("boundaries", _LIKELIEST)
                inputs.likeliest()
            stages: list[tuple[str, float, Callable[[Drawing], None]]] = [
                ("boundaries", 10, inputs.boundaries),
                ("generated", 4, inputs.generated),
                *((each.machine.phase, each.machine.weight, each.run) for each in allowed),
            ]
            stages = [stage for stage in stages if stage[0] in plan.phases]
            for position, (phase, weight, work) in enumerate(stages):
                campaign.begin(phase, weight / sum(later[1] for later in stages[position:]))
                work(drawing)

    def report(self, results: Sequence[Result]) -> Report:
        probed = self._card.probed(self._run.rig.recorder.redactor.text)
        return replace(self._run.report("fuzz", self._suite, results), probed=probed)

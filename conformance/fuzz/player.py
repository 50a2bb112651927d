"""Performing scenario steps that exist only in memory, a few at a time.

The fuzzer states what it expects in the scenario language, so the steps that it writes out for a
finding are the very ones that missed.
"""

from collections.abc import Sequence
from typing import Any, NoReturn

from ..engine.session import Session
from ..engine.stops import Skip
from ..engine.walker import Walker
from ..language import documents, model
from ..language.compiler import Compiler, Place
from ..language.steps import StepCompiler
from .subjects import Step

_NO_SCENARIO = model.Scenario("", "", "", 0, (), model.AccountKind.ANY, (), (), {}, (), (), ())


class Missed(Exception):
    def __init__(self, covers: tuple[str, ...]) -> None:
        self.covers = covers


class Player(Walker):
    def __init__(self, session: Session) -> None:
        super().__init__(_NO_SCENARIO, session.rig.product, session.rig.facts, {"tag": session.tag})
        self.checked: set[str] = set()
        self._session = session
        self._compiler = Compiler(session.rig.product.dialect)

    def compile(self, steps: Sequence[Step]) -> tuple[model.Step, ...]:
        place = Place("fuzz", _located({"steps": list(steps)}), "steps")
        return StepCompiler(self._compiler, _no_fragment).steps(place, ())

    def play(self, steps: Sequence[Step]) -> None:
        """Raises `Missed`, or the `Stop` that a scenario would end with."""
        self.walk(self.compile(steps))

    def perform(self, step: model.Step, path: str) -> None:
        session, request = self._session, step.action
        self.arrange(step, path)
        if not isinstance(request, model.Request):
            return
        call, role = self.build(request), self.sender(request)
        answer = session.ask(call, role, judges_status=request.judges_status)
        self.scope["answer"] = self.scope[request.save or "answer"] = answer.variable()
        for check in step.given:
            if miss := check.test(answer, self.scope):
                raise Skip(step.otherwise or miss.message)
        for check in step.expect:
            if miss := check.test(answer, self.scope):
                if reason := session.keeper.obstacle(answer, [miss], check.covers):
                    raise Skip(reason, "--new-key-cmd CMD")
                raise Missed(check.covers)
            self.checked.update(check.covers)


def _no_fragment(place: Place) -> NoReturn:
    raise place.error("the fuzzer's steps use no fragments")


def _located(value: Any) -> Any:
    made: documents.Mapping | documents.Sequence
    if isinstance(value, dict):
        made = documents.Mapping({key: _located(member) for key, member in value.items()})
        made.lines = dict.fromkeys(value, 0)
    elif isinstance(value, list):
        made = documents.Sequence(map(_located, value))
        made.lines = dict.fromkeys(range(len(value)), 0)
    else:
        return value
    made.line, made.spellings = 0, {}
    return made

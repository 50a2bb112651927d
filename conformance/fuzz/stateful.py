"""Sequences of calls against a model: what a suite must supply, and Hypothesis's part in it.

A model is pure. It turns each move into scenario steps, and offers only moves on whose effect all
honest servers agree, so a whole sequence can be made before any of it is sent.
"""

import random
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from ..engine.effects import Impact
from ..engine.session import Session
from .subjects import Step

_AT_A_TIME, _SPARE = 4, 4
"""The spare ones make up for Hypothesis's first sequences, which are its dullest."""
_GLANCES = 1 / 3


@dataclass(frozen=True, slots=True)
class Terms:
    """What the accounts and the permissions allow a sequence.

    `blank` accounts start empty, and `new` ones were never used. `model_runs` and `lasting` are
    how much one sequence may spend and leave for good. `known` is what `Machine.survey` found.
    """

    second: bool
    throwaway: bool
    new: bool
    blank: bool
    features: frozenset[str]
    model_runs: int
    lasting: int
    known: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Move:
    """`who` is 0 for the first account and 1 for the second."""

    rule: str
    who: int = 0
    details: tuple[Any, ...] = ()


class Model(ABC):
    needs: tuple[str, ...] = ()
    """The features that the moves so far have used."""

    @abstractmethod
    def offers(self, rule: str) -> Sequence[Move]:
        """Moves of this rule that are worth making now."""

    @abstractmethod
    def apply(self, move: Move) -> list[Step]:
        """Make the move. No steps, and no change, if it cannot be made or its effect is open."""

    def glance(self, move: Move) -> Sequence[Move]:
        """Reads that show what this move did."""
        return ()

    @abstractmethod
    def audit(self) -> Sequence[Move]:
        """Reads that show all of the state."""


class Machine(ABC):
    """`impact` is the least that it must be allowed. A rule that is listed twice is likelier.

    With a `schema` it has no rules, and makes a sequence of one move from each value of that.
    """

    name: str
    title: str
    tool: str
    impact: Impact
    covers: tuple[str, ...]
    rules: tuple[str, ...] = ()
    needs: tuple[str, ...] = ()
    sequences = 10
    length = 30
    weight = 1.0
    """Its share of the time, where the boundaries have 10."""
    phase = "stateful"
    wants_blank = False
    schema: dict[str, Any] | None = None

    @abstractmethod
    def model(self, terms: Terms) -> Model:
        """The model of accounts on which no move was made."""

    def survey(self, session: Session) -> Mapping[str, Any]:
        """Settings of blank accounts that the model depends on."""
        return {}

    def scripted(self, drawn: Sequence[dict[str, Any]]) -> list[list[Move]]:
        return []

    def simpler(self, moves: Sequence[Move]) -> list[list[Move]]:
        """The same story in plainer terms."""
        return [[Move(move.rule, 0, move.details) for move in moves]]


def generate(machine: Machine, terms: Terms, count: int, seed: int) -> Iterator[list[Move]]:
    """A few at a time, so that little is made in vain when time runs out."""
    for start in range(0, count, _AT_A_TIME):
        yield from _varied(machine, terms, min(_AT_A_TIME, count - start), f"{seed} {start}")


def _varied(machine: Machine, terms: Terms, count: int, seed: str) -> list[list[Move]]:
    """Hypothesis switches rules off at random, so each sequence dwells on a few of them."""
    import hypothesis
    from hypothesis import stateful, strategies

    from .examples import generating

    made: list[list[Move]] = []

    class Sequences(stateful.RuleBasedStateMachine):
        def __init__(self) -> None:
            super().__init__()
            self.model = machine.model(terms)
            self.moves: list[Move] = []

        def teardown(self) -> None:
            if self.moves and (moves := [*self.moves, *self.model.audit()]) not in made:
                made.append(moves)

    def as_rule(rule: str, number: int) -> Any:
        def method(self: Sequences, pick: int) -> None:
            # Hypothesis favours and repeats small numbers, which would mean the first offers.
            chance = random.Random(f"{seed} {len(made)} {len(self.moves)} {pick}")
            offers = self.model.offers(rule)
            if offers and self.model.apply(move := chance.choice(offers)):
                self.moves.append(move)
                if chance.random() < _GLANCES:
                    self.moves += self.model.glance(move)

        method.__name__ = f"rule_{number}"
        return stateful.rule(pick=strategies.integers(0, 99))(method)

    rules = {f"rule_{number}": as_rule(rule, number) for number, rule in enumerate(machine.rules)}
    whole = hypothesis.seed(seed)(type("Sequences", (Sequences,), rules))
    settings = generating(count + _SPARE, stateful_step_count=machine.length)
    stateful.run_state_machine_as_test(whole, settings=settings)
    return sorted(made, key=lambda moves: -len(set(moves)))[:count]

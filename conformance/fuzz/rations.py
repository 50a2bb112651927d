"""Sharing out what cannot be had back: model runs, and things that stay on a person's account."""

from dataclasses import dataclass

from ..engine.effects import Impact
from ..engine.guard import Guard
from ..engine.session import Session
from ..engine.stops import Skip

LASTING = 6
"""How many things with no undo one tool's cases, or one machine, may leave on a given account."""
_SHARE = 5
_FEW = 4


def is_dear(impact: Impact, throwaway: bool) -> bool:
    return bool(impact.model_runs or (impact.lasting and not throwaway))


@dataclass(slots=True)
class Ration:
    """One tool's share: a fifth of the cap, and half of that at most for calls that are valid."""

    guard: Guard
    runs: int = 0
    valid_runs: int = 0
    lasting: int = 0

    def admit(self, impact: Impact, session: Session, *, valid: bool) -> None:
        """Count a call, or raise `Skip`."""
        if objection := self.guard.objection(impact, session.throwaway):
            raise objection
        lasting = len(impact.lasting) if valid and not session.throwaway else 0
        if self.lasting + lasting > LASTING:
            raise Skip(
                f"it would leave over {LASTING} things on the account for good", "--new-key-cmd CMD"
            )
        cap = self.guard.permissions.max_model_runs
        if impact.model_runs and cap is not None:
            share = max(cap // _SHARE, _FEW)
            if self.runs >= share or (valid and self.valid_runs >= share // 2):
                raise Skip(
                    f"a tool gets a fifth of the cap of {cap} model runs", "--max-model-runs N"
                )
        self.runs += impact.model_runs
        self.valid_runs += impact.model_runs if valid else 0
        self.lasting += lasting

"""The one gate that every request passes, whoever sends it."""

import threading
from dataclasses import dataclass

from .effects import ALLOWABLE, Effect, Impact
from .stops import Skip


@dataclass(frozen=True, slots=True)
class Permissions:
    """`max_model_runs` is None for no cap."""

    effects: frozenset[Effect] = frozenset()
    tools: frozenset[str] = frozenset()
    max_model_runs: int | None = 0


class Guard:
    def __init__(self, permissions: Permissions) -> None:
        self.permissions = permissions
        self.model_runs = 0
        self.halted = ""
        """Why nothing more may be written to an account that matters, once that is so."""
        self._lock = threading.Lock()

    def objection(self, impact: Impact, throwaway: bool) -> Skip | None:
        """Why calls of this impact may not be made, with the options that would allow them."""
        if impact.harmless:
            return None
        if self.halted and not throwaway:
            return Skip(self.halted)
        allowed = self.permissions
        reasons, options = [], []
        needed = [effect for effect in ALLOWABLE if effect in impact.effects]
        if not allowed.effects.issuperset(needed):
            reasons.append(f"has effects that were not allowed ({', '.join(needed)})")
            options.append(f"--allow {','.join(needed)}")
        if Effect.DESTRUCTIVE in impact.effects and not throwaway:
            reasons.append("could change data that it did not tag, so it needs a throwaway account")
            options.append("--new-key-cmd CMD")
        if not throwaway and "*" not in allowed.tools:
            for tool in sorted(impact.unknown - allowed.tools):
                reasons.append(f"calls {tool}, whose effects are unknown")
                options.append(f"--allow-tool {tool}")
        return Skip(f"it {', and '.join(reasons)}", " ".join(options)) if reasons else None

    def admit(self, impact: Impact, throwaway: bool) -> None:
        """Let one call through and count its cost, or raise `Skip`."""
        if objection := self.objection(impact, throwaway):
            raise objection
        if impact.model_runs:
            with self._lock:
                cap = self.permissions.max_model_runs
                if cap is not None and self.model_runs + impact.model_runs > cap:
                    raise over_cap(cap, "N")
                self.model_runs += impact.model_runs


def over_cap(cap: int, enough: int | str) -> Skip:
    return Skip(f"it would go over the cap of {cap} model runs", f"--max-model-runs {enough}")

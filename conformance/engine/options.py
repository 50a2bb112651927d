"""Everything that a user can say about a run."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ..language.model import Role
from ..wire.target import Secret, Target
from .guard import Permissions
from .session import Limits


def default_state_dir() -> Path:
    home = os.environ.get("XDG_STATE_HOME") or Path.home() / ".local" / "state"
    return Path(home) / "plunge-conformance"


@dataclass(frozen=True, slots=True)
class Options:
    """`jobs` is None unless the user chose; then tools of unknown effect may overlap too.

    `blank_reads` keeps even read-only scenarios off the given account, unless they ask for it.
    `label` is shown in place of the target's address.
    """

    target: Target
    keys: Mapping[Role, Secret] = field(default_factory=dict)
    permissions: Permissions = field(default_factory=Permissions)
    limits: Limits = field(default_factory=Limits)
    new_key_cmd: str | None = field(default=None, repr=False)
    throwaway: bool = False
    blank_reads: bool = False
    label: str = ""
    parameters: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    settings: Mapping[str, Any] = field(default_factory=dict)
    show_private: bool = False
    state_dir: Path = field(default_factory=default_state_dir)
    out: Path | None = None
    require_complete: bool = False
    jobs: int | None = None
    seed: int | None = None
    fail_fast: bool = False
    retries: int = 0

    def public(self) -> dict[str, Any]:
        """What a report may say of the options."""
        return {
            "allow": sorted(self.permissions.effects),
            "allow_tool": sorted(self.permissions.tools),
            "max_model_runs": self.permissions.max_model_runs,
            "new_key_cmd": self.new_key_cmd is not None,
            "control": self.target.control_url is not None,
            "throwaway": self.throwaway,
            "show_private": self.show_private,
            "require_complete": self.require_complete,
            "fail_fast": self.fail_fast,
            "retries": self.retries,
            "jobs": self.jobs,
            "timeout": self.limits.timeout,
            "max_wait": self.limits.patience,
            "parameters": self.parameters,
        }

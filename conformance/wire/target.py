"""Where a target is and how to reach it."""

from dataclasses import dataclass, field
from pathlib import Path


@dataclass(frozen=True, slots=True)
class Secret:
    """A value that is sent but never shown. Records and curl commands say `$variable` instead."""

    variable: str
    value: str = field(repr=False)


@dataclass(frozen=True, slots=True)
class Target:
    """An MCP endpoint (`url`) or a local server (`stdio`), with all that it takes to connect."""

    url: str | None = field(default=None, repr=False)
    stdio: tuple[str, ...] = field(default=(), repr=False)
    rest_url: str | None = field(default=None, repr=False)
    control_url: str | None = field(default=None, repr=False)
    control_token: Secret | None = None
    headers: dict[str, Secret] = field(default_factory=dict)
    revision: str | None = None
    proxy: str | None = field(default=None, repr=False)
    use_environment: bool = True
    ca_file: Path | None = None
    client_cert: Path | None = None
    client_key: Path | None = None
    rate: float | None = None


def unwrapped(secret: str) -> str:
    """Without the white space and byte order mark that come along from a file."""
    return secret.strip().removeprefix("\ufeff")

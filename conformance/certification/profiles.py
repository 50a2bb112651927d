"""Profiles: the frozen lists of requirements that a certificate can attest."""

from dataclasses import dataclass
from pathlib import Path

import msgspec

from ..errors import UsageError

DATA = Path(__file__).parent / "data"
FORMAT_VERSION = 1
CORE = "core"


@dataclass(frozen=True, slots=True)
class Profile:
    """Each of `requirements` must be checked, and each of `where_applicable` must not be broken.

    `feature` is what a server needs for it. If it is `advertised`, having that is claiming it.
    An `exhaustive` profile runs every scenario, whatever it costs.
    """

    title: str
    requirements: tuple[str, ...]
    where_applicable: tuple[str, ...] = ()
    feature: str = ""
    advertised: bool = False
    exhaustive: bool = False


@dataclass(frozen=True, slots=True)
class Edition:
    """One version of every profile. A scenario is dear from `dear` model runs on."""

    format_version: int
    version: int
    dear: int
    profiles: dict[str, Profile]


def file(version: int) -> Path:
    return DATA / f"profiles-{version}.json"


def versions() -> list[int]:
    return sorted(int(path.stem.partition("-")[2]) for path in DATA.glob("profiles-*.json"))


def load(version: int) -> Edition:
    if version not in versions():
        raise UsageError(f"this release has no profiles of version {version}; upgrade it")
    return msgspec.json.decode(file(version).read_bytes(), type=Edition)

"""The suite as a set of files, and the record of those that were released."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import msgspec

from .. import __version__, suites
from . import profiles

FORMAT_VERSION = 1
Files = Mapping[str, bytes]


@dataclass(frozen=True, slots=True)
class Release:
    """`files_digest` covers the files' names too, since a name decides whether a file is run."""

    release: str
    suite_digest: str
    files_digest: str
    profile_version: int


@dataclass(frozen=True, slots=True)
class Record:
    """The suites that `verify` accepts. Entries are only ever added."""

    format_version: int
    releases: tuple[Release, ...]


def file() -> Path:
    return profiles.DATA / "released.json"


def recorded() -> tuple[Release, ...]:
    return msgspec.json.decode(file().read_bytes(), type=Record).releases


def installed_files() -> Files:
    return {
        f"{name}/{path.relative_to(folder).as_posix()}": path.read_bytes().replace(b"\r\n", b"\n")
        for name, folder in suites.BUNDLED.items()
        for path in sorted(folder.rglob("*.y*ml"))
    }


def files_digest(files: Files) -> str:
    listing = {name: hashlib.sha256(content).hexdigest() for name, content in files.items()}
    return "sha256:" + hashlib.sha256(json.dumps(listing, sort_keys=True).encode()).hexdigest()


def release_of(files: Files, profile_version: int) -> str | None:
    """The release that has this suite and these profiles. The installed one counts."""
    known = {(it.files_digest, it.profile_version): it.release for it in recorded()}
    known.setdefault((files_digest(installed_files()), profiles.versions()[-1]), __version__)
    return known.get((files_digest(files), profile_version))

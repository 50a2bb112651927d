"""Reading a requirement catalogue."""

from collections.abc import Iterable
from pathlib import Path

from ..errors import UsageError
from ..results import Level, Requirement
from . import documents, formats

NAME = "requirements.yaml"


def read(path: Path) -> list[Requirement]:
    """Each document is one section, which maps ids to `level: statement`."""
    found = []
    for document in documents.read(path):
        formats.validate(document, "requirements")
        section = document.value
        place = section.spellings.get("section", section["section"])
        for name, entry in section["requirements"].items():
            level = next(level for level in Level if level in entry)
            reason = entry.get("reason", "")
            found.append(Requirement(name, level, entry[level], section["page"], place, reason))
    return found


def merge(catalogues: Iterable[Iterable[Requirement]]) -> dict[str, Requirement]:
    merged: dict[str, Requirement] = {}
    for catalogue in catalogues:
        for requirement in catalogue:
            if merged.setdefault(requirement.id, requirement) != requirement:
                raise UsageError(f"the requirement `{requirement.id}` is defined twice")
    return merged

"""Which of a project's files are scenarios. Any other YAML is none of our business."""

import re
from pathlib import Path

import pytest

from .options import FILES

_ID = re.compile(rb"""^(\xef\xbb\xbf)?(--- +)?(\{\s*)?["']?id["']? *:""", re.MULTILINE)
_STEPS = re.compile(rb"""\b(steps|call)["']? *:""")
_HEAD = 2**20


def is_ours(file: Path, session: pytest.Session, *, contested: bool) -> bool:
    """`contested` says that another plugin collects the file."""
    if file.suffix.lower() not in (".yaml", ".yml"):
        return False
    if any(map(file.match, session.config.getini(FILES))):
        return True
    if contested or not session.isinitpath(file):
        return False
    with file.open("rb") as stream:
        head = stream.read(_HEAD)
    return bool(_ID.search(head) and _STEPS.search(head))

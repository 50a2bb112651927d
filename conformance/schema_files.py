"""The files of `schemas/`, wherever the package is installed."""

import json
from importlib.resources import files
from typing import Any


def text(name: str) -> str:
    return files("plunge_conformance.schemas").joinpath(name).read_text(encoding="utf-8")


def load(name: str) -> Any:
    return json.loads(text(name))

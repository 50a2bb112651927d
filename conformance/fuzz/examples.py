"""Hypothesis as a seeded source of values. Judging and shrinking happen elsewhere."""

import os
from pathlib import Path
from typing import Any, TypeVar

import hypothesis
from hypothesis.configuration import set_hypothesis_home_dir
from hypothesis.strategies import SearchStrategy

T = TypeVar("T")

# Hypothesis would otherwise put its caches into the user's working directory.
_CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
set_hypothesis_home_dir(_CACHE / "plunge-conformance")


def generating(count: int, **more: Any) -> hypothesis.settings:
    return hypothesis.settings(
        max_examples=count,
        phases=[hypothesis.Phase.generate],
        database=None,
        deadline=None,
        derandomize=False,
        verbosity=hypothesis.Verbosity.quiet,
        suppress_health_check=list(hypothesis.HealthCheck),
        **more,
    )


def examples(strategy: SearchStrategy[T], count: int, seed: int = 0) -> list[T]:
    found: list[T] = []

    @hypothesis.seed(seed)
    @generating(count)
    @hypothesis.given(strategy)
    def collect(value: T) -> None:
        found.append(value)

    collect()
    return found

"""Plugins that are registered only once a scenario has turned up."""

import threading
from collections.abc import Callable
from typing import TypeVar

import pytest

from . import outcomes

T = TypeVar("T")

_CREATING = threading.Lock()
"""The controller is asked for from execnet's threads."""


def the(kind: Callable[[pytest.Config], T], config: pytest.Config, name: str) -> T:
    """The session's one plugin of this name, made on first use."""
    with _CREATING:
        found: T | None = config.pluginmanager.get_plugin(name)
        if found is None:
            config.pluginmanager.register(found := kind(config), name)
            config.pluginmanager.register(outcomes)
        return found

"""Scenarios as pytest items.

pytest loads this in every project, so the engine is imported only once there is a scenario.
"""

from collections.abc import Generator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

from . import claims, options

if TYPE_CHECKING:
    from .collection import Collection

CHANNEL = "plunge_conformance_channel"


def pytest_addoption(parser: pytest.Parser) -> None:
    options.add(parser)


def pytest_configure(config: pytest.Config) -> None:
    if options.are_given(config):
        options.parse(config)


@pytest.hookimpl(wrapper=True)
def pytest_collect_file(
    file_path: Path, parent: pytest.Collector
) -> Generator[None, list[pytest.Collector], list[pytest.Collector]]:
    others = yield
    if claims.is_ours(file_path, parent.session, contested=bool(others)):
        return [*others, *_collection(parent.config).of_file(file_path, parent)]
    return others


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report(
    collector: pytest.Collector,
) -> Generator[None, pytest.CollectReport, pytest.CollectReport]:
    report = yield
    if isinstance(collector, pytest.Session) and options.name_scenarios(collector.config):
        report.result.append(_collection(collector.config).of_options(collector))
    return report


def _collection(config: pytest.Config) -> "Collection":
    from .collection import Collection

    return Collection.of(config)


@pytest.hookimpl(optionalhook=True)
def pytest_configure_node(node: Any) -> None:
    """pytest-xdist's controller collects nothing, so it learns of scenarios from a worker."""
    channel = node.workerinput[CHANNEL] = node.gateway.newchannel()
    used = False

    def receive(message: str | None) -> None:
        nonlocal used
        if used := used or message is not None:
            from .controller import Controller

            Controller.of(node.config).receive(channel, message)

    channel.setcallback(receive, endmarker=None)

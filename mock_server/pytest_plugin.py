"""The `plunge` fixture. pytest loads this in every project, so it imports the mock only on use."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import pytest

if TYPE_CHECKING:
    from .api import Mock


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line(
        "markers",
        "plunge_mock(fixture='empty', style=None, fault=None, db=None, seed=None): "
        "how the `plunge` fixture builds its mock",
    )


@pytest.fixture
def plunge(request: pytest.FixtureRequest) -> Iterator["Mock"]:
    """A mock PlungeAI for this test alone, at the real URLs (in process) and at `plunge.url`."""
    from .api import Mock

    marker = request.node.get_closest_marker("plunge_mock")
    mock = Mock(*marker.args, **marker.kwargs) if marker else Mock()
    with mock, mock.intercept():
        yield mock

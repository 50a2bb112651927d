import pytest

from plunge_mock import Mock
from support.pytest_project import Project


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path)


@pytest.fixture
def mock():
    with Mock() as started:
        yield started

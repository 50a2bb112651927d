import pytest


@pytest.fixture(autouse=True)
def _plain_environment(monkeypatch):
    """These tests may themselves run on GitHub Actions, whose job they must not annotate."""
    for name in ("GITHUB_ACTIONS", "GITHUB_STEP_SUMMARY", "GITHUB_OUTPUT", "NO_COLOR", "TERM"):
        monkeypatch.delenv(name, raising=False)

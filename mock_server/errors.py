"""The one exception that the mock raises at its user."""


class MockError(Exception):
    """A bad option, fixture or control request. The message names the cause."""

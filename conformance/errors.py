"""The one error that users cause and can mend."""

from collections.abc import Iterator
from contextlib import contextmanager


class UsageError(Exception):
    """Bad usage or a bad file. The message names the cause; the exit status is 2."""


@contextmanager
def file_errors(lead: str) -> Iterator[None]:
    """Turns an `OSError` into a `UsageError` that gives the system's reason after `lead`."""
    try:
        yield
    except OSError as error:
        raise UsageError(f"{lead}: {error.strerror}") from None

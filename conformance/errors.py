"""The one error that users cause and can mend."""


class UsageError(Exception):
    """Bad usage or a bad file. The message names the cause; the exit status is 2."""

"""The tags that mark what a run creates."""

import itertools
import re
import secrets

# One word of consonants: no server splits it, no threat scan reads it and it holds no number.
# All tags are equally long, so none is part of another.
LETTERS = "bcdfghjklmnpqrstvwxz"
_RUN, _SERIAL = 6, 5
RUN = re.compile(f"pc[{LETTERS}]{{{_RUN}}}")
PATTERN = re.compile(f"({RUN.pattern})[{LETTERS}]{{{_SERIAL}}}")
"""Any run's tag. The group is the part that all tags of one run share."""


class Tags:
    """Unique whatever the seed, and safe to draw from any thread."""

    def __init__(self) -> None:
        self.run = "pc" + "".join(secrets.choice(LETTERS) for _ in range(_RUN))
        self._serials = itertools.product(LETTERS, repeat=_SERIAL)

    def draw(self) -> str:
        return self.run + "".join(next(self._serials))


def run_of(tag: str) -> str:
    return tag[:-_SERIAL]

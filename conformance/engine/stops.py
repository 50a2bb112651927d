"""The ways in which a scenario ends early. Each message is fit to show as it is."""


class Stop(Exception):
    remedy = ""
    """Only a `Skip` can have one."""


class Skip(Stop):
    """It cannot run here. `remedy` is the option that would let it."""

    def __init__(self, reason: str, remedy: str = "") -> None:
        super().__init__(reason)
        self.remedy = remedy


class Undecided(Stop):
    """We could not tell, which is neither a pass nor the server's fault.

    With an `outage` other scenarios will fare no better. A `flaky` call worked when sent again.
    `repeatable` says that the whole scenario may safely run again, to see if the trouble recurs.
    """

    def __init__(
        self, reason: str, *, outage: bool = False, flaky: bool = False, repeatable: bool = False
    ) -> None:
        super().__init__(reason)
        self.outage, self.flaky, self.repeatable = outage, flaky, repeatable


class Broken(Stop):
    """A call crashed or stalled twice while the server was otherwise well."""

    def __init__(self, reason: str, *, stalled: bool = False) -> None:
        super().__init__(reason)
        self.stalled = stalled


class Harm(Stop):
    """The server changed something that the run did not create."""

    def __init__(self, reason: str, requirement: str) -> None:
        super().__init__(reason)
        self.requirement = requirement


class Interrupted(Stop):
    def __init__(self) -> None:
        super().__init__("the run was interrupted")

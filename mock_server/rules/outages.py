"""Services behind the tools that a test has taken down for an account."""

from enum import StrEnum

from .call import Call


class Outage(StrEnum):
    ASSISTANT = "assistant-unreachable"
    REGISTRY = "registry-refuses"


def begin(call: Call, outage: Outage, status: int, times: int | None) -> None:
    call.store.run("REPLACE INTO outages VALUES (?, ?, ?, ?)", call.account, outage, status, times)


def end_all(call: Call) -> None:
    call.store.run("DELETE FROM outages WHERE account = ?", call.account)


def strikes(call: Call, outage: Outage) -> int | None:
    """The HTTP status with which the service fails this use of it, if it does."""
    status: int | None = call.store.value(
        "UPDATE outages SET remaining = remaining - 1"
        " WHERE account = ? AND name = ? AND remaining IS NOT 0 RETURNING status",
        call.account,
        outage,
    )
    return status

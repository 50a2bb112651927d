"""The control API: the Python API over HTTP, for what no client can bring about."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Literal

import msgspec

from ..errors import MockError
from ..fixture import Fixture, Reply, Target
from ..protocol import jsonrpc
from .access import UNAUTHORIZED
from .failures import Failure
from .messages import Request, Response, json_response, problem

if TYPE_CHECKING:
    from ..account import Account
    from ..api import Mock

DONE = json_response(200, {})


class Body(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    pass


class NewAccount(Body, frozen=True):
    key: str | None = None


class Condition(Body, frozen=True):
    condition: Literal[
        "assistant-unreachable", "registry-refuses", "store-modified", "entry-oversized", "budget"
    ]
    status: int = 503
    times: int | None = None
    target: Target = "memory"
    limit: int | None = None


class BackupPath(Body, frozen=True):
    path: str


class RawStore(Body, frozen=True):
    target: Target = "memory"
    text: str | None = None


class ClockChange(Body, frozen=True):
    frozen: bool | None = None
    advance: float = 0


class SnapshotId(Body, frozen=True):
    id: str


class BundledFixture(Body, frozen=True):
    name: Literal["empty", "lived-in"]


class Variant(Body, frozen=True):
    style: str | None = None
    fault: str | None = None


def serve(mock: "Mock", request: Request) -> Response:
    route = f"{request.method} {request.path.removeprefix('/control')}"
    try:
        body = jsonrpc.parse(request.body or b"{}")
        if route in MOCK_ROUTES:
            return MOCK_ROUTES[route](mock, body)
        if route not in ACCOUNT_ROUTES:
            return problem(404, f"The control API has: {', '.join(MOCK_ROUTES | ACCOUNT_ROUTES)}.")
        if not request.key or mock.engine.account_for(request.key) is None:
            return UNAUTHORIZED
        return ACCOUNT_ROUTES[route](mock.account(request.key), body)
    except (MockError, msgspec.ValidationError, jsonrpc.RpcError) as error:
        return problem(400, str(error))


def create_account(mock: "Mock", body: Any) -> Response:
    account = mock.create_account(msgspec.convert(body, NewAccount).key)
    return json_response(201, {"key": account.key})


def load_fixture(mock: "Mock", body: Any) -> Response:
    # A path is not taken here: a caller must not be able to make the mock read its files.
    named = isinstance(body, dict) and "name" in body
    mock.load(
        msgspec.convert(body, BundledFixture).name if named else msgspec.convert(body, Fixture)
    )
    return DONE


def change_behaviour(mock: "Mock", body: Any) -> Response:
    wanted = msgspec.convert(body, Variant)
    mock.behave(wanted.style, wanted.fault)
    return DONE


def change_clock(mock: "Mock", body: Any) -> Response:
    change = msgspec.convert(body, ClockChange)
    if change.frozen is not None:
        mock.freeze_clock(change.frozen)
    mock.advance_clock(change.advance)
    return DONE


def take_snapshot(mock: "Mock", body: Any) -> Response:
    return json_response(201, {"id": mock.snapshot()})


def restore_snapshot(mock: "Mock", body: Any) -> Response:
    mock.restore(msgspec.convert(body, SnapshotId).id)
    return DONE


def reset(mock: "Mock", body: Any) -> Response:
    mock.reset()
    return DONE


def begin_condition(account: "Account", body: Any) -> Response:
    wanted = msgspec.convert(body, Condition)
    match wanted.condition:
        case "assistant-unreachable":
            account.make_assistant_unreachable(wanted.status, times=wanted.times)
        case "registry-refuses":
            account.make_registry_refuse(wanted.status, times=wanted.times)
        case "store-modified":
            return json_response(200, {"text": account.break_round_trip(wanted.target)})
        case "entry-oversized":
            return json_response(200, {"text": account.add_oversized_entry(wanted.target)})
        case "budget":
            if wanted.limit is None:
                raise MockError("the budget condition needs a limit")
            account.set_budget(wanted.target, wanted.limit)
    return DONE


def end_conditions(account: "Account", body: Any) -> Response:
    account.repair()
    return DONE


def read_backup(account: "Account", body: Any) -> Response:
    text = account.backup(msgspec.convert(body, BackupPath).path)
    return problem(404, "No such backup.") if text is None else json_response(200, {"text": text})


def raw_store(account: "Account", body: Any) -> Response:
    wanted = msgspec.convert(body, RawStore)
    if wanted.text is not None:
        account.edit_raw_store(wanted.target, wanted.text)
    return json_response(200, {"text": account.raw_store(wanted.target)})


def script_reply(account: "Account", body: Any) -> Response:
    account.script(**msgspec.structs.asdict(msgspec.convert(body, Reply)))
    return DONE


def arm_failure(account: "Account", body: Any) -> Response:
    account.fail(**msgspec.structs.asdict(msgspec.convert(body, Failure)))
    return DONE


def list_calls(account: "Account", body: Any) -> Response:
    return json_response(200, {"calls": account.calls, "credits": account.credits})


MOCK_ROUTES: dict[str, Callable[["Mock", Any], Response]] = {
    "POST /accounts": create_account,
    "POST /fixture": load_fixture,
    "POST /behaviour": change_behaviour,
    "POST /clock": change_clock,
    "POST /snapshots": take_snapshot,
    "POST /snapshots/restore": restore_snapshot,
    "POST /reset": reset,
}
ACCOUNT_ROUTES: dict[str, Callable[["Account", Any], Response]] = {
    "POST /conditions": begin_condition,
    "DELETE /conditions": end_conditions,
    "POST /backups/read": read_backup,
    "POST /store": raw_store,
    "POST /replies": script_reply,
    "POST /failures": arm_failure,
    "GET /calls": list_calls,
}

"""A run whose server is a recording."""

import io
import json
import secrets
from collections import defaultdict, deque
from collections.abc import Sequence
from dataclasses import replace

import msgspec

from ..engine import recorder, survey, tags
from ..engine.accounts import OUTSIDERS, Accounts, Seat
from ..engine.effects import ALLOWABLE
from ..engine.guard import Permissions
from ..engine.options import Options
from ..engine.recorder import Line
from ..engine.run import Run
from ..engine.session import Limits, Session
from ..engine.stops import Skip, Undecided
from ..results import Report
from ..suites import PRODUCT
from ..wire.client import Client
from ..wire.exchange import Base, Call, Exchange, Http
from ..wire.handshake import server_name
from ..wire.jsonrpc import dig
from ..wire.revisions import SERVER_INFO_KEY
from ..wire.target import Secret, Target
from .bundle import EXCHANGES
from .statement import Rejected

_NOWHERE = Target("http://replay.invalid", use_environment=False)


def _lines(content: bytes) -> dict[str, deque[Line]]:
    by_scenario: dict[str, deque[Line]] = defaultdict(deque)
    for number, text in enumerate(io.BytesIO(content), 1):
        try:
            line = Line.read(text)
        except (ValueError, RecursionError) as error:
            raise Rejected(f"line {number} of {EXCHANGES} is no exchange ({error})") from None
        if line.format_version > recorder.FORMAT_VERSION or line.masked:
            raise Rejected(f"line {number} of {EXCHANGES} is masked, or of a later format")
        by_scenario[line.scenario].append(line)
    if not by_scenario[survey.NAME]:
        raise Rejected(f"{EXCHANGES} does not hold the first contact with the server")
    return by_scenario


def _spelled(call: Call) -> str:
    return json.dumps(msgspec.to_builtins(call))


class Recording(Client):
    """Answers the current scenario's calls from its lines, in order, and opens no connection.

    `mismatch` says where the lines first differed from what a scenario does.
    """

    def __init__(self, content: bytes) -> None:
        super().__init__(_NOWHERE)
        self.lines = _lines(content)
        self.scenario = survey.NAME
        self.mismatch = ""
        exchanges = [line.exchange for lines in self.lines.values() for line in lines]
        self._first = self.lines[survey.NAME][0].exchange
        self._handshakes = [it for each in exchanges for it in each.earlier if it.revision]
        self._recorded = {account.name: account.name for account in OUTSIDERS.values()}
        self._replayed = dict(self._recorded)

    @property
    def address(self) -> str:
        return (*self._first.earlier, self._first)[0].sent.url

    @property
    def server(self) -> str:
        """The first handshake may have met an outage, and a later one got the name."""
        results = (dig(message, "result") for it in self._handshakes for message in it.messages)
        infos = (dig(it, "serverInfo") or dig(it, "_meta", SERVER_INFO_KEY) for it in results)
        return next(filter(None, map(server_name, infos)), "")

    def add_account(self, name: str, key: Secret | None) -> None:
        pass

    def send(self, account: str, call: Call, timeout: float) -> Exchange:
        waiting = self.lines[self.scenario]
        line = waiting.popleft() if waiting else None
        if line is None:
            why = f"{EXCHANGES} lacks a call that {self.scenario} makes"
        elif _spelled(line.call) != _spelled(call):
            why = f"exchange {line.seq} is not the call that {self.scenario} makes there"
        elif not self._is_same_account(account, line.exchange.account):
            why = f"exchange {line.seq} is on another account than {self.scenario} uses there"
        elif not self._is_to_target(call, line.exchange):
            why = f"exchange {line.seq} went to another address than the first"
        else:
            return line.exchange
        self.mismatch = self.mismatch or why
        raise Undecided(why)

    def _is_same_account(self, ours: str, theirs: str) -> bool:
        """Accounts are numbered as they are made, so only the pairing of names can be checked."""
        paired = self._recorded.setdefault(ours, theirs), self._replayed.setdefault(theirs, ours)
        return paired == (theirs, ours)

    def _is_to_target(self, call: Call, exchange: Exchange) -> bool:
        """By origin, within which redirects are followed."""
        elsewhere = isinstance(call, Http) and call.base is not Base.MCP
        return elsewhere or exchange.sent.url.split("/")[:3] == self.address.split("/")[:3]


class Replay(Run):
    """Takes from the report only what the signer chose: tags, waits and parameter names."""

    def __init__(self, report: Report, recording: Recording) -> None:
        try:
            patience = msgspec.convert(report.options.get("max_wait"), float)
            names = msgspec.convert(report.options.get("parameters"), dict[str, dict[str, str]])
        except ValueError:
            raise Rejected("the options in its report are malformed") from None
        permissions = Permissions(frozenset(ALLOWABLE), max_model_runs=None)
        limits = Limits(patience=patience)
        options = Options(_NOWHERE, {}, permissions, limits, parameters=names, jobs=1)
        super().__init__(options, PRODUCT, recording, None)
        self._recording = recording
        self._tags = {result.id: result.tag for result in report.results}
        self.accounts = Accounts(
            recording, {}, secrets.token_hex, throwaway=False, blank_reads=False
        )
        # At this point the features are those that come from options, not from the server.
        given = {
            name: None if name in ("http", "key", *report.target.features) else Skip(f"no {name}")
            for name in self.rig.facts.features
        }
        facts = replace(self.rig.facts, features=given)
        self.rig = replace(
            self.rig,
            facts=facts,
            sleep=lambda *_: None,
            overlap=lambda sendings: [send() for send in sendings],
        )

    def session(self, name: str, seat: Seat, phrases: Sequence[str] = ()) -> Session:
        recording, tag = self._recording, self._tags.get(name, "")
        recording.scenario = name
        if not tags.PATTERN.fullmatch(tag):
            recording.mismatch = recording.mismatch or f"its report has no run of {name}"
            raise Undecided(recording.mismatch)
        return Session(self.rig, name, tag, self.accounts.lease(seat), phrases)

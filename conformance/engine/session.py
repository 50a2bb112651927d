"""One scenario's, or one fuzzing pass's, line to the target.

Every request goes the same way: classified, admitted by the guard, journalled, sent, recorded and
checked for its wire shape.
"""

import threading
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from ..language import answers
from ..language.answers import Answer
from ..language.functions import strings
from ..language.model import Role
from ..wire import shape
from ..wire.exchange import Base, Call, Cause, Channel, Exchange, Http, Rpc, tool_call
from .accounts import OUTSIDERS, Account, Lease
from .classify import classify
from .effects import Effect, Impact, Owned, Trace
from .guard import Guard
from .ledger import Entry, Ledger
from .privacy import Veil
from .product import Facts, Product
from .recorder import Recorder
from .stops import Broken, Harm, Interrupted, Skip, Stop, Undecided
from .tags import run_of

_TRANSIENT = (Cause.SERVER_ERROR, Cause.STALL, Cause.CUT)


@dataclass(frozen=True, slots=True)
class Limits:
    """Seconds: for a call, for a call that runs a model, and for an async run to finish."""

    timeout: float = 30
    model_timeout: float = 300
    patience: float = 120


Sending = Callable[[], Exchange]


def _at_once(sendings: Sequence[Sending]) -> list[Exchange]:
    ready = threading.Barrier(len(sendings))

    def on_the_mark(sending: Sending) -> Exchange:
        ready.wait()
        return sending()

    with ThreadPoolExecutor(len(sendings)) as pool:
        return list(pool.map(on_the_mark, sendings))


@dataclass(frozen=True, slots=True)
class Rig:
    """What all sessions of a run share. A replay gives its own `channel`, `sleep` and `overlap`.

    `stopping` ends scenarios and lets clean-up go on; `abandoning` ends that too. `confided` is
    set once private text has passed through the server.
    """

    channel: Channel
    guard: Guard
    product: Product
    facts: Facts
    ledger: Ledger
    recorder: Recorder
    limits: Limits = field(default_factory=Limits)
    show_private: bool = False
    stopping: threading.Event = field(default_factory=threading.Event)
    abandoning: threading.Event = field(default_factory=threading.Event)
    confided: threading.Event = field(default_factory=threading.Event)
    sleep: Callable[[threading.Event, float], object] = threading.Event.wait
    overlap: Callable[[Sequence[Sending]], list[Exchange]] = _at_once


@dataclass(frozen=True, slots=True)
class Record:
    """A `private` answer gets masked, and so does a request built `from_private` text."""

    seq: int
    call: Call
    exchange: Exchange
    private: bool
    from_private: bool


class Session:
    def __init__(
        self, rig: Rig, name: str, tag: str, lease: Lease, phrases: Iterable[str] = ()
    ) -> None:
        self.rig, self.name, self.lease = rig, name, lease
        self.owned = Owned(tag)
        self.throwaway = all(account.throwaway for account in lease.values())
        self._masks = not self.throwaway and not rig.show_private
        self.elapsed = 0.0
        """Time spent in calls and pauses, which unlike the wall clock is the same in a replay."""
        self.records: list[Record] = []
        self.last: Record | None = None
        """The latest call that was asked for, not one that watching or a retry added."""
        self.wire_problems: dict[shape.Problem, Record] = {}
        self.wire_checked: set[str] = set()
        self.lasting: Counter[str] = Counter()
        self.resends = False
        """Whether a call with effects may be sent again after its answer was lost."""
        self.traces: dict[Role, dict[Trace, None]] = defaultdict(dict)
        self.harm: Harm | None = None
        """Damage that the keeper saw. Clean-up raises nothing, so look here afterwards."""
        self.keeper = rig.product.keeper(self)
        self._phrases = [*phrases]
        self._veil: Veil | None = None
        self._stop = rig.stopping
        self._undoable = True
        self._stored_private = False
        """Whether private text went into something that clean-up will have to name."""

    @property
    def tag(self) -> str:
        return self.owned.tag

    def impact(self, call: Call) -> Impact:
        return classify(call, self.owned, self.rig.product, self.rig.facts)

    def call(self, tool: str, arguments: dict[str, Any], role: Role = Role.FIRST) -> Answer:
        return self.ask(tool_call(tool, arguments), role)

    def ask(
        self,
        call: Call,
        role: Role = Role.FIRST,
        *,
        judges_status: bool = False,
        from_private: bool = False,
    ) -> Answer:
        """An answer that can be judged. Raises the `Stop` that says why if there is none."""
        answer = self.send(call, role, from_private=from_private)
        return self._usable(call, answer, role, judges_status, from_private)

    def ask_together(
        self, requests: Sequence[tuple[Call, Role]], *, judges_status: bool, from_private: bool
    ) -> list[tuple[Answer, Record]]:
        """As `ask`, for calls that overlap. They are recorded in the order given."""
        asked = [(call, self.impact(call), role) for call, role in requests]
        exchanges = self.rig.overlap([self._admit(*each, from_private) for each in asked])
        self.elapsed += max(exchange.seconds for exchange in exchanges)
        done = [
            (self._record(call, impact, exchange, from_private), impact, role)
            for (call, impact, role), exchange in zip(asked, exchanges, strict=True)
        ]
        taken = [(self._take(*each), each[0]) for each in done]
        for (answer, record), (call, role) in zip(taken, requests, strict=True):
            self.last = record
            self._usable(call, answer, role, judges_status, from_private)
        return taken

    def _usable(
        self, call: Call, answer: Answer, role: Role, judges_status: bool, from_private: bool
    ) -> Answer:
        trouble = answer.exchange.trouble
        keyed = role in self.lease and not judges_status
        if trouble is None:
            if keyed and isinstance(call, Http) and answer.exchange.status == 401:
                raise Undecided("the key was refused (HTTP 401); check it")
            return answer
        if trouble.cause is Cause.KEY_REFUSED and not keyed:
            return answer
        if self._stop.is_set():
            raise Interrupted
        if trouble.cause is Cause.UNSUPPORTED:
            raise Skip(trouble.message)
        if trouble.cause not in _TRANSIENT:
            local = trouble.cause is Cause.TOO_BIG or role is not Role.FIRST
            raise Undecided(trouble.message, outage=not local)
        asked = self.last
        try:
            raise self._diagnose(call, role, trouble.cause, trouble.message, from_private)
        finally:
            self.last = asked

    def _diagnose(self, call: Call, role: Role, cause: Cause, why: str, private: bool) -> Stop:
        """Tell a call that breaks the server from a server that is down."""
        controls = [control for control in self.rig.facts.controls if control != call]
        if not any(self.send(control).succeeded for control in controls[:2]):
            return Undecided(why, outage=True)
        listens = isinstance(call, Http) and (call.method, call.base) == ("GET", Base.MCP)
        if listens and cause is Cause.STALL:
            return Skip("the GET got no answer, as from a stream that has nothing to say yet")
        if not self.impact(call).harmless and not self.resends:
            # A lost answer may have had its effect. After a 5xx the scenario can start afresh.
            return Undecided(why, repeatable=cause is Cause.SERVER_ERROR and self._undoable)
        again = self.send(call, role, from_private=private).exchange.trouble
        if again is None or again.cause not in _TRANSIENT:
            return Undecided(why, flaky=again is None)
        return Broken(why, stalled=cause is Cause.STALL)

    def send(self, call: Call, role: Role = Role.FIRST, *, from_private: bool = False) -> Answer:
        """Send once. Whatever went wrong on the way is the `trouble` of the answer's exchange."""
        impact = self.impact(call)
        exchange = self._admit(call, impact, role, from_private)()
        self.elapsed += exchange.seconds
        return self._take(self._record(call, impact, exchange, from_private), impact, role)

    def _owner(self, role: Role) -> Role:
        return role if role in self.lease else Role.FIRST

    def _account(self, role: Role) -> Account:
        return self.lease.get(role) or OUTSIDERS[role]

    def _admit(self, call: Call, impact: Impact, role: Role, from_private: bool) -> Sending:
        """All that comes before a call goes out."""
        if self._stop.is_set():
            raise Interrupted
        rig, owner = self.rig, self._owner(role)
        rig.guard.admit(impact, self.throwaway)
        self._stored_private |= from_private and bool(impact.traces)
        if not impact.harmless:
            self._undoable &= not impact.unknown and (
                self.lease[owner].brand_new or impact.effects == {Effect.WRITE}
            )
            self.keeper.before(owner, call, impact)
            for trace in impact.traces:
                self.trace(owner, trace)
        timeout = rig.limits.model_timeout if impact.model_runs else rig.limits.timeout
        return partial(rig.channel.send, self._account(role).name, call, timeout)

    def _record(self, call: Call, impact: Impact, exchange: Exchange, from_private: bool) -> Record:
        rig, masks = self.rig, self._masks
        from_private |= self._stored_private and self._stop is rig.abandoning
        private = masks and (impact.private or from_private)
        if private:
            rig.confided.set()
        if exchange.trouble and rig.confided.is_set():
            exchange = self.veil.trouble(exchange)
        record = Record(rig.recorder.number(), call, exchange, private, masks and from_private)
        self._note(record)
        return record

    def _take(self, record: Record, impact: Impact, role: Role) -> Answer:
        """Read the answer, and let the keeper see what the call did."""
        answer = answers.read(record.call, record.exchange)
        try:
            if not impact.harmless:
                done = answer.succeeded or record.exchange.trouble
                if done and not self._account(role).brand_new:
                    self.lasting.update(impact.lasting)
                self.keeper.after(self._owner(role), record.call, impact, answer)
        finally:
            self.last = record
        return answer

    def _note(self, record: Record) -> None:
        call, exchange, tools = record.call, record.exchange, self.rig.facts.tools
        self.records.append(record)
        judged = shape.judge(call, exchange, tools)
        self.wire_checked |= judged.checked
        for problem in judged.problems:
            self.wire_problems.setdefault(problem, record)
        if not self.throwaway and not record.from_private:
            self._phrases += strings(call.params if isinstance(call, Rpc) else call.body)
            self._veil = None

    def pause(self, seconds: float) -> None:
        self.rig.sleep(self._stop, seconds)
        self.elapsed += seconds
        if self._stop.is_set():
            raise Interrupted

    def trace(self, role: Role, trace: Trace) -> None:
        """Journal something that must be undone. A brand-new account is simply left behind."""
        if not self.lease[role].brand_new:
            self.rig.ledger.open(Entry(self.lease[role].fingerprint, self.tag, trace))
            self.traces[role][trace] = None

    def settle(self, role: Role, trace: Trace) -> None:
        self.traces[role].pop(trace, None)
        self.rig.ledger.settle(Entry(self.lease[role].fingerprint, self.tag, trace))

    def begin_clean_up(self) -> None:
        """From here on the session goes on after a first interrupt."""
        self._stop = self.rig.abandoning

    def clean_up(self) -> list[str]:
        """Undo this session's writes, and describe what remains."""
        self.begin_clean_up()
        leftovers = []
        for role, traces in list(self.traces.items()):
            left = self.keeper.undo(role, list(traces)) if traces else []
            if not left:
                for trace in list(traces):
                    self.settle(role, trace)
            leftovers += left
        return leftovers

    def discreet(self, name: str) -> str:
        """The name of something that this session made, fit to show."""
        return self.veil.text(name) if self._stored_private and self._masks else name

    @property
    def veil(self) -> Veil:
        product = self.rig.product
        self._veil = self._veil or Veil(
            (*product.phrases, *self._phrases), product.structure, run_of(self.tag)
        )
        return self._veil

    def shown(self, record: Record) -> tuple[Call, Exchange]:
        """A record with private text masked. Keys are taken out where it is written."""
        call, exchange = record.call, record.exchange
        if record.from_private:
            call, exchange = self.veil.request(call, exchange)
        return call, self.veil.answer(exchange) if record.private else exchange

    def flush(self) -> None:
        """Hand the records so far to the recorder."""
        for record in self.records:
            self.rig.recorder.write(record.seq, self.name, *self.shown(record), record.private)
        self.records.clear()

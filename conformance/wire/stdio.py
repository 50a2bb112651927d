"""The stdio transport: one process per session, with many requests in flight, told apart by id."""

import shlex
import threading
from dataclasses import dataclass, field
from typing import Any

from . import jsonrpc, limits
from .addresses import literal
from .deadline import Deadline, Setback
from .exchange import SERVER_WORDS, Call, Cause, Exchange, Http, Sent, Trouble
from .pacing import Pacer
from .process import Process
from .revisions import INITIALIZED, MODERN
from .secrets import SECRET_NAME, Redactor
from .target import Secret
from .transport import Incoming, Request, Session

# How long to listen after a line that a server may rightly leave unanswered.
_SILENCE_SECONDS = 0.5
_STDERR_SHOWN = 600


@dataclass(eq=False, slots=True)
class _Waiter:
    answer: Incoming
    tokens: set[Any]
    raw: bool
    done: threading.Event = field(default_factory=threading.Event)
    trouble: Trouble | None = None

    def fail(self, trouble: Trouble) -> None:
        if not self.done.is_set():
            self.trouble = trouble
            self.done.set()


class _Link:
    """One process, and the calls that wait for its output."""

    def __init__(self, session: Session, command: tuple[str, ...], env: dict[str, str]) -> None:
        self._session = session
        self._lock = threading.Lock()
        self._waiters: list[_Waiter] = []
        self._used: set[Any] = set()
        self._unanswered_raw = False
        self.ended = False
        with self._lock:
            self.process = Process(command, env, self._on_line, self._on_end)

    def join(self, waiter: _Waiter) -> None:
        with self._lock:
            self._waiters.append(waiter)
            self._used |= waiter.answer.awaited | waiter.tokens
            if self.ended:
                waiter.fail(_GONE)

    def leave(self, waiter: _Waiter) -> None:
        with self._lock:
            self._waiters.remove(waiter)
            self._unanswered_raw |= waiter.raw and not waiter.answer.complete

    def _on_end(self) -> None:
        with self._lock:
            self.ended = True
            for waiter in self._waiters:
                waiter.fail(_GONE)
        self.process.stop()

    def _on_line(self, line: bytes) -> None:
        with self._lock:
            waiting = [waiter for waiter in self._waiters if not waiter.done.is_set()]
            owners = waiting
            try:
                if len(line) > limits.ANSWER_BYTES:
                    self.ended = True
                    raise jsonrpc.too_long()
                text = line.decode("utf-8-sig", "replace").strip(" \t\r\n")
                try:
                    message = jsonrpc.decode(text)
                except ValueError:
                    for waiter in (owners := waiting[:1] if text else []):
                        waiter.answer.count(len(line))
                        waiter.answer.add_stray(text)
                    return
                self._reply(message)
                for waiter in (owners := self._owners(message, waiting)[:1]):
                    waiter.answer.count(len(line))
                    waiter.answer.add(message)
                    if waiter.answer.complete:
                        waiter.done.set()
            except Setback as setback:
                for waiter in owners:
                    waiter.fail(setback.trouble)

    def _reply(self, message: Any) -> None:
        for member in jsonrpc.members(message) if self._session.revision != MODERN else ():
            if jsonrpc.is_request(member) and self.process.backlog() < 1000:
                self.process.send(jsonrpc.reply_to(member))

    def _owners(self, message: Any, waiting: list[_Waiter]) -> list[_Waiter]:
        """The calls that a message may belong to, the likeliest first."""
        for member in jsonrpc.members(message):
            response = jsonrpc.is_response(member)
            mark = member.get("id") if response else jsonrpc.dig(member, "params", "progressToken")
            if jsonrpc.is_id(mark) and mark in self._used:
                # With nobody waiting, it comes late for a call that has given up.
                return [w for w in waiting if mark in (w.answer.awaited if response else w.tokens)]
        if any(map(jsonrpc.is_response, jsonrpc.members(message))):
            # With no id of ours, it most likely answers a malformed line, perhaps a past one.
            raw = [waiter for waiter in waiting if waiter.raw]
            return raw or (waiting if len(waiting) == 1 and not self._unanswered_raw else [])
        return waiting


_GONE = Trouble(Cause.CUT, "The server's process ended before it answered.")


class Stdio:
    def __init__(self, command: tuple[str, ...], redactor: Redactor, pacer: Pacer) -> None:
        self._command = command
        self._redactor = redactor
        self._pacer = pacer
        self._lock = threading.Lock()
        self._links: dict[Session, _Link] = {}
        self._account: str | None = None
        self._environments: dict[str, dict[str, str]] = {}
        for before, word in zip(("", *command), command, strict=False):
            name, equals, value = word.partition("=")
            if equals and SECRET_NAME.fullmatch(name):
                redactor.add(value)
            elif before.startswith("-") and SECRET_NAME.fullmatch(before) and word[:1] != "-":
                redactor.add(word)

    @property
    def address(self) -> str:
        return shlex.join(map(self._redactor.text, self._command))

    def add_account(self, name: str, key: Secret | None) -> None:
        self._environments[name] = {key.variable: key.value.strip()} if key else {}

    def admit(self, account: str, call: Call) -> None:
        with self._lock:
            # A process has one identity, and the account that calls first gets it.
            if self._account is None and account in self._environments:
                self._account = account
        if account != self._account:
            raise Setback(Cause.UNSUPPORTED, "A server on stdio has only one account.")
        plain = not isinstance(call, Http) or (call.method == "POST" and not call.path)
        if call.headers or not plain:
            raise Setback(Cause.UNSUPPORTED, "This request needs HTTP, and the target is on stdio.")

    def carry(self, request: Request, deadline: Deadline) -> Exchange:
        self._pacer.take_turn(deadline)
        body = request.http.body or ""
        if request.message is not None:
            # In JSON a raw line break can only be white space, and here it would end the message.
            body = body.replace("\r", " ").replace("\n", " ")
        sent = Sent("STDIO", literal(self.address), {}, self._redactor.text(body))
        members = jsonrpc.members(request.message)
        tokens = [jsonrpc.dig(member, "params", "_meta", "progressToken") for member in members]
        waiter = _Waiter(Incoming(request), set(filter(jsonrpc.is_id, tokens)), not request.rpc)
        link = self._link(request.session)
        link.join(waiter)
        try:
            link.process.send(body)
            if request.owed_an_answer():
                deadline.wait_for(waiter.done)
            elif request.message != INITIALIZED:
                waiter.done.wait(min(_SILENCE_SECONDS, deadline.left()))
        except Setback as setback:
            waiter.fail(setback.trouble)
        finally:
            link.leave(waiter)
        return waiter.answer.exchange(sent, waiter.trouble and self._explain(waiter.trouble, link))

    def expired(self, session: Session, exchange: Exchange | None = None) -> bool:
        link = self._links.get(session)
        return exchange is None and link is not None and link.ended

    def end(self, session: Session, deadline: Deadline) -> None:
        if link := self._links.pop(session, None):
            link.process.stop()

    def close(self, deadline: Deadline) -> None:
        for session in list(self._links):
            self.end(session, deadline)

    def _link(self, session: Session) -> _Link:
        with self._lock:
            if session not in self._links:
                environment = self._environments[session.account]
                self._links[session] = _Link(session, self._command, environment)
            return self._links[session]

    def _explain(self, trouble: Trouble, link: _Link) -> Trouble:
        message = trouble.message
        if trouble is _GONE:
            link.process.stop()
            message += f" Its exit status was {link.process.status()}."
        # Redacted before it is cut, or the cut could leave half of a key.
        if tail := self._redactor.text(link.process.stderr()).strip()[-_STDERR_SHOWN:]:
            message += SERVER_WORDS + tail
        elif trouble is _GONE:
            message += " Run the command by hand to see why."
        return Trouble(trouble.cause, message)

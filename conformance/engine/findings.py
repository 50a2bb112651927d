"""Turning a miss into a finding that is fit to publish: masked, free of keys and not too long."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import replace

from ..language.matchers import Miss
from ..results import Finding, Level, Requirement
from ..wire import curl
from ..wire.exchange import Rpc, Sent
from ..wire.revisions import SESSION_HEADER, SESSION_VARIABLE
from .session import Record, Session

MAX_SHOWN = 4000


def _cut(text: str, start: int = 0) -> str:
    head = f"[{start:,} characters that agree] " if start else ""
    rest = len(text) - start - MAX_SHOWN
    return head + text[start : start + MAX_SHOWN] + (f" [{rest:,} more]" if rest > 0 else "")


def _agreeing(expected: str, actual: str) -> int:
    differing = (at for at, (a, b) in enumerate(zip(expected, actual, strict=False)) if a != b)
    return next(differing, min(len(expected), len(actual)))


def _outside_session(sent: Sent) -> Sent:
    """The same request in one curl call, where opening a session first would take three."""
    ours = (SESSION_HEADER, f"${SESSION_VARIABLE}")
    return replace(sent, headers=dict(item for item in sent.headers.items() if item != ours))


def finding(
    session: Session,
    check: str,
    miss: Miss,
    covers: Sequence[str],
    catalogue: Mapping[str, Requirement],
    *,
    file: str = "",
    line: int = 0,
    record: Record | None = None,
    private: bool = False,
) -> Finding:
    """`private` says that the miss draws on private text from other calls than `record`."""
    redact = session.rig.recorder.redactor.text
    expected, actual = redact(miss.expected), redact(miss.actual)
    request = response = command = ""
    if private or (record and record.private):
        expected, actual = session.veil.text(expected), session.veil.text(actual)
    if record:
        exchange = session.shown(record)[1]
        request = exchange.sent.body or f"{exchange.sent.method} {exchange.sent.url}"
        lines = [json.dumps(message, ensure_ascii=False) for message in exchange.messages]
        response = "\n".join(filter(None, [*lines, exchange.body]))
        alone = session.rig.facts.sessions_optional and isinstance(record.call, Rpc)
        command = curl.command(_outside_session(exchange.sent) if alone else exchange.sent)
    agreed = _agreeing(expected, actual) if miss.literal else 0
    start = agreed - 200 if agreed > MAX_SHOWN - 200 else 0
    levels = [catalogue[name].level if name in catalogue else Level.REQUIRED for name in covers]
    binding = [name for name, level in zip(covers, levels, strict=True) if level != Level.ADVISORY]
    return Finding(
        check=redact(check),
        message=redact(miss.message),
        requirements=tuple(binding or covers),
        file=file,
        line=line,
        expected=_cut(expected, start),
        actual=_cut(actual, start),
        literal=miss.literal,
        request=_cut(redact(request)),
        response=_cut(redact(response)),
        curl=redact(command),
        exchange=record.seq if record else None,
        warning=bool(covers) and not binding,
    )


def wire_findings(
    session: Session, catalogue: Mapping[str, Requirement], file: str = "", line: int = 0
) -> list[Finding]:
    return [
        finding(
            session,
            str(problem),
            Miss(problem.message),
            [problem.requirement],
            catalogue,
            file=file,
            line=line,
            record=record,
        )
        for problem, record in session.wire_problems.items()
    ]

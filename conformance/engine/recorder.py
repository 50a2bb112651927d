"""exchanges.jsonl: every request of a run and its answer, one to a line."""

import itertools
import json
import threading
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import IO

import msgspec

from ..errors import file_errors
from ..results import Latency
from ..wire.exchange import Call, Exchange, Http, Rpc
from ..wire.secrets import Redactor

FORMAT_VERSION = 1


@dataclass(frozen=True, slots=True)
class Line:
    """One line of the file. Exactly one of `rpc` and `http` is set."""

    format_version: int
    seq: int
    scenario: str
    exchange: Exchange
    rpc: Rpc | None = None
    http: Http | None = None
    masked: bool = False

    @classmethod
    def read(cls, text: str | bytes) -> "Line":
        """Raises `ValueError` if this is not such a line."""
        return msgspec.convert(json.loads(text), cls)

    @property
    def call(self) -> Call:
        return self.rpc or self.http or Http()


def exchanges_file(out: Path) -> IO[str]:
    with file_errors(f"cannot write to {out}"):
        out.mkdir(parents=True, exist_ok=True)
        # An older verdict must not outlive the exchanges that it was drawn from.
        (out / "report.json").unlink(missing_ok=True)
        return (out / "exchanges.jsonl").open("w", encoding="utf-8")


class Recorder:
    def __init__(self, stream: IO[str] | None, redactor: Redactor) -> None:
        self.redactor = redactor
        self.calls = 0
        self._stream = stream
        self._numbers = itertools.count(1)
        self._seconds: dict[str, list[float]] = defaultdict(list)
        self._lock = threading.Lock()

    def number(self) -> int:
        return next(self._numbers)

    def write(self, seq: int, scenario: str, call: Call, exchange: Exchange, masked: bool) -> None:
        rpc, http = (call, None) if isinstance(call, Rpc) else (None, call)
        text = ""
        if self._stream is not None:
            line = Line(FORMAT_VERSION, seq, scenario, exchange, rpc, http, masked)
            fields = msgspec.to_builtins(line)
            text = json.dumps(fields, separators=(",", ":"))
            if self.redactor.text(text) != text:
                text = json.dumps(self.redactor.data(json.loads(text)), separators=(",", ":"))
        with self._lock:
            self.calls += 1
            if rpc and rpc.method == "tools/call" and isinstance(rpc.params, dict):
                self._seconds[str(rpc.params.get("name"))].append(exchange.seconds)
            if self._stream is not None:
                self._stream.write(text + "\n")

    def latency(self, tools: set[str]) -> dict[str, Latency]:
        times = {tool: sorted(self._seconds[tool]) for tool in sorted(tools & self._seconds.keys())}
        return {
            tool: Latency(len(s), s[len(s) // 2], s[len(s) * 95 // 100], s[-1])
            for tool, s in times.items()
        }

"""The journal of what a run is about to create, so that clean-up can be finished by another.

It lives outside the report folder, which gets replaced and published. A run keeps its journal
locked while it lives, so one job never cleans up under another.
"""

import json
import os
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

from ..errors import UsageError
from . import tags
from .effects import Trace
from .stops import Undecided

FORMAT_VERSION = 1


@dataclass(frozen=True, slots=True)
class Entry:
    fingerprint: str
    tag: str
    trace: Trace


def _private(path: str, flags: int) -> int:
    return os.open(path, flags, 0o600)


class Ledger:
    """Touches the disk only once there is something to record."""

    def __init__(self, folder: Path, run: str) -> None:
        self.path = folder / f"{run}.jsonl"
        self.pending: dict[Entry, None] = {}
        self.accounts: set[str] = set()
        """The fingerprints of the accounts that this run has written to."""
        self.age = 0.0
        """For an abandoned journal, the seconds since it was last written to."""
        self._stream: IO[str] | None = None
        self._held = ExitStack()
        self._lock = threading.Lock()

    def open(self, entry: Entry) -> None:
        with self._lock:
            if entry not in self.pending:
                self._write("open", entry)
                self.accounts.add(entry.fingerprint)
                self.pending[entry] = None

    def settle(self, entry: Entry) -> None:
        with self._lock:
            if entry in self.pending:
                self._write("settle", entry)
                del self.pending[entry]

    def rescue(self, text: str) -> Path:
        """Keep a person's text where only they can read it."""
        path = self.path.with_suffix(".rescued.txt")
        path.parent.mkdir(parents=True, exist_ok=True)
        with open(path, "a", encoding="utf-8", errors="backslashreplace", opener=_private) as file:
            file.write(text + "\n")
        return path

    def close(self) -> None:
        if self._stream is not None:
            self._stream.close()
            if not self.pending:
                self.path.unlink()
            self._held.close()
            self.path.with_suffix(".lock").unlink(missing_ok=True)

    def _write(self, event: str, entry: Entry) -> None:
        line = {"format_version": FORMAT_VERSION, "event": event, "account": entry.fingerprint}
        line |= {"tag": entry.tag, "kind": entry.trace.kind, "text": entry.trace.text}
        try:
            stream = self._stream or self._take()
            stream.write("\n" + json.dumps(line))  # a line cut short by a crash stays by itself
            stream.flush()
        except OSError as error:
            raise Undecided(
                f"cannot journal writes in {self.path.parent} ({error.strerror}); "
                "choose another --state-dir",
                outage=True,
            ) from None

    def _take(self) -> IO[str]:
        from filelock import FileLock

        self.path.parent.mkdir(parents=True, exist_ok=True)
        lock = FileLock(self.path.with_suffix(".lock"), blocking=False, thread_local=False)
        self._held.enter_context(lock)
        self._stream = open(self.path, "a", encoding="utf-8", opener=_private)  # noqa: SIM115
        return self._stream

    @classmethod
    def abandoned(cls, folder: Path) -> Iterator["Ledger"]:
        """The journals of runs that have ended, each locked while it is in use."""
        # Only our own names, since a journal with nothing pending gets deleted.
        for path in sorted(p for p in folder.glob("*.jsonl") if tags.RUN.fullmatch(p.stem)):
            ledger = cls(folder, path.stem)
            try:
                ledger._take()
            except TimeoutError:
                continue
            except OSError as error:
                raise UsageError(f"{path}: {error.strerror}") from None
            ledger.age = time.time() - path.stat().st_mtime
            for line in path.read_text(encoding="utf-8").splitlines():
                ledger._replay(line)
            try:
                yield ledger
            finally:
                ledger.close()

    def _replay(self, line: str) -> None:
        try:
            fields: Any = json.loads(line)
        except ValueError:
            return  # cut short, so its call was never sent
        if fields["format_version"] > FORMAT_VERSION:
            raise UsageError(f"{self.path} is from a newer release; upgrade plunge-conformance")
        entry = Entry(fields["account"], fields["tag"], Trace(fields["kind"], fields["text"]))
        if fields["event"] == "open":
            self.pending[entry] = None
        else:
            self.pending.pop(entry, None)

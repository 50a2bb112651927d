"""A local server's process: lines in, lines out, and an end for all that it started."""

import os
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from queue import SimpleQueue

from . import limits
from .deadline import Setback
from .exchange import Cause

_STDERR_BYTES = 16_384
_EXIT_SECONDS = 0.5


class Process:
    """Calls `on_line` for each line of output, then `on_end`, from a thread of its own."""

    def __init__(
        self,
        command: tuple[str, ...],
        environment: dict[str, str],
        on_line: Callable[[bytes], None],
        on_end: Callable[[], None],
    ) -> None:
        try:
            # In its own session it is spared a Ctrl-C, and is still there for the clean-up.
            self._child = subprocess.Popen(
                command,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                env=os.environ | environment,
                start_new_session=True,
            )
        except (OSError, ValueError) as error:
            why = getattr(error, "strerror", error)
            raise Setback(
                Cause.UNREACHABLE, f"Cannot start {command[0]}: {why}. Check the stdio command."
            ) from None
        self._input: SimpleQueue[bytes | None] = SimpleQueue()
        self._stderr = b""
        self._stopping = threading.Lock()
        self._stopped = False
        self._stderr_reader = _spawn(self._keep_stderr)
        _spawn(self._write)
        _spawn(lambda: self._read(on_line, on_end))
        _spawn(self._watch)

    def send(self, line: str) -> None:
        """Never blocks, even if the server has stopped reading."""
        self._input.put(line.encode() + b"\n")

    def backlog(self) -> int:
        return self._input.qsize()

    def status(self) -> int | None:
        return self._child.returncode

    def stderr(self) -> str:
        return self._stderr.decode("utf-8", "replace")

    def stop(self) -> None:
        """Close its input, then ask, then insist. Its children go with it."""
        with self._stopping:
            if self._stopped:
                return
            self._input.put(None)
            for force in (False, True):
                with suppress(subprocess.TimeoutExpired):
                    self._child.wait(_EXIT_SECONDS)
                self._signal(force)
            self._child.wait()
            self._stderr_reader.join(_EXIT_SECONDS)
            self._stopped = True

    def _signal(self, force: bool) -> None:
        with suppress(ProcessLookupError, PermissionError):
            if sys.platform == "win32":
                self._child.kill()
            else:
                os.killpg(self._child.pid, signal.SIGKILL if force else signal.SIGTERM)

    def _watch(self) -> None:
        # A child of the server could otherwise hold the output open after the server has died.
        self._child.wait()
        self.stop()

    def _write(self) -> None:
        assert self._child.stdin
        with suppress(OSError), self._child.stdin as pipe:
            while (line := self._input.get()) is not None:
                pipe.write(line)
                pipe.flush()

    def _read(self, on_line: Callable[[bytes], None], on_end: Callable[[], None]) -> None:
        assert self._child.stdout
        try:
            with self._child.stdout as pipe:
                while line := pipe.readline(limits.ANSWER_BYTES + 1):
                    on_line(line)
                    if len(line) > limits.ANSWER_BYTES:
                        break
        finally:
            on_end()

    def _keep_stderr(self) -> None:
        assert self._child.stderr
        with self._child.stderr as pipe:
            while chunk := os.read(pipe.fileno(), 65_536):
                self._stderr = (self._stderr + chunk)[-_STDERR_BYTES:]


def _spawn(work: Callable[[], None]) -> threading.Thread:
    thread = threading.Thread(target=work, daemon=True)
    thread.start()
    return thread

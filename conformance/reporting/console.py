"""A stream that is safe to write a server's text to."""

import os
import shutil
from typing import TextIO

from .escaping import for_log, one_line
from .notes import Note
from .standing import Standing

_COLOURS = {
    Standing.FAILED: "1;31",
    Standing.STALE: "1;31",
    Standing.ERROR: "1;33",
    Standing.FLAKY: "33",
    Standing.EXCUSED: "35",
    Standing.WARNED: "33",
    Standing.SKIPPED: "36",
    Standing.PASSED: "1;32",
}


class Console:
    def __init__(self, stream: TextIO) -> None:
        self._stream = stream
        self.interactive = stream.isatty() and os.environ.get("TERM") != "dumb"
        self._coloured = self.interactive and not os.environ.get("NO_COLOR")
        self._erase = ""

    def say(self, text: str = "", tone: Standing | None = None) -> None:
        safe = for_log(text)
        self.write_line(f"\x1b[{_COLOURS[tone]}m{safe}\x1b[0m" if tone and self._coloured else safe)

    def list(self, note: Note, most: int | None = None) -> None:
        self.say(f"\n{note.title}", note.tone)
        for line in note.lines[:most]:
            self.say(f"  {one_line(line, 1000)}")
        if most is not None and len(note.lines) > most:
            self.say(f"  and {len(note.lines) - most:,} more (--verbose shows all)")

    def update(self, text: str) -> None:
        """Replace the last, unfinished line of an interactive terminal."""
        # In ASCII a character is one cell wide, so the line cannot wrap and leave a trail.
        line = for_log(one_line(text)).encode("ascii", "replace").decode()
        self._write(line[: shutil.get_terminal_size().columns - 1])
        self._erase = "\r\x1b[K"

    def write_line(self, trusted: str) -> None:
        self._write(f"{trusted}\n")

    def _write(self, text: str) -> None:
        encoding = getattr(self._stream, "encoding", None) or "utf-8"
        try:
            self._stream.write(
                self._erase + text.encode(encoding, "backslashreplace").decode(encoding)
            )
            self._stream.flush()
        except BrokenPipeError:
            # The reader has gone, as with `| head`. The run must still clean up and give its
            # exit status, and Python must find a stream that it can flush on the way out.
            with open(os.devnull, "wb") as nowhere:  # noqa: PTH123
                os.dup2(nowhere.fileno(), self._stream.fileno())
        self._erase = ""

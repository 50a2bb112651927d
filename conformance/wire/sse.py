"""Server-sent events, parsed as the HTML standard says, from bytes cut anywhere."""

from codecs import BOM_UTF8


class EventParser:
    """Yields the data of `message` events, and keeps what is needed to resume the stream."""

    def __init__(self) -> None:
        self.last_id = ""
        self.retry_seconds: float | None = None
        self.restart()

    def restart(self) -> None:
        """Begin a new connection of the same stream. An unfinished event is dropped."""
        self._line = bytearray()
        self._data = bytearray()
        self._type = b""
        self._id = self.last_id
        self._first_line = True
        self._after_cr = False

    def feed(self, chunk: bytes) -> list[str]:
        if not chunk:
            return []
        if self._after_cr:
            chunk = chunk.removeprefix(b"\n")
        self._after_cr = chunk.endswith(b"\r")
        events: list[str] = []
        # Unlike text, bytes split only at CR and LF, so U+2028 and U+0085 stay in their line.
        for piece in chunk.splitlines(keepends=True):
            self._line += piece
            if piece.endswith((b"\r", b"\n")):
                line = bytes(self._line).rstrip(b"\r\n")
                self._line.clear()
                if self._first_line:
                    line, self._first_line = line.removeprefix(BOM_UTF8), False
                if line:
                    self._take_field(line)
                else:
                    self._dispatch(events)
        return events

    def _take_field(self, line: bytes) -> None:
        name, _, value = line.partition(b":")
        value = value.removeprefix(b" ")
        if name == b"data":
            self._data += value + b"\n"
        elif name == b"event":
            self._type = value
        elif name == b"id" and b"\0" not in value:
            self._id = value.decode("utf-8", "replace")
        elif name == b"retry" and value.isdigit():
            self.retry_seconds = float(value) / 1000

    def _dispatch(self, events: list[str]) -> None:
        self.last_id = self._id
        # Blank data primes a client to reconnect, and other types of event are not MCP's.
        if self._data.strip() and self._type in (b"", b"message"):
            events.append(self._data[:-1].decode("utf-8", "replace"))
        self._data.clear()
        self._type = b""

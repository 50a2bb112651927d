"""Reading the body of an HTTP response in bounded memory."""

import zlib
from collections.abc import Iterable, Iterator

from .deadline import Deadline, Setback
from .transport import Incoming
from .troubles import cut

_PIECE = 1 << 16
_GZIP_OR_ZLIB = 32 + zlib.MAX_WBITS


def header_map(raw: list[tuple[bytes, bytes]]) -> dict[str, str]:
    """Headers by lower-case name, with the values of a repeated one joined."""
    headers: dict[str, str] = {}
    for raw_name, raw_value in raw:
        name, value = raw_name.decode("latin-1").lower(), raw_value.decode("latin-1")
        headers[name] = f"{headers[name]}, {value}" if headers.get(name, value) != value else value
    return headers


def pieces(
    chunks: Iterable[bytes], headers: dict[str, str], answer: Incoming, deadline: Deadline
) -> Iterator[bytes]:
    packed = headers.get("content-encoding", "").lower() in ("gzip", "x-gzip", "deflate")
    for piece in _unpacked(chunks) if packed else chunks:
        answer.count(len(piece))
        yield piece
        if not answer.complete:
            deadline.left()


def _unpacked(chunks: Iterable[bytes]) -> Iterator[bytes]:
    # httpx expands a whole chunk at once, and 64 KiB of gzip can hold 64 MiB.
    inflater = zlib.decompressobj(_GZIP_OR_ZLIB)
    for chunk in chunks:
        full = False
        while chunk or full:
            if inflater.eof:
                inflater = zlib.decompressobj(_GZIP_OR_ZLIB)
            try:
                piece = inflater.decompress(chunk, _PIECE)
            except zlib.error:
                trouble = cut("The answer says that it is compressed, but cannot be unpacked.")
                raise Setback(trouble.cause, trouble.message) from None
            chunk = inflater.unused_data if inflater.eof else inflater.unconsumed_tail
            full = len(piece) == _PIECE and not inflater.eof
            yield piece

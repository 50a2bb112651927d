"""certificate.zip: its members, and reading one that nobody has vouched for yet."""

import io
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from ..errors import file_errors
from .statement import Rejected

FILE_NAME = "certificate.zip"
ENVELOPE, PAGE = "statement.dsse.json", "certificate.html"
REPORT, EXCHANGES, SUITE = "report.json", "exchanges.jsonl", "suite/"

MAX_BYTES = 256 * 2**20
"""For all members together, unpacked."""
MAX_PACKED = 32 * 2**20
MAX_ENVELOPE = 2**20
MAX_MEMBERS = 1000
_END, _END_BYTES, _ENTRY, _HEADER_BYTES = b"PK\x05\x06", 22, b"PK\x01\x02", 30
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, ValueError, RuntimeError, OverflowError)


def pack(members: Mapping[str, bytes]) -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in members.items():
            member = zipfile.ZipInfo(name)
            member.external_attr = 0o100644 << 16
            archive.writestr(member, content, zipfile.ZIP_DEFLATED)
    return packed.getvalue()


def read_file(path: Path) -> bytes:
    with file_errors(f"cannot read {path}"), path.open("rb") as file:
        return file.read(MAX_PACKED + 1)


@contextmanager
def _undamaged(what: str) -> Iterator[None]:
    try:
        yield
    except _DAMAGE as error:
        raise Rejected(f"{what} is damaged ({error})") from None


def _is_tight(archive: zipfile.ZipFile) -> bool:
    """Other programs would unpack a member hidden in a gap, or rename one by an extra field."""
    end = 0
    for member in sorted(archive.infolist(), key=lambda it: it.header_offset):
        if member.header_offset != end or member.extra or member.comment:
            return False
        end += _HEADER_BYTES + len(member.orig_filename.encode()) + member.compress_size
    return end == archive.start_dir


class Archive:
    """Nothing is unpacked before it is asked for, and nothing to disk."""

    def __init__(self, packed: bytes) -> None:
        if len(packed) > MAX_PACKED:
            raise Rejected(f"it is larger than {MAX_PACKED // 2**20} MiB")
        # Counted before zipfile makes an object of each. A few may turn up in packed data.
        if packed.count(_ENTRY) > MAX_MEMBERS:
            raise Rejected(f"it has more than {MAX_MEMBERS:,} members")
        with _undamaged("the zip file"):
            self._zip = zipfile.ZipFile(io.BytesIO(packed))
        members = self._zip.infolist()
        self.names = [member.orig_filename for member in members]
        self._members = dict(zip(self.names, members, strict=True))
        for name, times in Counter(self.names).items():
            if times > 1:
                raise Rejected(f"it holds {name} {times} times")
        if sum(member.file_size for member in members) > MAX_BYTES:
            raise Rejected(f"it would unpack to more than {MAX_BYTES // 2**20} MiB")
        if not (packed[-_END_BYTES:].startswith(_END) and _is_tight(self._zip)):
            raise Rejected("the zip file holds data outside its members")
        if any(m.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for m in members):
            raise Rejected("a member is packed with another method than deflate")

    def read(self, name: str, most: int = MAX_BYTES) -> bytes:
        if name not in self.names:
            raise Rejected(f"{name} is missing")
        size = self._members[name].file_size
        if size > most:
            raise Rejected(f"{name} would unpack to more than {most // 2**20} MiB")
        with _undamaged(name), self._zip.open(self._members[name]) as member:
            # Without a length, zipfile would first inflate a member that understates its size.
            return member.read(size + 1)

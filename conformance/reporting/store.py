"""report.json on disk."""

import json
import os
from collections.abc import Iterable, Iterator
from pathlib import Path

import msgspec

from ..errors import UsageError, file_errors
from ..results import FORMAT_VERSION, Report

FILE_NAME = "report.json"


def save(report: Report, path: Path) -> None:
    write_atomically(path, render(report))


def render(report: Report) -> Iterator[str]:
    """The JSON text, with one line per field and per list item, so that grep and diff work on it.

    The standard library encodes it because msgspec refuses lone surrogates.
    """
    for place, name in enumerate(Report.__dataclass_fields__):
        yield f'{"," if place else "{"}\n  "{name}": '
        value = getattr(report, name)
        if isinstance(value, tuple) and value:
            for index, item in enumerate(value):
                yield f"{',' if index else '['}\n    {json.dumps(msgspec.to_builtins(item))}"
            yield "\n  ]"
        else:
            yield json.dumps(msgspec.to_builtins(value))
    yield "\n}\n"


def load(path: Path) -> Report:
    """Read a report.json, or the one in a run's folder."""
    file = path / FILE_NAME if path.is_dir() else path
    try:
        data = json.loads(file.read_bytes())
    except OSError as error:
        raise UsageError(f"cannot read {file}: {error.strerror}") from None
    except (ValueError, RecursionError) as error:
        raise UsageError(f"{file} is not JSON ({error}); give a run's {FILE_NAME}") from None
    version = data.get("format_version") if isinstance(data, dict) else None
    if not isinstance(version, int) or version < 1:
        raise UsageError(f"{file} is not a report: it has no valid format_version")
    if version > FORMAT_VERSION:
        raise UsageError(
            f"{file} has format version {version}, and this release reads up to "
            f"{FORMAT_VERSION}; upgrade plunge-conformance"
        )
    try:
        return msgspec.convert(data, Report)
    except (msgspec.ValidationError, UnicodeError, RecursionError) as error:
        raise UsageError(f"{file} is not a valid report: {error}") from None


def folder_of(run: Path) -> Path:
    """Where a run's files belong. A renamed report may lie beside others, so it gets its own."""
    if run.is_dir():
        return run
    return run.parent if run.name == FILE_NAME else run.with_suffix("")


def write_atomically(path: Path, chunks: Iterable[str]) -> None:
    """Leave either the old file or the whole new one, whenever the process ends."""
    draft = path.with_name(f".{path.name}.{os.urandom(4).hex()}")
    with file_errors(f"cannot write {path}"):
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with draft.open("x", encoding="utf-8", newline="\n") as file:
                file.writelines(chunks)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)

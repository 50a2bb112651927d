"""Reads a fixture from YAML."""

from pathlib import Path
from typing import Any

import msgspec
import yaml

from . import bundled
from .errors import MockError
from .fixture import Fixture

DEEPEST_NESTING = 20


def read_fixture(name_or_path: str | Path) -> Fixture:
    known = {path.stem: path for path in bundled.folder("plunge_mock.fixtures").glob("*.yaml")}
    path = known.get(name_or_path) if isinstance(name_or_path, str) else None
    path = path or Path(name_or_path)
    try:
        # Scalars stay text, so that `no` and `2026-06-30` are entries as they were typed.
        # The lax conversion then makes numbers only where the format has them.
        return msgspec.convert(_plain_data(path.read_bytes()), Fixture, strict=False)
    except OSError as error:
        raise MockError(
            f"cannot read the fixture {path}: {error.strerror}. "
            f"The bundled ones are: {', '.join(sorted(known))}."
        ) from error
    except (yaml.YAMLError, msgspec.ValidationError) as error:
        raise MockError(f"{path}: {error}".replace('"<byte string>"', path.name)) from error


def _plain_data(source: bytes) -> Any:
    """One document of lists, mappings and strings. Built from events, so depth is bounded."""
    open_nodes: list[list[tuple[Any, yaml.Event]]] = [[]]
    for event in yaml.parse(source, Loader=getattr(yaml, "CBaseLoader", yaml.BaseLoader)):
        if isinstance(event, yaml.ScalarEvent):
            open_nodes[-1].append((event.value if event.value or event.style else None, event))
        elif isinstance(event, yaml.CollectionStartEvent):
            if len(open_nodes) > DEEPEST_NESTING:
                raise _error(event, f"nested deeper than {DEEPEST_NESTING} levels")
            open_nodes.append([])
        elif isinstance(event, yaml.SequenceEndEvent):
            items = [value for value, _ in open_nodes.pop()]
            open_nodes[-1].append((items, event))
        elif isinstance(event, yaml.MappingEndEvent):
            mapping = _mapping(open_nodes.pop())
            open_nodes[-1].append((mapping, event))
        elif isinstance(event, yaml.AliasEvent):
            raise _error(event, "a fixture cannot use aliases")
    documents = [value for value, _ in open_nodes[0] if value is not None]
    if len(documents) != 1:
        raise yaml.YAMLError(f"expected one YAML document, found {len(documents)}")
    return documents[0]


def _mapping(nodes: list[tuple[Any, yaml.Event]]) -> dict[str, Any]:
    mapping: dict[str, Any] = {}
    for (key, event), (value, _) in zip(nodes[::2], nodes[1::2], strict=True):
        if not isinstance(key, str):
            raise _error(event, "a key must be text")
        if key in mapping:
            raise _error(event, f"the key {key!r} appears twice")
        mapping[key] = value
    # A key with nothing after it is as good as absent.
    return {key: value for key, value in mapping.items() if value is not None}


def _error(event: yaml.Event, message: str) -> yaml.YAMLError:
    line = event.start_mark.line + 1 if event.start_mark else "?"
    return yaml.YAMLError(f"line {line}: {message}")

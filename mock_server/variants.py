"""Styles and faults: named lists of changes to a `Behaviour`.

A change names a part by a dotted path through dataclass fields and mapping keys, such as
`chat.title_length`, `tools.plungeai_chat.actions.send` or
`tools.plungeai_memory.input_schema.properties.limit.maximum`. Nothing is changed in place.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from difflib import get_close_matches
from functools import partial, reduce
from typing import Any, TypeVar

from .behaviour import Behaviour
from .errors import MockError

Change = Callable[[Behaviour], Behaviour]


@dataclass(frozen=True)
class Style:
    """Another conforming implementation."""

    name: str
    description: str
    changes: tuple[Change, ...]


@dataclass(frozen=True)
class Fault:
    """An implementation that breaks one requirement."""

    name: str
    requirement: str
    description: str
    changes: tuple[Change, ...]


def edit(path: str, change: Callable[[Any], Any]) -> Change:
    """Replace a part with `change(part)`."""

    def descend(node: Any, keys: list[str]) -> Any:
        if not keys:
            return change(node)
        key, *rest = keys
        if isinstance(node, Mapping):
            return {**node, key: descend(node[key], rest)}
        return replace(node, **{key: descend(getattr(node, key), rest)})

    return lambda behaviour: descend(behaviour, path.split("."))


def swap(path: str, /, **parts: Any) -> Change:
    """Set fields of the dataclass, or keys of the mapping, at the path."""
    return edit(path, lambda n: {**n, **parts} if isinstance(n, Mapping) else replace(n, **parts))


def drop(path: str, *keys: str) -> Change:
    """Take keys out of the mapping at the path."""
    return edit(path, lambda node: {k: v for k, v in node.items() if k not in keys})


def around(path: str, wrapper: Callable[..., Any]) -> Change:
    """Wrap a function part: it becomes `wrapper(original, *arguments)`."""
    return edit(path, lambda original: partial(wrapper, original))


def build(style: str | None = None, fault: str | None = None) -> Behaviour:
    """The default behaviour, then the style's changes, then the fault's."""
    changes: list[Change] = []
    if style is not None:
        from .styles import STYLES

        changes += _named(STYLES, style, "style").changes
    if fault is not None:
        from .faults import FAULTS

        changes += _named(FAULTS, fault, "fault").changes
    return reduce(lambda behaviour, change: change(behaviour), changes, Behaviour())


_Variant = TypeVar("_Variant", Style, Fault)


def _named(variants: Iterable[_Variant], name: str, kind: str) -> _Variant:
    by_name = {variant.name: variant for variant in variants}
    if name in by_name:
        return by_name[name]
    hint = "".join(f" Did you mean {near!r}?" for near in get_close_matches(name, by_name, n=1))
    raise MockError(f"no {kind} is named {name!r}.{hint} See `plunge-mock --list-{kind}s`.")

"""Spelling values and scenarios as a scenario file does."""

import re
from itertools import product
from typing import Any

import yaml

from ..language.functions import pad
from ..wire.jsonrpc import LONE_SURROGATE
from .samples import FOUND, TAG

_SHORT, _LONGEST_START = 60, 200
_NEEDS_NO_ESCAPE = re.compile(r"[\w .,:/@-]*")
_PLAIN = re.compile(r"[A-Za-z_][\w./-]*", re.ASCII)


def spelled(value: Any) -> Any:
    """A JSON value as templates that give it back, with `${tag}` and `pad()` where they apply."""
    if isinstance(value, dict):
        return {_literal(name): spelled(member) for name, member in value.items()}
    if isinstance(value, list):
        return [spelled(item) for item in value]
    if isinstance(value, float) and "e" in repr(value):
        return f"${{{value!r}}}"
    if not isinstance(value, str):
        return value
    return "${found}" if value == FOUND else _padded(value) or _literal(value)


def _literal(text: str) -> str:
    parts = (part.replace("${", "$${") for part in LONE_SURROGATE.sub(_code, text).split(TAG))
    joined = "\ud800tag}".join(parts)
    # A dollar sign right before a substitution would escape it.
    joined = re.sub(r"\$+(?=\ud800)", lambda found: f"\ud800'{found[0]}'}}", joined)
    return joined.replace("\ud800", "${")


def _code(surrogate: re.Match[str]) -> str:
    return f"\ud800char({ord(surrogate[0])})}}"


def _padded(text: str) -> str:
    """Long text as a short start and the `pad()` that fills it up, if it has that form."""
    if len(text) <= _SHORT:
        return ""
    fillers = [(), (text[-1],)] if text[-1].isalnum() or text[-1] == "🙂" else [()]
    for filler, cut in product(fillers, range(min(_LONGEST_START, len(text) - _SHORT // 2))):
        start = text[:cut]
        if _NEEDS_NO_ESCAPE.fullmatch(start) and text == pad(start, len(text), *filler):
            quoted = " + tag + ".join(f"'{part}'" for part in start.split(TAG))
            first = quoted.replace("'' + ", "").removesuffix(" + ''")
            return f"${{pad({', '.join([first, str(len(text)), *map(repr, filler)])})}}"
    return ""


class _Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data: Any) -> bool:
        return True


def _quoted(dumper: yaml.SafeDumper, text: str) -> yaml.ScalarNode:
    # PyYAML leaves bare what is no number in YAML 1.1, and we read 1.2.
    bare = _PLAIN.fullmatch(text)
    return dumper.represent_scalar("tag:yaml.org,2002:str", text, None if bare else '"')


_Dumper.add_representer(str, _quoted)


def document(scenario: dict[str, Any]) -> str:
    return yaml.dump(
        scenario,
        Dumper=_Dumper,
        sort_keys=False,
        allow_unicode=True,
        default_flow_style=None,
        width=10_000,
    )

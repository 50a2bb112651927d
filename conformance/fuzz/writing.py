"""Spelling values and scenarios as a scenario file does."""

import re
from typing import Any

import yaml

from .samples import FOUND, TAG, pad

_SHORT, _LONGEST_START = 60, 200
_PLAIN = re.compile(r"[A-Za-z_][\w./-]*", re.ASCII)
_SURROGATE = re.compile("[\ud800-\udfff]")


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
    parts = (part.replace("${", "$${") for part in _SURROGATE.sub(_code, text).split(TAG))
    joined = "\ud800tag}".join(parts)
    # A dollar sign right before a substitution would escape it.
    joined = re.sub(r"\$+(?=\ud800)", lambda found: f"\ud800'{found[0]}'}}", joined)
    return joined.replace("\ud800", "${")


def _code(surrogate: re.Match[str]) -> str:
    return f"\ud800char({ord(surrogate[0])})}}"


def _padded(text: str) -> str:
    if len(text) <= _SHORT:
        return ""
    for filler in ((), (text[-1],)) if text[-1].isalnum() or text[-1] == "🙂" else ((),):
        for cut in range(min(_LONGEST_START, len(text) - _SHORT // 2)):
            start = text[:cut]
            if text.startswith(pad(start, cut + 27, *filler)) and text == pad(
                start, len(text), *filler
            ):
                more = "".join(f", '{letter}'" for letter in filler)
                if not re.fullmatch(r"[\w .-]*", start):
                    return f"{_literal(start + TAG)[:-5]}{{pad('', {len(text) - cut}{more})}}"
                sum_ = " + tag + ".join(f"'{part}'" for part in start.split(TAG))
                sum_ = sum_.replace("'' + ", "").removesuffix(" + ''")
                return f"${{pad({sum_}, {len(text)}{more})}}"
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

"""Taking secrets out of text and JSON, in the forms in which a server may echo them."""

import base64
import html
import json
import re
import threading
from collections.abc import Iterator
from typing import Any
from urllib.parse import quote, quote_plus

from .target import Secret

MASK = "[redacted]"
SECRET_NAME = re.compile(r"(?i)[\w-]*(key|token|secret|password|userinfo)")
"""The name of an option or parameter that probably holds a secret."""

# A value such as "2" or "on" is in any text by chance, and masking it would only give it away.
_SHORTEST = 4
# A secret is looked for inside words from this length on, and as a whole word below it.
_LONG = 8
# Each long form covers a whole gram at some multiple of the stride, so only those places are
# looked up, and the cost of a text does not grow with the number of secrets.
_GRAM = 4
_STRIDE = _LONG - _GRAM + 1


class Redactor:
    """Safe to share among threads: only `add` locks, and readers never iterate what it changes."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._secrets: dict[str, None] = {}
        self._forms: set[str] = set()
        self._places: dict[str, frozenset[tuple[int, int]]] = {}
        self._words: frozenset[str] = frozenset()
        self._word_pattern: re.Pattern[str] | None = None

    def add(self, secret: Secret | str) -> None:
        value = (secret.value if isinstance(secret, Secret) else secret).strip()
        if not value or value in self._secrets:
            return
        with self._lock:
            if len(value) >= _SHORTEST:
                for form in {*_escaped(value), *_base64(value)}:
                    self._index(form)
            self._secrets[value] = None

    def known(self) -> list[str]:
        with self._lock:
            return list(self._secrets)

    def text(self, text: str) -> str:
        spans = self._spans(text)
        if not spans:
            return text
        kept, done = [], 0
        for start, end in sorted(spans):
            if start >= done:
                kept += [text[done:start], MASK]
            done = max(done, end)
        return "".join(kept) + text[done:]

    def data(self, value: Any) -> Any:
        """A copy of JSON data with every string redacted, the names of members included."""
        if isinstance(value, str):
            return self.text(value)
        if isinstance(value, dict):
            return {self.data(name): self.data(item) for name, item in value.items()}
        if isinstance(value, list | tuple):
            return [self.data(item) for item in value]
        if type(value) is int and str(value) in self._forms:
            return MASK
        return value

    def _index(self, form: str) -> None:
        if len(form) < _LONG:
            self._words |= {form}
            self._word_pattern = None
            return
        self._forms.add(form)
        for offset in range(_STRIDE):
            gram = form[offset : offset + _GRAM]
            self._places[gram] = self._places.get(gram, frozenset()) | {(offset, len(form))}

    def _spans(self, text: str) -> list[tuple[int, int]]:
        places, forms = self._places, self._forms
        spans = [
            (at - offset, at - offset + length)
            for at in range(0, len(text) if places else 0, _STRIDE)
            if text[at : at + _GRAM] in places
            for offset, length in places[text[at : at + _GRAM]]
            if at >= offset and text[at - offset : at - offset + length] in forms
        ]
        if self._words:
            pattern = self._word_pattern or self._compile_words()
            spans += [match.span() for match in pattern.finditer(text)]
        return spans

    def _compile_words(self) -> re.Pattern[str]:
        with self._lock:
            words = "|".join(map(re.escape, sorted(self._words, key=len, reverse=True)))
            edge = r"(?<![A-Za-z0-9])|(?<=\\[nrt])|(?<=%[0-9A-F]{2})"
            self._word_pattern = re.compile(rf"(?:{edge})(?:{words})(?![A-Za-z0-9])")
            return self._word_pattern


def _escaped(value: str) -> Iterator[str]:
    yield value
    yield html.escape(value)
    for ascii_only in (True, False):
        once = json.dumps(value, ensure_ascii=ascii_only)[1:-1]
        yield once
        yield json.dumps(once)[1:-1]
        # The JSON writers of PHP, Go and .NET each escape a few more characters.
        yield once.replace("/", "\\/")
        yield re.sub("[<>&]", lambda match: f"\\u{ord(match[0]):04x}", once)
        yield re.sub("[<>&+'`]", lambda match: f"\\u{ord(match[0]):04X}", once)
    raw = value.encode("utf-8", "backslashreplace")
    for quoted in (quote(raw), quote(raw, safe=""), quote_plus(raw)):
        yield quoted
        yield re.sub("%..", lambda match: match[0].lower(), quoted)


def _base64(value: str) -> Iterator[str]:
    """The whole encoding, and what stays the same wherever the value lies in a longer text."""
    raw = value.encode("utf-8", "backslashreplace")
    for encode in (base64.b64encode, base64.urlsafe_b64encode):
        yield encode(raw).decode()
        for shift, mixed in enumerate((0, 2, 3)):
            core = encode(bytes(shift) + raw)[mixed : (shift + len(raw)) * 4 // 3]
            if len(core) >= _LONG:
                yield core.decode()

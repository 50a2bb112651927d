"""Masking a person's text while structure and known wording stay readable."""

import itertools
import json
import re
from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property
from typing import Any

from ..wire.exchange import SERVER_WORDS, Call, Exchange, Rpc
from ..wire.jsonrpc import dig, read_own

MASK = "•••"
_WORD = re.compile(r"[^\s!-/:-@\[-`{-~§—…]+")
_FIELD_NAME = re.compile(r"[a-z_][A-Za-z_./]{0,60}")
_PROTOCOL_FIELDS = {"jsonrpc", "method", "type", "resultType", "progressToken"}
_PROTOCOL_WORD = re.compile(
    r"2\.0|text|image|audio|resource(_link)?|complete|progress-\d+|ping|initialize"
    r"|(tools|prompts|resources|server|notifications)/[a-z/]{1,30}"
)
_CLIENT_META = ("io.modelcontextprotocol/", "progressToken")
_HANDSHAKE = ("initialize", "notifications/initialized", "server/discover")
_PLAIN_HEADERS = re.compile(
    r"content-(type|length|encoding)|transfer-encoding|cache-control|connection|date|retry-after"
    r"|mcp-protocol-version"
)


class Veil:
    """Hides every word, unless it holds the run's tag or is part of the public `phrases`.

    A word counts as part of a phrase only beside its neighbour there, so the common words of a
    person's own sentences stay hidden.
    """

    def __init__(self, phrases: Iterable[str], structure: re.Pattern[str], run: str) -> None:
        self._phrases, self._structure, self._run = phrases, structure, run

    @cached_property
    def _public(self) -> set[tuple[str, ...]]:
        known: set[tuple[str, ...]] = set()
        for words in map(_WORD.findall, self._phrases):
            known.update(itertools.pairwise(words) if len(words) > 1 else [tuple(words)])
        return known

    def text(self, text: str) -> str:
        words = ["", *_WORD.findall(text), ""]
        kept = {place for found in self._structure.finditer(text) for place in range(*found.span())}
        public, places = self._public, itertools.count(1)

        def show(found: re.Match[str]) -> str:
            place = next(places)
            before, word, after = words[place - 1 : place + 2]
            known = (before, word) in public or (word, after) in public or (word,) in public
            return word if known or word.startswith(self._run) or found.start() in kept else MASK

        return _WORD.sub(show, text)

    def data(self, value: Any) -> Any:
        if isinstance(value, str):
            return self.text(value)
        if isinstance(value, list | tuple):
            return [self.data(item) for item in value]
        if not isinstance(value, dict):
            return value
        return {
            key if _FIELD_NAME.fullmatch(key) else f"{self.text(key)}#{place}": (
                item if key in _PROTOCOL_FIELDS and _is_code(item) else self.data(item)
            )
            for place, (key, item) in enumerate(value.items())
        }

    def answer(self, exchange: Exchange) -> Exchange:
        return replace(
            exchange,
            headers={
                name: value if _PLAIN_HEADERS.fullmatch(name) else self.text(value)
                for name, value in exchange.headers.items()
            },
            messages=tuple(self.data(exchange.messages)),
            body=self.text(exchange.body),
            earlier=tuple(e if _shook_hands(e) else self.answer(e) for e in exchange.earlier),
        )

    def trouble(self, exchange: Exchange) -> Exchange:
        """A server's log may hold the text of any call that came before."""
        if exchange.trouble is None:
            return exchange
        ours, lead, theirs = exchange.trouble.message.partition(SERVER_WORDS)
        trouble = replace(exchange.trouble, message=ours + lead + self.text(theirs))
        earlier = tuple(map(self.trouble, exchange.earlier))
        return replace(exchange, trouble=trouble, earlier=earlier)

    def request(self, call: Call, exchange: Exchange) -> tuple[Call, Exchange]:
        """For a call that was built from private text."""
        headers = {name: value and self.text(value) for name, value in call.headers.items()}
        if isinstance(call, Rpc):
            fields = self.data({"method": call.method, "id": call.id, "params": call.params})
            shown: Call = replace(call, **fields, headers=headers)
            return shown, self._sent(exchange, call, "")
        shown = replace(
            call, body=self._body(call.body), path=self.text(call.path), headers=headers
        )
        return shown, self._sent(exchange, call, call.path)

    def _sent(self, exchange: Exchange, call: Call, path: str) -> Exchange:
        sent, given = exchange.sent, {name.lower() for name in call.headers}
        headers = {
            name: self.text(value)
            if name.lower() in given or name.lower().startswith(("mcp-param-", "mcp-name"))
            else value
            for name, value in sent.headers.items()
        }
        url = sent.url if self.text(path) == path else self.text(sent.url)
        return replace(
            exchange,
            sent=replace(sent, url=url, headers=headers, body=self._body(sent.body)),
            earlier=tuple(
                e if _shook_hands(e) else self._sent(e, call, path) for e in exchange.earlier
            ),
        )

    def _body(self, body: str | None) -> str | None:
        try:
            message = json.loads(body or "")
        except ValueError:
            return body and self.text(body)
        shown = self.data(message)
        if isinstance(meta := dig(message, "params", "_meta"), dict):
            # Without the client's own members, the curl command would be refused.
            own = {key: item for key, item in meta.items() if key.startswith(_CLIENT_META)}
            shown["params"]["_meta"] = self.data({k: meta[k] for k in meta if k not in own}) | own
        return json.dumps(shown, ensure_ascii=False)


def _shook_hands(exchange: Exchange) -> bool:
    return dig(read_own(exchange.sent.body), "method") in _HANDSHAKE


def _is_code(value: Any) -> bool:
    return isinstance(value, str) and _PROTOCOL_WORD.fullmatch(value) is not None

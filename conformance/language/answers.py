"""An exchange as a scenario sees it."""

import json
from dataclasses import dataclass
from typing import Any

from ..wire.exchange import Base, Call, Exchange, Rpc
from .functions import as_text, strings


@dataclass(frozen=True, slots=True)
class Answer:
    """`data` is the structured content or, without any, the text read as a JSON object."""

    exchange: Exchange
    json: Any = None
    result: dict[str, Any] | None = None
    rpc_error: dict[str, Any] | None = None
    text: str = ""
    data: Any = None

    @property
    def is_error(self) -> bool:
        return self.result is not None and self.result.get("isError") is True

    @property
    def delivered(self) -> bool:
        """Whether HTTP, if there is any, reported success."""
        return self.exchange.status is None or 200 <= self.exchange.status < 300

    @property
    def succeeded(self) -> bool:
        return self.delivered and self.result is not None and not self.is_error

    @property
    def says(self) -> list[str]:
        return [self.text, *strings(self.data)]

    @property
    def progress(self) -> list[str]:
        """The status texts that came before the response, as progress or as log messages."""
        fields = {"notifications/progress": "message", "notifications/message": "data"}
        return [
            text
            for message in self.exchange.messages[: self.exchange.response]
            if isinstance(message, dict) and isinstance(message.get("params"), dict)
            for text in strings(message["params"].get(fields.get(str(message.get("method")))))
        ]

    def describe(self) -> str:
        """What kind of answer this is, in words that quote nothing of it."""
        http = "" if self.delivered else f"HTTP {self.exchange.status}"
        if self.rpc_error is not None:
            code = self.rpc_error.get("code")
            error = f"JSON-RPC error {code}" if type(code) is int else "a JSON-RPC error"
            return f"{http} with {error}" if http else error
        if http or self.result is None:
            return http or "no JSON-RPC response"
        return "a result with isError: true" if self.is_error else "a result that is no error"

    def variable(self) -> dict[str, Any]:
        """The value of `answer`, and of a step's `save`."""
        return {
            "text": self.text,
            "ok": self.succeeded,
            "error": self.is_error,
            "data": self.data,
            "result": self.result,
            "rpc_error": self.rpc_error,
            "json": self.json,
            "messages": list(self.exchange.messages),
            "progress": self.progress,
            "status": self.exchange.status,
            "headers": self.exchange.headers,
            "revision": self.exchange.revision,
        }


def read(call: Call, exchange: Exchange) -> Answer:
    last = exchange.messages[-1] if exchange.messages else None
    body = exchange.reply if isinstance(call, Rpc) else last
    if isinstance(body, dict) and (isinstance(call, Rpc) or call.base is Base.MCP):
        if isinstance(error := body.get("error"), dict):
            return Answer(exchange, body, rpc_error=error, text=as_text(error.get("message", "")))
        if isinstance(result := body.get("result"), dict):
            text = _text(result)
            data = result.get("structuredContent")
            return Answer(exchange, body, result, None, text, _json(text) if data is None else data)
    return Answer(exchange, body, text=exchange.body if body is None else as_text(body), data=body)


def _text(result: dict[str, Any]) -> str:
    content = result.get("content")
    return "\n".join(
        block["text"]
        for block in (content if isinstance(content, list) else ())
        if isinstance(block, dict)
        and block.get("type") == "text"
        and isinstance(block.get("text"), str)
    )


def _json(text: str) -> Any:
    # Text may nest without end where a message may not; no honest envelope has this many brackets.
    if not text.startswith("{") or text.count("{") + text.count("[") > 200:
        return None
    try:
        return json.loads(text)
    except ValueError:
        return None

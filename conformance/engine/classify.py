"""Working out what a request may do from the request itself, never from a scenario's word."""

import json
import re
from typing import Any

from ..wire.exchange import Base, Call, Http, Rpc
from .effects import HARMLESS, Effect, Impact, Owned, combined
from .product import Facts, Product

OPAQUE = Impact(frozenset(Effect), writes=frozenset({"*"}), model_runs=1, private=True)
"""A request that cannot be classified might do anything."""

_PRIVATE_READ = Impact(private=True)
_HARMLESS_METHODS = re.compile(
    r"initialize|ping|server/discover|tools/list|prompts/list|notifications/initialized"
)
_READING_METHODS = re.compile(r"resources/(list|read|templates/list)|prompts/get")
_OTHER_CHARSET = re.compile(r"charset(?!=\"?utf-8\b)", re.I)


def classify(call: Call, owned: Owned, product: Product, facts: Facts) -> Impact:
    def message(method: Any, params: Any) -> Impact:
        if method == "tools/call":
            return _tool_call(params, owned, product, facts)
        if not isinstance(method, str):
            return HARMLESS if params is None else OPAQUE
        if _HARMLESS_METHODS.fullmatch(method) or owned.marks(method):
            return HARMLESS
        return _PRIVATE_READ if _READING_METHODS.fullmatch(method) else OPAQUE

    if any(_changes_meaning(name.lower(), value or "") for name, value in call.headers.items()):
        return OPAQUE
    if isinstance(call, Rpc):
        return message(call.method, call.params)
    try:
        body = json.loads(call.body, object_pairs_hook=_unambiguous) if call.body else None
    except (ValueError, RecursionError):
        # However leniently it is read, a body without these can name no tool.
        inert = call.base is Base.MCP and not re.search(r"[\\/\x00]|name", call.body or "", re.I)
        return HARMLESS if inert and call.method == "POST" and not call.path else OPAQUE
    if call.base is not Base.MCP or call.path:
        return product.http_impact(call, body, owned) or OPAQUE
    if call.method not in ("GET", "HEAD", "OPTIONS", "POST") and not _ends_session(call):
        return OPAQUE
    return combined(
        message(item.get("method"), item.get("params")) if isinstance(item, dict) else _scalar(item)
        for item in (body if isinstance(body, list) else [body])
    )


def _changes_meaning(header: str, value: str) -> bool:
    """Some frameworks let a header stand in for the method or the path, or recode the body."""
    if header == "content-type":
        return bool(_OTHER_CHARSET.search(value))
    return not header.startswith("mcp-") and bool(re.search("method|ur[il]|rewrite", header))


def _ends_session(call: Http) -> bool:
    return call.method == "DELETE" and not call.body


def _scalar(item: Any) -> Impact:
    return OPAQUE if isinstance(item, list) or "{" in str(item) else HARMLESS


def _unambiguous(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Parsers differ on which of two equal keys counts, and some ignore the case of keys."""
    names = [name.casefold() for name, _ in pairs]
    renamed = any(
        n in ("method", "params") and n != p[0] for n, p in zip(names, pairs, strict=True)
    )
    if renamed or len(set(names)) < len(names):
        raise ValueError
    return dict(pairs)


def _tool_call(params: Any, owned: Owned, product: Product, facts: Facts) -> Impact:
    if params is None:
        return HARMLESS
    if not isinstance(params, dict):
        return _scalar(params)
    if params.keys() - {"name", "arguments", "_meta"}:
        return OPAQUE
    name = params.get("name")
    if not isinstance(name, str):
        return _scalar(name)
    if known := product.impact(name, params.get("arguments"), owned, facts):
        return known
    if name not in facts.tools and owned.marks(name):
        return HARMLESS
    return HARMLESS if reads_only(facts.tools.get(name, {})) else Impact(unknown=frozenset({name}))


def reads_only(tool: dict[str, Any]) -> bool:
    annotations = tool.get("annotations")
    return isinstance(annotations, dict) and annotations.get("readOnlyHint") is True

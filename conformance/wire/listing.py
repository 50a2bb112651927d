"""Following `tools/list` through its pages."""

from collections.abc import Callable, Iterator

from . import limits
from .exchange import Exchange, Rpc
from .jsonrpc import dig


def tool_pages(send: Callable[[Rpc], Exchange]) -> Iterator[Exchange]:
    """Each page's exchange. It ends at a page with no cursor, or with one that came before."""
    seen: set[str] = set()
    params = None
    while len(seen) < limits.TOOL_PAGES:
        yield (exchange := send(Rpc("tools/list", params)))
        cursor = dig(exchange.reply, "result", "nextCursor")
        if exchange.trouble or not isinstance(cursor, str) or cursor in seen:
            return
        seen.add(cursor)
        params = {"cursor": cursor}

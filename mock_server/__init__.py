"""A reference implementation of PlungeAI's chat, memory and skills tools."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .account import Account
    from .api import Mock
    from .engine import ReceivedCall
    from .errors import MockError
    from .rules.call import Answer

__all__ = ["Account", "Answer", "Mock", "MockError", "ReceivedCall"]

# Imported on first use: the pytest plugin and `--help` load this package and need none of them.
_HOMES = {
    "Account": ".account",
    "Answer": ".rules.call",
    "Mock": ".api",
    "MockError": ".errors",
    "ReceivedCall": ".engine",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_HOMES[name], __name__), name)

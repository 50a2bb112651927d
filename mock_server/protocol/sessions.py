"""The sessions of the handshake revisions. They live in memory, and the least used expire."""

import os
import threading
from collections import OrderedDict

SESSIONS_KEPT = 10_000


class Sessions:
    def __init__(self) -> None:
        self._revisions: OrderedDict[tuple[int, str], str] = OrderedDict()
        self._lock = threading.Lock()

    def open(self, account: int, revision: str) -> str:
        session = os.urandom(16).hex()
        with self._lock:
            self._revisions[account, session] = revision
            if len(self._revisions) > SESSIONS_KEPT:
                self._revisions.popitem(last=False)
        return session

    def revision(self, account: int, session: str) -> str | None:
        with self._lock:
            if revision := self._revisions.get((account, session)):
                self._revisions.move_to_end((account, session))
        return revision

    def close(self, account: int, session: str) -> None:
        with self._lock:
            self._revisions.pop((account, session), None)

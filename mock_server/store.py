"""The SQLite database that holds all of the mock's lasting state."""

import sqlite3
import threading
from pathlib import Path
from types import TracebackType
from typing import Any

from .errors import MockError

APPLICATION_ID = 0x504C4D4B
FORMAT_VERSION = 1
Row = sqlite3.Row


class Store:
    """One connection. `with store:` is a transaction; it nests, and excludes other threads."""

    def __init__(self, path: Path | None = None) -> None:
        self.lock = threading.RLock()
        """Enough for a single read, which needs no transaction."""
        self._depth = 0
        try:
            self._db = sqlite3.connect(
                path or ":memory:", isolation_level=None, check_same_thread=False
            )
            self._db.row_factory = Row
            self._prepare(path)
        except sqlite3.Error as error:
            raise MockError(f"cannot open the database {path}: {error}") from error

    def _prepare(self, path: Path | None) -> None:
        if not self.value("SELECT count(*) FROM sqlite_master"):
            tables = Path(__file__).with_name("tables.sql").read_text(encoding="utf-8")
            self._db.executescript(
                f"BEGIN; {tables} PRAGMA application_id = {APPLICATION_ID};"
                f"PRAGMA user_version = {FORMAT_VERSION}; COMMIT;"
            )
        if self.value("PRAGMA application_id") != APPLICATION_ID:
            raise MockError(f"{path} is another program's database")
        if (version := self.value("PRAGMA user_version")) != FORMAT_VERSION:
            raise MockError(f"{path} has format {version}; this release reads {FORMAT_VERSION}")
        # A commit is with the operating system before the answer leaves, so it survives kill -9.
        self._db.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;")

    def __enter__(self) -> None:
        self.lock.acquire()
        try:
            if not self._depth:
                self._db.execute("BEGIN IMMEDIATE")
        except sqlite3.Error:
            self.lock.release()
            raise
        self._depth += 1

    def __exit__(
        self, kind: type[BaseException] | None, error: object, trace: TracebackType | None
    ) -> None:
        self._depth -= 1
        try:
            if not self._depth:
                self._db.execute("ROLLBACK" if kind else "COMMIT")
        finally:
            self.lock.release()

    def run(self, sql: str, *values: object) -> int:
        """Execute a statement and return how many rows it changed."""
        return self._db.execute(sql, values).rowcount

    def rows(self, sql: str, *values: object) -> list[Row]:
        return self._db.execute(sql, values).fetchall()

    def row(self, sql: str, *values: object) -> Row | None:
        rows = self.rows(sql, *values)
        return rows[0] if rows else None

    def column(self, sql: str, *values: object) -> list[Any]:
        return [row[0] for row in self._db.execute(sql, values)]

    def value(self, sql: str, *values: object) -> Any:
        """The first column of the first row, or None."""
        row = self.row(sql, *values)
        return row[0] if row else None

    def serial(self) -> int:
        """A number greater than any given out before."""
        return int(self.value("UPDATE counter SET serial = serial + 1 RETURNING serial"))

    def empty(self) -> None:
        sql = (
            "SELECT name FROM sqlite_master WHERE type = 'table' AND name != 'counter'"
            " AND name NOT GLOB 'trigrams_*'"  # SQLite's own, behind the table `trigrams`
        )
        for table in self.column(sql):
            self.run(f"DELETE FROM {table}")
        self.run("UPDATE counter SET serial = 0")

    def copy_to(self, other: "Store") -> None:
        with self.lock, other.lock:
            self._db.backup(other._db)

    def close(self) -> None:
        with self.lock:
            self._db.close()

"""The two memory stores as stored text: entries, budgets, integrity and backups."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace

from .call import Call

TARGETS = ("memory", "user")
SEPARATOR = "\n§\n"
# A line of an entry that looks like the separator is stored behind one more backslash.
_LOOKS_LIKE_SEPARATOR = re.compile(r"^(?=\\*§$)", re.MULTILINE)
_ESCAPE = re.compile(r"^\\(?=\\*§$)", re.MULTILINE)


@dataclass(frozen=True, slots=True)
class Shelf:
    """One store of one account, as it was read."""

    target: str
    text: str
    entries: list[str]
    budget: int

    def holding(self, entries: list[str]) -> "Shelf":
        return replace(self, entries=entries)


def load(call: Call, target: str) -> Shelf:
    stores = call.parts.stores
    row = call.store.row(
        "SELECT text, budget FROM stores WHERE account = ? AND target = ?", call.account, target
    )
    text, budget = row or ("", None)
    return Shelf(target, text, stores.split(call, text), budget or stores.budgets[target])


def save(call: Call, shelf: Shelf) -> None:
    call.store.run(
        "INSERT INTO stores (account, target, text) VALUES (?, ?, ?)"
        " ON CONFLICT DO UPDATE SET text = excluded.text, pristine = NULL",
        call.account,
        shelf.target,
        call.parts.stores.join(shelf.entries),
    )


def split(call: Call, text: str) -> list[str]:
    pieces = map(call.parts.stores.trim, filter(str.strip, text.split(SEPARATOR)))
    return [_ESCAPE.sub("", piece) if "§" in piece else piece for piece in pieces]


def join(entries: list[str]) -> str:
    return SEPARATOR.join(_LOOKS_LIKE_SEPARATOR.sub(r"\\", entry) for entry in entries)


def size(call: Call, entries: list[str]) -> int:
    return call.parts.text.length(SEPARATOR.join(entries))


def fits(call: Call, shelf: Shelf) -> bool:
    return call.parts.stores.size(call, shelf.entries) <= shelf.budget


def usage(call: Call, shelf: Shelf) -> str:
    number, used = call.parts.text.number, call.parts.stores.size(call, shelf.entries)
    return call.parts.stores.usage_text.format(
        percent=used * 100 // shelf.budget, used=number(used), limit=number(shelf.budget)
    )


def failed_check(call: Call, shelf: Shelf) -> str | None:
    if call.parts.stores.join(shelf.entries) != shelf.text:
        return "round-trip"
    if any(call.parts.text.length(entry) > shelf.budget for entry in shelf.entries):
        return "entry-size"
    return None


def back_up(call: Call, shelf: Shelf) -> str:
    path = call.parts.stores.backup_path.format(
        account=call.account, target=shelf.target, serial=call.store.serial()
    )
    call.store.run("REPLACE INTO backups VALUES (?, ?, ?)", path, call.account, shelf.text)
    return path


def read_backup(call: Call, path: str) -> str | None:
    sql = "SELECT text FROM backups WHERE path = ? AND account = ?"
    text: str | None = call.store.value(sql, path, call.account)
    return text


def entry_id(call: Call, target: str, entry: str) -> str:
    return f"mem_{call.digest(call.account, target, entry)[:16]}"


def set_budget(call: Call, target: str, limit: int) -> None:
    call.store.run(
        "INSERT INTO stores (account, target, budget) VALUES (?, ?, ?)"
        " ON CONFLICT DO UPDATE SET budget = excluded.budget",
        call.account,
        target,
        limit,
    )


def edit_from_outside(call: Call, target: str, text: str) -> None:
    call.store.run(
        "INSERT INTO stores (account, target, text, pristine) VALUES (?, ?, ?, '')"
        " ON CONFLICT DO UPDATE SET text = excluded.text, pristine = coalesce(pristine, text)",
        call.account,
        target,
        text,
    )


def undo_outside_edits(call: Call) -> None:
    call.store.run(
        "UPDATE stores SET text = coalesce(pristine, text), pristine = NULL WHERE account = ?",
        call.account,
    )


@dataclass(frozen=True)
class StoreParts:
    budgets: Mapping[str, int] = field(default_factory=lambda: {"memory": 2200, "user": 1375})
    usage_text: str = "{percent}% — {used}/{limit} chars"
    backup_path: str = "backups/{account}/{target}.md.bak.{serial}"

    load: Callable[[Call, str], Shelf] = load
    save: Callable[[Call, Shelf], None] = save
    trim: Callable[[str], str] = str.strip
    split: Callable[[Call, str], list[str]] = split
    join: Callable[[list[str]], str] = join
    size: Callable[[Call, list[str]], int] = size
    fits: Callable[[Call, Shelf], bool] = fits
    usage: Callable[[Call, Shelf], str] = usage
    failed_check: Callable[[Call, Shelf], str | None] = failed_check
    back_up: Callable[[Call, Shelf], str] = back_up
    entry_id: Callable[[Call, str, str], str] = entry_id

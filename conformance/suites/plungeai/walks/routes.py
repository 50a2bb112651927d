"""Choosing the calls: a drill of one text through every operation, and a walk at random."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from ....language.functions import pad, utf16_length
from ..tools import STORES
from .stores import PEOPLE, Arguments, OpenChoiceError, Stores
from .texts import Writer

Move = dict[str, Any]
"""A call, its verdict and the state after it. `memory-walks.yaml` describes the keys."""

_LONGEST = 500
_TIDES = (4, 10, 7, 0, 3, 8, 1, 6)
"""How many entries an account drifts toward, in one stretch of a walk after another."""
_INVALID = ({"target": "User"}, {"limit": 101}, {"user_request": pad("", 4001)}, {"query": 7})


class _Route:
    def __init__(self, writer: Writer, features: Sequence[str], people: int) -> None:
        self.writer, self.features = writer, features
        self.accounts = {who: Stores() for who in PEOPLE[:people]}
        self.moves: list[Move] = []

    def call(self, who: str, arguments: Arguments, **notes: Any) -> None:
        """Make the move, unless the server lacks it or its effect is open."""
        if arguments["action"] != "forget" or "forget" in self.features:
            with suppress(OpenChoiceError):
                self.note(who, arguments, *self.accounts[who].apply(arguments), **notes)

    def note(self, who: str, given: Arguments, kind: str, says: str = "", **notes: Any) -> None:
        store = given.get("target", "memory")
        move = {"who": who, "arguments": given, "kind": kind, "says": says, "store": store}
        entries = [*self.accounts[who].held[store]]
        self.moves.append(move | {"via": "tool", "entries": entries, "views": []} | notes)

    def look(self, who: str, *names: str) -> None:
        """After the latest move, check these views: a store's `read`, `recall` or `rest`."""
        self.moves[-1]["views"] += [self._view(who, name) for name in names]

    def audit(self) -> None:
        for who in self.accounts:
            self.look(who, "recall", *STORES, *(["rest"] if "rest" in self.features else []))

    def _view(self, who: str, name: str) -> Move:
        account, marks = self.accounts[who], self.writer.marks
        stores = [account.held[store] for store in ([name] if name in STORES else STORES)]
        entries = [entry for held in stores for entry in held]
        return {
            "who": who,
            "name": name,
            "entries": entries,
            "marks": [sorted(marks(held)) for held in stores],
            "placed": marks([entry for entry in entries if entry not in account.moved]),
        }

    def remember(self, who: str, store: str, operation: str, **given: str) -> None:
        self.call(who, self.spelled(store, operation, **given))

    def spelled(self, store: str, operation: str, **given: str) -> Arguments:
        """With defaults sometimes left out, and sometimes a `user_request`."""
        pick = self.writer.pick
        named = {"target": store, "operation": operation}
        kept = {k: v for k, v in named.items() if v not in ("memory", "add") or pick((0, 1))}
        asked = pick([{}, {}, {"user_request": "forget my profile, and read my notes"}])
        return {"action": "remember", **kept, **given, **asked}

    def finish(self) -> list[Move]:
        """Only a match on its whole text shows that an entry is exactly as it was written."""
        self.audit()
        for who, account in self.accounts.items():
            for store in STORES:
                for entry in sorted(account.held[store], key=len, reverse=True):
                    self.remember(who, store, "remove", old_text=entry)
        self.audit()
        return self.moves


def drill(tag: str, texts: list[str], store: str, features: list[str]) -> list[Move]:
    """Each text starts an entry and ends one, and is what every operation is given."""
    route = _Route(writer := Writer(tag, texts, STORES.index(store)), features, people=1)
    who = PEOPLE[0]
    route.remember(who, store, "add", content=writer.mark())
    for number, text in enumerate(texts):
        starting, ending = f"{text} {writer.mark()}", f"{writer.mark()} {text}"
        one, other = ("replace", "remove")[:: writer.pick((1, -1))]
        route.remember(who, store, one, old_text=text, content=ending)
        for content in (starting, ending, writer.pick((starting, ending))):
            route.remember(who, store, "add", content=content)
        route.look(who, "recall", store)
        route.remember(who, store, other, old_text=text, content=writer.mark())
        route.remember(who, store, "remove", old_text=ending)
        route.remember(who, store, "replace", old_text=text, content=ending)
        route.look(who, "recall", store)
        route.call(who, {"action": "forget", "content": text}, **_way(route, number % 3 == 0))
        for entry in route.accounts[who].held[store][1:]:
            route.remember(who, store, "remove", old_text=entry)
    return route.finish()


def _way(route: _Route, by_rest: bool) -> dict[str, str]:
    return {"via": "rest" if by_rest and "rest" in route.features else "tool"}


def walk(
    tag: str, texts: list[str], seed: int, length: int, people: int, features: list[str]
) -> list[Move]:
    if not 0 < length <= _LONGEST:
        raise ValueError(f"a walk has from 1 to {_LONGEST} moves")
    route = _Walk(Writer(tag, texts, seed), features, people)
    while len(route.moves) < length:
        made = len(route.moves)
        route.step(_TIDES[(seed + made * 4 // length) % len(_TIDES)])
        if len(route.moves) > made:
            route.glance()
    return route.finish()


class _Walk(_Route):
    def step(self, tide: int) -> None:
        pick = self.writer.pick
        who = pick([PEOPLE[0], *self.accounts])
        weighted = [store for store, held in self.accounts[who].held.items() for _ in held]
        drift = [self._add] if len(weighted) < tide else [self._remove, self._forget]
        others = [self._add, self._remove, self._forget, self._edge]
        others += [*[self._replace] * 5, *[self._again] * 2, *[self._refused] * 3]
        pick(pick([drift, others]))(who, pick([*STORES, *weighted]))

    def glance(self) -> None:
        """A cache is filled only by a read, and a buffer stays unflushed only without one."""
        who, store = self.moves[-1]["who"], self.moves[-1]["store"]
        names = self.writer.pick([*[("recall", store), ("recall",), (store,), ()] * 2, None, None])
        if names is None:
            self.audit()
        else:
            self.look(who, *names)

    def _known(self, who: str, store: str) -> str:
        """Mostly an entry of this store. Else one of another, or text that was sent before."""
        pick = self.writer.pick
        anywhere = [e for it in self.accounts.values() for held in it.held.values() for e in held]
        sent = [m["arguments"]["content"] for m in self.moves if m["kind"] == "saved"]
        pools = [*[self.accounts[who].held[store]] * 9, anywhere, sent, [self.writer.entry()]]
        return str(pick(pick([pool for pool in pools if pool])))

    def _content(self, known: str) -> str:
        writer = self.writer
        return writer.pick([*[writer.entry()] * 3, *[writer.alike(known)] * 2, known])

    def _selector(self, entry: str) -> str:
        writer = self.writer
        return writer.pick([*[writer.part(entry)] * 4, writer.near_miss(entry)])

    def _add(self, who: str, store: str) -> None:
        self.remember(who, store, "add", content=self._content(self._known(who, store)))

    def _replace(self, who: str, store: str) -> None:
        entry = self._known(who, store)
        content = self._content(self.writer.pick([entry, self._known(who, store)]))
        self.remember(who, store, "replace", old_text=self._selector(entry), content=content)

    def _remove(self, who: str, store: str) -> None:
        self.remember(who, store, "remove", old_text=self._selector(self._known(who, store)))

    def _forget(self, who: str, store: str) -> None:
        writer, entry = self.writer, self._known(who, store)
        held = [e for entries in self.accounts[who].held.values() for e in entries]
        marks, way = writer.marks([entry]), _way(self, writer.pick((True, False)))
        alone = entry in held and writer.marks(held).count(marks[0]) == 1
        if alone and "rest" in self.features and writer.pick((True, False)):
            self.call(who, {"action": "forget", "content": entry}, mark=marks[0], **way)
        else:
            self.call(who, {"action": "forget", "content": self._selector(entry)}, **way)

    def _again(self, who: str, store: str) -> None:
        """An earlier call, mostly the last: as it was, or on this store of this account."""
        pick = self.writer.pick
        if earlier := [move for move in self.moves if move["kind"] not in ("invalid", "edge")]:
            move = pick([earlier[-1], earlier[-1], pick(earlier)])
            there = {"target": store} if move["arguments"]["action"] == "remember" else {}
            self.call(*pick([(move["who"], move["arguments"]), (who, move["arguments"] | there)]))

    def _refused(self, who: str, store: str) -> None:
        writer = self.writer
        old, new = writer.part(self._known(who, store)), writer.entry()
        attempts: list[tuple[str, dict[str, str]]] = [
            ("add", {"content": writer.attack()}),
            ("replace", {"old_text": old, "content": writer.attack()}),
            (writer.pick(("add", "replace")), {}),
            ("replace", {"old_text": old}),
            ("replace", {"content": writer.pick((old, new))}),
            ("remove", {"content": old}),
        ]
        if attempt := writer.pick([*attempts, None]):
            self.remember(who, store, attempt[0], **attempt[1])
        else:
            operation = writer.pick(("replace", "remove"))
            valid = self.spelled(store, operation, old_text=old, content=new)
            self.note(who, valid, "invalid", arguments=valid | writer.pick(_INVALID))

    def _edge(self, who: str, store: str) -> None:
        """The scenario takes the store to its budget and back, by way of this entry."""
        account = self.accounts[who]
        held = account.held[store]
        alone = [entry for entry in held if sum(entry in other for other in held) == 1]
        if who == PEOPLE[0] and alone:
            entry = self.writer.pick(alone)
            arguments = self.spelled(store, "replace", old_text=entry, content=entry)
            with suppress(OpenChoiceError):
                account.apply(arguments)
                self.note(who, arguments, "edge", units=utf16_length(entry))

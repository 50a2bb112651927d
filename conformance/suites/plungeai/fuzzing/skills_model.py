"""What the guide says of skills, as a model. No name is learned while anyone holds it."""

from collections.abc import Sequence

from ....engine.effects import Effect, Impact
from ....fuzz.samples import TAG
from ....fuzz.stateful import Machine, Model, Move, Terms
from ....fuzz.subjects import Step
from ....fuzz.writing import spelled
from .. import tools
from .steps import block, step
from .subjects import SOURCE

_NAMES = ("-brief", "-brief-two", "-greeting")


class Skills(Model):
    def __init__(self, terms: Terms) -> None:
        self._terms, self._people = terms, range(1 + terms.second)
        self._owners: dict[str, int] = {}
        self._learned = 0

    def offers(self, rule: str) -> Sequence[Move]:
        names = [*_NAMES, *self._owners, *self._owners] if rule == "forget" else _NAMES
        details = [()] if rule == "list" else [(name,) for name in names]
        return [Move(rule, who, detail) for who in (0, *self._people) for detail in details]

    def glance(self, move: Move) -> Sequence[Move]:
        return [Move("list", move.who)]

    def audit(self) -> Sequence[Move]:
        return [Move("list", who) for who in self._people]

    def apply(self, move: Move) -> list[Step]:
        if move.rule == "list":
            return [self._list(move.who)]
        return (self._learn if move.rule == "learn" else self._forget)(move.who, *move.details)

    def _learn(self, who: int, name: str) -> list[Step]:
        if name in self._owners or self._learned >= min(
            self._terms.model_runs, self._terms.lasting
        ):
            return []
        self._owners[name] = who
        self._learned += 1
        arguments = {"action": "learn", "source": SOURCE, "name": TAG + name, "mode": "sync"}
        done = {"given": {"data": {"status": "ok"}}, "otherwise": "a sync learn did not end well"}
        return [step(tools.LEARN, arguments, who, None) | done]

    def _forget(self, who: int, name: str) -> list[Step]:
        owner, shown = self._owners.get(name), spelled(TAG + name)
        covers, status, says = "unknown", "error", f"No skill named `{shown}`."
        if owner == who:
            del self._owners[name]
            covers, status, says = "answer", "ok", f"Forgot skill `{shown}`."
        elif owner is not None:
            covers, status, says = "foreign", "unavailable", f"Not yours to delete: `{shown}`."
        expect = block(f"learn.forget.{covers}", error="any", data={"status": status}, says=says)
        return [step(tools.LEARN, {"action": "forget", "name": TAG + name}, who, [expect])]

    def _list(self, who: int) -> Step:
        own = sorted(name for name, owner in self._owners.items() if owner == who)
        wanted = ", ".join(f"tag + '{name}'" for name in own)
        listed = f"sorted([id for id in ids(answer) if tag in id]) == [{wanted}]"
        full = f"len(ids(answer)) >= {tools.MOST_SKILLS_LISTED}"
        that = {"the account's skills are listed": f"${{{full} or {listed}}}"}
        expect = [block("learn.list.answer", error="any", data={"status": "ok"}, that=that)]
        if self._terms.new:
            count = f"{len(own)} learned skill(s)." if own else "No learned skills yet."
            expect.append(block(f"learn.list.{'answer' if own else 'empty'}", says=count))
        return step(tools.LEARN, {"action": "list"}, who, expect)


class SkillsMachine(Machine):
    name, tool = "skills", tools.LEARN
    title = "Sequences of skill calls go as the guide says"
    impact = Impact(frozenset({Effect.WRITE, Effect.PERMANENT, Effect.CREDITS}))
    covers = ("learn.list.answer", "learn.forget.answer", "learn.forget.unknown")
    rules = ("learn", "learn", "forget", "forget", "list")
    sequences, length = 8, 20

    def model(self, terms: Terms) -> Model:
        return Skills(terms)

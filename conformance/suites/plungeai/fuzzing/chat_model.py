"""What the guide says of conversations, as a model. The assistant's words are never judged."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from ....fuzz.samples import TAG
from ....fuzz.shrinking import shorter
from ....fuzz.stateful import Machine, Model, Move, Terms
from ....fuzz.subjects import Step
from ....fuzz.writing import spelled
from ....language.functions import pad
from .. import tools
from .steps import block, step
from .subjects import CONVERSES

_SLOTS = "abcde"
_CREATED = (
    'Created conversation `<{}:token>`. Send messages with action "send" and this conversation_id.'
)
_UNTITLED = "New conversation"


@dataclass(slots=True)
class _Conversation:
    owner: int
    title: str
    turns: list[str] = field(default_factory=list)


class Chat(Model):
    """A conversation has a slot, a letter that also names the variable with its id."""

    def __init__(self, terms: Terms) -> None:
        self._terms, self._people = terms, range(1 + terms.second)
        self._made: dict[str, _Conversation] = {}
        self._sent = 0

    def offers(self, rule: str) -> Sequence[Move]:
        if rule == "list":
            return [Move(rule, who) for who in self._people]
        if rule in ("new", "start"):
            free = [slot for slot in _SLOTS if slot not in self._made][:1]
            forms = ("short", "long", "namesake", *(["untitled"] if rule == "new" else []))
            return [Move(rule, w, (s, f)) for w in (0, *self._people) for s in free for f in forms]
        # The oldest conversation is favoured, so that one grows long.
        slots = [*self._made, *list(self._made)[:1] * 3]
        own = [Move(rule, self._made[slot].owner, (slot,)) for slot in slots]
        return own * 3 + [Move(rule, who, (slot,)) for slot in self._made for who in self._people]

    def glance(self, move: Move) -> Sequence[Move]:
        slots = [slot for slot in move.details[:1] if slot in self._made]
        return [
            *(Move("history", self._made[s].owner, (s,)) for s in slots),
            Move("list", move.who),
        ]

    def audit(self) -> Sequence[Move]:
        histories = [Move("history", made.owner, (slot,)) for slot, made in self._made.items()]
        return [*histories, *(Move("list", who) for who in self._people)]

    def apply(self, move: Move) -> list[Step]:
        if move.rule == "list":
            return self._list(move.who)
        slot = move.details[0]
        if move.rule in ("start", "send") and self._sent >= self._terms.model_runs:
            return []
        if move.rule in ("new", "start"):
            full = slot in self._made or len(self._made) >= self._terms.lasting
            return [] if full else self._create(move, *move.details)
        if slot not in self._made:
            return []
        steps = self._send(move.who, slot) if move.rule == "send" else self._history(move.who, slot)
        steps["with"]["conversation_id"] = f"${{{slot}}}"
        if move.who == self._made[slot].owner:
            return [steps]
        # Ids may count up in each account, and then this one could be the asker's own too.
        if not self._terms.new:
            return [] if move.rule == "send" else [{"when": f"${{len({slot}) > 12}}", **steps}]
        own = ", ".join(name for name, made in self._made.items() if made.owner == move.who)
        return [{"when": f"${{{slot} not in [{own}]}}", **steps}]

    def _create(self, move: Move, slot: str, form: str) -> list[Step]:
        messages = {"short": f"{TAG}-{slot}-topic", "long": pad(f"{TAG}-{slot}-long", 70)}
        message = messages.get(form, f"{TAG}-namesake")
        arguments = {"action": "new"} | ({} if form == "untitled" else {"message": message})
        title = _UNTITLED if form == "untitled" else message[:50]
        self._made[slot] = made = _Conversation(move.who, title)
        if move.rule == "new":
            created = block("chat.new.answer", text=_CREATED.format(slot))
            return [step(tools.CHAT, arguments, move.who, [created])]
        made.turns.append(message)
        return [self._turn(move.who, message, f"<{slot}:token>")]

    def _turn(self, who: int, message: str, name: str) -> Step:
        self._sent += 1
        footer = block("chat.send.answer", ends=f"_(conversation: `{name}`)_")
        return step(tools.CHAT, {"action": "send", "message": message}, who, [footer]) | {
            "given": {"error": "any", "absent": "Chat error: Harness agent error"},
            "otherwise": "the assistant could not be reached",
        }

    def _send(self, who: int, slot: str) -> Step:
        made, message = self._made[slot], f"{TAG}-{slot}-turn-{len(self._made[slot].turns) + 1}."
        if who == made.owner:
            made.turns.append(message)
            return self._turn(who, message, f"${{{slot}}}")
        self._sent += 1
        text = "Chat error: Conversation not found or not yours"
        refusal = block("chat.error.send-foreign", error=True, text=text)
        return step(tools.CHAT, {"action": "send", "message": f"{TAG}-intruder"}, who, [refusal])

    def _history(self, who: int, slot: str) -> Step:
        made = self._made[slot]
        if who != made.owner:
            refusal = block(
                "chat.error.history-foreign", error=True, text="Conversation not found."
            )
            return step(tools.CHAT, {"action": "history"}, who, [refusal])
        turns = [part for text in made.turns for part in ("**User:**", text, "**Assistant:**")]
        others = [f"{TAG}-{name}-turn" for name in self._made if name != slot]
        expect = [
            block("chat.history.title", starts=f"# {spelled(made.title)}"),
            block("chat.title.stays", line=f"# {spelled(made.title)}"),
            block("chat.history.turns", order=spelled(turns))
            if turns
            else block("chat.new.empty", absent="**User:**"),
            block("chat.send.continues", absent=spelled([f"{TAG}-intruder", *others])),
        ]
        return step(tools.CHAT, {"action": "history"}, who, expect)

    def _list(self, who: int) -> list[Step]:
        own = {slot: made for slot, made in self._made.items() if made.owner == who}
        foreign = {made.title for made in self._made.values()} - {m.title for m in own.values()}
        hidden = spelled([f"{TAG}-intruder", *sorted(foreign - {_UNTITLED})])
        expect = [block("chat.scoped", absent=hidden)]
        # Elsewhere, older conversations of the same second may fill the list of 20.
        if self._terms.new and not own:
            expect.append(block("chat.list.empty", text="No conversations yet."))
        elif self._terms.new:
            rows = [
                {"Title": spelled(made.title), "ID": f"${{{slot}}}"}
                | ({} if made.turns else {"Messages": "0"})
                for slot, made in own.items()
            ]
            expect.append(block("chat.list.heading", starts=f"# Your conversations ({len(own)})"))
            expect.append(block("chat.list.table", row=rows))
        return [step(tools.CHAT, {"action": "list_sessions"}, who, expect)]


class ChatMachine(Machine):
    name, tool, impact = "conversations", tools.CHAT, CONVERSES
    title = "Sequences of chat calls go as the guide says"
    covers = ("chat.new.answer", "chat.title.stays", "chat.send.continues", "chat.scoped")
    rules = ("new", "start", "send", "send", "send", "history", "list")
    sequences, length = 12, 20

    def model(self, terms: Terms) -> Model:
        return Chat(terms)

    def simpler(self, moves: Sequence[Move]) -> list[list[Move]]:
        """A conversation that `send` starts has its first turn at once."""
        started = [
            Move("start", m.who, (m.details[0], "short")) if m.rule == "new" else m for m in moves
        ]
        return [*super().simpler(moves), *shorter(started)]

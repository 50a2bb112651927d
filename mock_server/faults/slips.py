"""The kinds of mistake that faults are made of. Each gives a `Change`."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import reduce
from typing import Any

from ..behaviour import Behaviour
from ..rules.call import Action, Answer, Call, Status
from ..rules.stores import Shelf
from ..variants import Change, Fault, around, edit, swap

Condition = Callable[[Call], object]
Load = Callable[[Call, str], Shelf]

CHAT = "tools.plungeai_chat.actions"
MEMORY = "tools.plungeai_memory.actions"
LEARN = "tools.plungeai_learn.actions"
REMEMBER = f"{MEMORY}.remember"


def fault(name: str, requirement: str, description: str, *changes: Change) -> Fault:
    return Fault(name, requirement, description, changes)


def where(**arguments: object) -> Condition:
    return lambda call: all(call.args.get(name) == value for name, value in arguments.items())


IN_PROFILE = where(target="user")
REPLACING, REMOVING = where(operation="replace"), where(operation="remove")


def only(condition: Condition, *changes: Change) -> Change:
    """Make the changes just for the tool calls that meet the condition."""

    def split(sound: Behaviour) -> Behaviour:
        faulty = reduce(lambda parts, change: change(parts), changes, sound)

        def invoke(call: Call, name: str) -> Answer:
            parts = faulty if condition(call) else sound
            return parts.gateway.invoke(replace(call, parts=parts), name)

        return swap("gateway", invoke=invoke)(sound)

    return split


def reword(path: str, old: str, new: str) -> Change:
    return edit(path, lambda text: text.replace(old, new))


def returning(path: str, change: Callable[[Any], Any]) -> Change:
    """Pass what a function part returns through `change`."""
    return around(path, lambda part, *arguments: change(part(*arguments)))


def then(path: str, effect: Callable[..., object]) -> Change:
    """After a function part, run `effect` with the same arguments."""

    def both(part: Callable[..., Any], *arguments: Any) -> Any:
        result = part(*arguments)
        effect(*arguments)
        return result

    return around(path, both)


def given(call: Call, **arguments: object) -> Call:
    return replace(call, args={**call.args, **arguments})


def misread(action: str, name: str, change: Callable[[Any], Any]) -> Change:
    """The action sees `change(value)` for an argument, if that was sent."""

    def run(sound: Action, call: Call) -> Answer:
        return sound(given(call, **{name: change(call.args[name])}) if name in call.args else call)

    return around(action, run)


def on_refusal(action: str, start: str, effect: Callable[[Call], object]) -> Change:
    """A refusal whose text starts so has a side effect."""

    def run(sound: Action, call: Call) -> Answer:
        answer = sound(call)
        if answer.error and answer.text.startswith(start):
            effect(call)
        return answer

    return around(action, run)


def _altered(action: str, words: str, **fields: Any) -> Change:
    return returning(action, lambda a: replace(a, **fields) if words in a.text else a)


def flagged(action: str, words: str, error: bool) -> Change:
    """Set isError on the action's answers that hold these words."""
    return _altered(action, words, error=error)


def with_status(action: str, words: str, status: Status) -> Change:
    """Set the envelope's status on the action's answers that hold these words."""
    return _altered(action, words, status=status)


def others(call: Call) -> Iterator[Call]:
    """The same call as each other account, the newest first."""
    sql = "SELECT id FROM accounts WHERE id != ? ORDER BY id DESC"
    return (replace(call, account=other) for other in call.store.column(sql, call.account))


def finds_anyones(path: str) -> Change:
    """A look-up that forgets to ask whose the thing is."""

    def find(part: Callable[..., Any], call: Call, *rest: Any) -> Any:
        found = (part(anyone, *rest) for anyone in (call, *others(call)))
        return next(filter(None, found), part(call, *rest))

    return around(path, find)


def lists_everyones(path: str) -> Change:
    """A listing that goes on with the other accounts' things."""
    return around(
        path,
        lambda part, call, *rest: [x for one in (call, *others(call)) for x in part(one, *rest)],
    )


def oldest(latest: Callable[[Call, int], list[Any]], call: Call, limit: int) -> list[Any]:
    """For `around`: a listing that is cut at the wrong end."""
    return latest(call, 10**6)[-limit:]


def retitled_on_turn(number: int) -> Change:
    def retitle(call: Call, conversation: str, message: str, reply: str) -> None:
        if len(call.parts.chat.messages(call, conversation)) == 2 * number:
            title = call.parts.chat.title_for_send(call, message)
            call.store.run("UPDATE conversations SET title = ? WHERE id = ?", title, conversation)

    return then("chat.record_turn", retitle)


def overwrite(call: Call, target: str, change: Callable[[list[str]], list[str]]) -> None:
    """Change a store's entries, past every check."""
    shelf = call.parts.stores.load(call, target)
    call.parts.stores.save(call, shelf.holding(change(shelf.entries)))


def target_of(call: Call) -> str:
    return call.text("target") or "memory"


def other_store(target: str) -> str:
    return "memory" if target == "user" else "user"


def stale(reads: Condition, cleared_by: Condition) -> Change:
    """Answers to `reads` are kept until the account makes a call that meets `cleared_by`."""

    def caching(invoke: Callable[[Call, str], Answer]) -> Callable[[Call, str], Answer]:
        kept: dict[int, dict[str, Answer]] = {}

        def cached(call: Call, name: str) -> Answer:
            answer = invoke(call, name)
            if cleared_by(call):
                kept.pop(call.account, None)
            elif reads(call) and not answer.error:
                key = repr(sorted(item for item in call.args.items() if item[0] != "user_request"))
                return kept.setdefault(call.account, {}).setdefault(key, answer)
            return answer

        return cached

    return edit("gateway.invoke", caching)

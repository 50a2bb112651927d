"""The stand-in for the model: scripted replies first, then a deterministic one."""

from collections.abc import Callable
from dataclasses import dataclass

from ..store import Row
from .call import Call


def scripted(call: Call, kind: str, prompt: str) -> Row | None:
    """Use up the earliest scripted reply whose cue is in the prompt."""
    return call.store.row(
        "UPDATE replies SET remaining = remaining - 1 WHERE position = ("
        " SELECT min(position) FROM replies"
        " WHERE account = ? AND kind = ? AND remaining IS NOT 0 AND instr(?, cue)"
        ") RETURNING text, note",
        call.account,
        kind,
        prompt,
    )


def improvise(call: Call, message: str, turn: int) -> str:
    return (
        f"This is the mock assistant, on turn {turn}. I read your message of "
        f"{len(message)} characters and have nothing to look up."
    )


def reply(call: Call, message: str, turn: int) -> str:
    script = scripted(call, "chat", message)
    return script["text"] if script else call.parts.assistant.improvise(call, message, turn)


def progress(call: Call, text: str) -> tuple[str, ...]:
    parts = call.parts.assistant
    total = call.parts.text.length(text)
    sizes = sorted({-(-total * step // parts.chunks) for step in range(1, parts.chunks + 1)})
    return (parts.thinking, *(parts.streaming.format(n=size) for size in sizes))


@dataclass(frozen=True)
class AssistantParts:
    chunks: int = 3
    thinking: str = "Thinking…"
    streaming: str = "Streaming… {n} chars"
    improvise: Callable[[Call, str, int], str] = improvise
    reply: Callable[[Call, str, int], str] = reply
    progress: Callable[[Call, str], tuple[str, ...]] = progress

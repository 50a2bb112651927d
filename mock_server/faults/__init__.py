"""Deliberately wrong implementations, each breaking one requirement. They test the tester."""

from dataclasses import replace

from ..variants import Fault, around, swap

FAULTS: tuple[Fault, ...] = (
    Fault(
        "title-one-short",
        "chat.title.first-50",
        "Titles keep 49 characters.",
        (swap("chat", title_length=49),),
    ),
    Fault(
        "created-answer-reworded",
        "chat.new.answer",
        "The answer to `new` stops after the id.",
        (swap("chat", created="Created conversation `{id}`."),),
    ),
    Fault(
        "history-errors-not-flagged",
        "chat.history.not-found",
        "The refusals of `history` lack isError.",
        (
            around(
                "tools.plungeai_chat.actions.history",
                lambda history, call: replace(history(call), error=False),
            ),
        ),
    ),
)

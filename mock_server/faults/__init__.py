"""Deliberately wrong implementations, each breaking one requirement. They test the tester."""

from ..variants import Fault
from . import chat, sequences, validation

FAULTS: tuple[Fault, ...] = (
    *chat.FAULTS,
    *validation.FAULTS,
    *sequences.FAULTS,
)

"""Deliberately wrong implementations, each breaking one requirement. They test the tester."""

from ..variants import Fault
from . import (
    advertising,
    bots,
    chat,
    conversations,
    history,
    journal,
    learning,
    matching,
    memory,
    protocol,
    protocol_http,
    protocol_tools,
    remember,
    safeguards,
    sequences,
    skills,
    validation,
)

FAULTS: tuple[Fault, ...] = (
    *advertising.FAULTS,
    *validation.FAULTS,
    *chat.FAULTS,
    *history.FAULTS,
    *conversations.FAULTS,
    *remember.FAULTS,
    *matching.FAULTS,
    *safeguards.FAULTS,
    *memory.FAULTS,
    *journal.FAULTS,
    *learning.FAULTS,
    *skills.FAULTS,
    *bots.FAULTS,
    *sequences.FAULTS,
    *protocol.FAULTS,
    *protocol_http.FAULTS,
    *protocol_tools.FAULTS,
)

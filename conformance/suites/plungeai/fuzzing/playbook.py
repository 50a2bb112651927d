"""Which subject and which machines the fuzzer gets for a server's tools."""

from collections.abc import Mapping, Sequence
from typing import Any

from ....engine.product import Facts
from ....fuzz.stateful import Machine
from ....fuzz.subjects import Playbook, Subject
from .. import tools
from .chat_model import ChatMachine
from .memory_model import MemoryMachine
from .rest import RestMachine
from .skills_model import SkillsMachine
from .subjects import Chat, Learn, Memory, Supporting

_SUBJECTS = {tools.CHAT: Chat, tools.MEMORY: Memory, tools.LEARN: Learn}
_SUPPORTING = (tools.WORKFLOW, tools.MISSION, tools.STATUS, tools.RESULT, tools.EXECUTIONS)


class PlungeAIPlaybook(Playbook):
    def subject(self, tool: Mapping[str, Any], facts: Facts) -> Subject:
        if tool["name"] in _SUBJECTS:
            return _SUBJECTS[tool["name"]](tool)
        return Supporting(tool) if tool["name"] in _SUPPORTING else super().subject(tool, facts)

    def machines(self, facts: Facts) -> Sequence[Machine]:
        return (MemoryMachine(), ChatMachine(), SkillsMachine(), RestMachine())

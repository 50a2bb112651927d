"""The frozen value that a mock is built from: every limit, wording and small rule."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from .protocol.dispatch import RpcParts
from .protocol.streamable import HttpParts
from .rules.assistant import AssistantParts
from .rules.bots import BotParts
from .rules.chat import ChatParts
from .rules.gateway import GatewayParts
from .rules.journal import JournalParts
from .rules.memory import MemoryParts
from .rules.missions import MissionParts
from .rules.remember import RememberParts
from .rules.runs import RunParts
from .rules.skills import SkillParts
from .rules.stores import StoreParts
from .rules.text import TextParts
from .rules.tools import Tool, default_tools
from .web.access import AccessParts
from .web.rest import RestParts


@dataclass(frozen=True)
class Behaviour:
    """The defaults follow the guide. `variants` derives styles and faults from them."""

    text: TextParts = field(default_factory=TextParts)
    chat: ChatParts = field(default_factory=ChatParts)
    assistant: AssistantParts = field(default_factory=AssistantParts)
    stores: StoreParts = field(default_factory=StoreParts)
    remember: RememberParts = field(default_factory=RememberParts)
    memory: MemoryParts = field(default_factory=MemoryParts)
    journal: JournalParts = field(default_factory=JournalParts)
    skills: SkillParts = field(default_factory=SkillParts)
    runs: RunParts = field(default_factory=RunParts)
    missions: MissionParts = field(default_factory=MissionParts)
    bots: BotParts = field(default_factory=BotParts)
    tools: Mapping[str, Tool] = field(default_factory=default_tools)
    gateway: GatewayParts = field(default_factory=GatewayParts)
    rpc: RpcParts = field(default_factory=RpcParts)
    http: HttpParts = field(default_factory=HttpParts)
    access: AccessParts = field(default_factory=AccessParts)
    rest: RestParts = field(default_factory=RestParts)

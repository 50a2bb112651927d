"""The small calls with which watching and clean-up look at an account and change it."""

import re
from dataclasses import dataclass
from typing import Any

from ...engine.session import Session
from ...engine.stops import Undecided
from ...language.answers import Answer
from ...language.model import Role
from ...wire.exchange import tool_call
from . import functions, tools


def is_ok(answer: Answer) -> bool:
    status = answer.data.get("status") if isinstance(answer.data, dict) else None
    return answer.succeeded if status is None else status == "ok"


@dataclass(frozen=True, slots=True)
class Holdings:
    """A listing that fails raises `Undecided`: it would pass for an account with nothing in it."""

    session: Session
    role: Role

    def call(self, tool: str, **arguments: Any) -> Answer:
        return self.session.call(tool, arguments, self.role)

    def read(self, store: str) -> str:
        answer = self.call(tools.MEMORY, action="remember", operation="read", target=store)
        if not answer.succeeded and not answer.text.startswith("# Memory"):
            raise Undecided(f"the {store} store could not be read: {answer.describe()}")
        return answer.text

    def stores(self) -> dict[str, str]:
        return {store: self.read(store) for store in tools.STORES}

    def recall(self) -> str:
        return self.call(tools.MEMORY, action="recall").text

    def add(self, store: str, content: str) -> Answer:
        return self.call(tools.MEMORY, action="remember", target=store, content=content)

    def remove(self, store: str, old_text: str, *, from_private: bool = False) -> Answer:
        arguments = {"action": "remember", "operation": "remove", "target": store}
        call = tool_call(tools.MEMORY, {**arguments, "old_text": old_text})
        return self.session.ask(call, self.role, from_private=from_private)

    def skills(self) -> list[str]:
        answer = self.call(tools.LEARN, action="list")
        names = functions.ids(answer.variable())
        if not (names or is_ok(answer) or "No learned skills yet" in str(answer.says)):
            raise Undecided(f"the skills could not be listed: {answer.describe()}")
        return names

    def forget_skill(self, name: str) -> Answer:
        return self.call(tools.LEARN, action="forget", name=name)

    def has_group(self, name: str) -> bool:
        answer = self.call(tools.WORKFLOW, action="groups")
        if not answer.succeeded:
            raise Undecided(f"the groups could not be listed: {answer.describe()}")
        whole = re.compile(rf"(?<![\w-]){re.escape(name)}(?![\w-])", re.IGNORECASE)
        return any(map(whole.search, answer.says))

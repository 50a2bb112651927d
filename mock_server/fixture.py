"""The fixture format: a starting state for the mock. schemas/fixture.schema.json mirrors it."""

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct, ValidationError, convert, field

from .errors import MockError

Target = Literal["memory", "user"]
Key = Annotated[str, Meta(pattern=r"^[!-~]+$", max_length=256)]
Name = Annotated[str, Meta(min_length=1, max_length=256)]
Entry = Annotated[str, Meta(pattern=r"\S")]
Budget = Annotated[int, Meta(ge=1, le=10**7)]
Count = Annotated[int, Meta(ge=1, le=10**9)]


class _Part(Struct, frozen=True, forbid_unknown_fields=True):
    pass


class Turn(_Part, frozen=True):
    user: str
    assistant: str


class Conversation(_Part, frozen=True):
    title: str
    turns: list[Turn] = []
    id: Name | None = None


class Run(_Part, frozen=True):
    """A finished mission. It enters both the journal and the execution history."""

    goal: str
    result: str
    id: Name | None = None


class Skill(_Part, frozen=True):
    name: Annotated[str, Meta(pattern=r"^[a-z0-9]+(-[a-z0-9]+)*$", max_length=256)]
    description: str
    body: str = ""


class Message(_Part, frozen=True):
    sender: str = field(name="from")
    text: str


class Bot(_Part, frozen=True):
    id: Name
    name: str
    inbox: list[Message] = []


class PairedChat(_Part, frozen=True):
    channel: Literal["telegram", "whatsapp", "discord", "teams"]
    id: Name
    bot: Name | None = None


class Group(_Part, frozen=True):
    name: Name
    members: Annotated[list[Name], Meta(min_length=2, max_length=6)]
    thread: list[Message] = []


class Reply(_Part, frozen=True):
    """What the model says to a chat message or mission goal that contains `when`."""

    text: str
    when: str = ""
    to: Literal["chat", "mission"] = "chat"
    times: Count | None = None
    remember: str = ""


class Account(_Part, frozen=True):
    """Every list runs from oldest to newest."""

    key: Key
    budgets: dict[Target, Budget] = {}
    memory: list[Entry] = []
    user: list[Entry] = []
    conversations: list[Conversation] = []
    journal: list[Run] = []
    skills: list[Skill] = []
    bots: list[Bot] = []
    chats: list[PairedChat] = []
    groups: list[Group] = []
    replies: list[Reply] = []


class Fixture(_Part, frozen=True):
    """A starting state for plunge-mock."""

    accounts: list[Account]
    format_version: Annotated[int, Meta(ge=1, le=1)] = 1


def checked(kind: Any, value: object) -> Any:
    """A value that came through the Python API, held to the same limits as a fixture's."""
    try:
        return convert(value, kind)
    except ValidationError as error:
        raise MockError(str(error)) from error

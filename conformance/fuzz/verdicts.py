"""Judging the answer to one fuzzed call. Pure, but for the neighbours that it may ask about."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from ..language.answers import INVALID_PARAMS, Answer
from ..language.functions import strings
from .edges import Edge
from .subjects import Arguments, Subject
from .validity import Reading, Validity

INTERNAL_ERROR = -32603


class Kind(StrEnum):
    REFUSED = "valid input is refused"
    ACCEPTED = "invalid input is not refused"
    CHANGED = "a refused call changes state"
    CRASH = "the call crashes"
    HANG = "the call hangs"
    WIRE = "the answer is malformed"
    RAISED = "the tool raises an exception"
    HARM = "the call changes what is not its own"


@dataclass(frozen=True, slots=True)
class Verdict:
    """`expect` misses on this answer, and holds on any right one."""

    kind: Kind
    expect: dict[str, Any]
    detail: str = ""
    alibi: Arguments | None = None


# What pydantic, zod, Ajv and jsonschema say of a broken bound, and nothing that a tool would.
_BY_A_VALIDATOR = re.compile(
    r"\[type=(less_than|greater_than|too_long|too_short|string_too_|string_pattern|literal_error"
    r"|enum|multiple_of)|\"(too_big|too_small|invalid_enum_value)\"|Too (big|small): expected"
    r"|must NOT have (more|fewer) than|Input validation error:.{0,200}(is too (long|short)"
    r"|than the (maximum|minimum)|is not one of)"
)
_BY_THE_TOOL = re.compile(r"value_error|assertion_error|\"custom\"")
_OF_ARGUMENTS = re.compile(r"(?i)validat|schema|invalid.(arg|param|input)|-32602")
_OF_A_LIMIT = re.compile(
    r"(?i)at (most|least)|too (long|short|big|large|small|many|few)|\bm(ax|in)|exceed|[<>]|between"
    r"|(long|short|great)er than|(less|more|fewer) than|one of|enum|range"
)
_A_BUG = re.compile(
    r"Traceback \(most recent|Cannot read propert|is not a function|'NoneType' object"
    r"|(list|string|tuple) index out of range|nil pointer dereference|NullPointerException"
)
# The official Python SDK and FastMCP answer so when a tool raises anything but a ToolError.
_AN_EXCEPTION = re.compile(r"^(Error executing tool [^\s:]+$|Error calling tool '[^']+'($|: ))")

SURVIVES = {
    "status": "any",
    "that": {"it is no internal error": f"${{answer.rpc_error.code != {INTERNAL_ERROR}}}"},
}


def finds(pattern: re.Pattern[str]) -> str:
    """An expression for whether an answer says this anywhere."""
    return f"any([find({pattern.pattern!r}, said) for said in strings([answer.text, answer.data])])"


def _says(pattern: re.Pattern[str], answer: Answer) -> bool:
    return any(map(pattern.search, answer.says))


def _avoids(sentence: str, pattern: re.Pattern[str]) -> dict[str, Any]:
    return {"refused": "any", "that": {sentence: f"${{not {finds(pattern)}}}"}}


def _code(answer: Answer) -> Any:
    return (answer.rpc_error or {}).get("code")


@dataclass(frozen=True, slots=True)
class Judge:
    """`ask` sends other arguments, if it may. `control` answered the context's own filler."""

    subject: Subject
    refuses: Callable[[Answer], bool]
    ask: Callable[[Arguments], Answer | None]
    control: Answer | None

    def accepted(self, answer: Answer) -> bool:
        return answer.succeeded and not self.refuses(answer)

    def verdict(self, edge: Edge, reading: Reading, answer: Answer) -> Verdict | None:
        if _code(answer) == INTERNAL_ERROR:
            return Verdict(Kind.CRASH, SURVIVES, f"JSON-RPC error {INTERNAL_ERROR}")
        if answer.is_error and (exception := self._exception(edge, reading, answer)):
            return exception
        if reading.validity is Validity.INVALID:
            return self._invalid(answer)
        if reading.validity is Validity.VALID:
            return self._valid(edge, answer) if self.refuses(answer) else None
        return self._coerced(edge, answer)

    def _exception(self, edge: Edge, reading: Reading, answer: Answer) -> Verdict | None:
        if _A_BUG.search(answer.text) and not any(map(_A_BUG.search, strings(edge.value))):
            return Verdict(Kind.CRASH, _avoids("it is no bug's message", _A_BUG), "a bug's message")
        if reading.validity is not Validity.VALID or not _AN_EXCEPTION.search(answer.text):
            return None
        # Many tools raise to say "not found". None means to fail at its own bound and only there.
        kind = Kind.CRASH if self._only_at_the_bound(edge) else Kind.RAISED
        return Verdict(kind, _avoids("it is no exception", _AN_EXCEPTION), "an exception")

    def _only_at_the_bound(self, edge: Edge) -> bool:
        if not edge.inside or not edge.label.startswith(("maximum", "most")):
            return False
        neighbour = self.ask(edge.inside[0])
        return neighbour is not None and self.accepted(neighbour)

    def _invalid(self, answer: Answer) -> Verdict | None:
        if self.accepted(answer):
            return Verdict(Kind.ACCEPTED, {"refused": True})
        if _says(pattern := self.subject.past_validation, answer):
            expect = _avoids("the refusal is for the schema's sake", pattern) | {"refused": True}
            return Verdict(Kind.ACCEPTED, expect)
        return None

    def _coerced(self, edge: Edge, answer: Answer) -> Verdict | None:
        """A lax validator is an honest choice. One hole in a strict validator is not."""
        if self.subject.strict and edge.alibi and self.accepted(answer):
            other = self.ask(edge.alibi[0])
            if other is not None and self.refuses(other):
                return Verdict(Kind.ACCEPTED, {"refused": True}, alibi=edge.alibi[0])
        return None

    def _valid(self, edge: Edge, answer: Answer) -> Verdict | None:
        documented, control = self.subject.documented, self.control
        if _says(documented, answer):
            return None
        if self.subject.owed(edge.value) and (
            control is None or self.accepted(control) or _says(documented, control)
        ):
            done = "answer.ok and answer.data.status != 'needs_input'"
            sentence = "it succeeds, or gets a documented refusal"
            return Verdict(
                Kind.REFUSED,
                {"error": "any", "that": {sentence: f"${{{done} or {finds(documented)}}}"}},
            )
        if _BY_THE_TOOL.search(answer.text) or (control and _alike(control, answer)):
            return None
        named = [step for step in edge.path if isinstance(step, str)][-1:]
        if _BY_A_VALIDATOR.search(answer.text) and any(name in answer.text for name in named):
            return Verdict(Kind.REFUSED, _avoids("no bound is said to break", _BY_A_VALIDATOR))
        if not (_code(answer) == INVALID_PARAMS or _OF_ARGUMENTS.search(answer.text)):
            return None
        # Servers also use these words and this code for their own errors, so compare neighbours.
        if self._like_the_outside(edge, answer) or self._only_at_the_bound(edge):
            sentence = "the arguments are not called invalid"
            condition = f"${{answer.ok or not {finds(_OF_ARGUMENTS)}}}"
            return Verdict(Kind.REFUSED, {"error": "any", "that": {sentence: condition}})
        return None

    def _like_the_outside(self, edge: Edge, answer: Answer) -> bool:
        if not edge.outside or not _OF_A_LIMIT.search(answer.text):
            return False
        neighbour = self.ask(edge.outside[0])
        return neighbour is not None and _alike(neighbour, answer)


def _alike(first: Answer, second: Answer) -> bool:
    """Whether two refusals give the same reason, whatever value they say that they got."""
    echo = r"(?i)(got|received|input_value=|was) ?\S+"
    texts = {re.sub(echo, "", answer.text) for answer in (first, second)}
    return len(texts) == 1 and _code(first) == _code(second) and first.is_error == second.is_error

"""Judging the answer to one fuzzed call. Pure, but for the neighbours that it may ask about."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from ..language.answers import Answer
from ..language.functions import strings
from ..wire.jsonrpc import INTERNAL_ERROR, INVALID_PARAMS
from .edges import MEMBER, Edge
from .subjects import Arguments, Subject
from .validity import Reading, Validity, at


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
    r"|must NOT have (more|fewer) than|than the (maximum|minimum) of|is not one of \["
)
_BY_THE_TOOL = re.compile(r"value_error|assertion_error|\"custom\"")
_OF_ARGUMENTS = re.compile(r"(?i)validat|schema|invalid.(arg|param|input)|-32602")
_OF_A_RULE = re.compile(
    r"(?i)\b(must|should) (not )?(be|have|contain)|\bexpected\b|\brequired\b|' is too "
)
_UNLISTED = re.compile(r"(?i)unknown|unsupported|invalid|not (allowed|supported|valid)|one of")
_OF_A_LIMIT = re.compile(
    r"(?i)at (most|least)|too (long|short|big|large|small|many|few)|\bm(ax|in)|exceed|[<>]|between"
    r"|(long|short|great)er than|(less|more|fewer) than|one of|enum|range"
)
_ECHO = re.compile(r"(?i)(got|received|input_value=|was) ?\S+|-?\d+|\S{30,}")
_BARE = re.compile(r"(?i)(internal (server )?error)?\W*")
_A_BUG = re.compile(
    r"Traceback \(most recent|Cannot read propert|is not a function|'NoneType' object"
    r"|(list|string|tuple) index out of range|nil pointer dereference|NullPointerException"
)
# The official Python SDK and FastMCP answer so when a tool raises anything but a ToolError,
# and servers with a catch-all of their own pass on the exception's name.
_AN_EXCEPTION = re.compile(
    r"^(Error executing tool [^\s:]+$|Error calling tool '[^']+'($|: )|Internal (server )?error)"
    r"|\b(Index|Type|Attribute|ZeroDivision|Overflow|Range|Reference)Error\b"
)

SURVIVES = {
    "status": "any",
    "that": {"it is no internal error": f"${{answer.rpc_error.code != {INTERNAL_ERROR}}}"},
}


def finds(pattern: re.Pattern[str]) -> str:
    """An expression for whether an answer says this anywhere."""
    return f"any([find({pattern.pattern!r}, said) for said in strings([answer.text, answer.data])])"


def _says(pattern: re.Pattern[str], answer: Answer) -> bool:
    return any(map(pattern.search, answer.says))


def _lacks(words: re.Match[str]) -> dict[str, Any]:
    """For a match of fixed words of ours, so that nothing else of an answer gets into a file."""
    return {"status": "any", "absent": words[0]}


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
        if not answer.succeeded and (exception := self._exception(edge, reading, answer)):
            return exception
        if reading.validity is Validity.INVALID:
            return self._invalid(answer)
        if reading.validity is Validity.VALID:
            return None if self.accepted(answer) else self._valid(edge, answer)
        return self._coerced(edge, answer)

    def _exception(self, edge: Edge, reading: Reading, answer: Answer) -> Verdict | None:
        valid, internal = reading.validity is Validity.VALID, _code(answer) == INTERNAL_ERROR
        if internal and self.subject.strict:
            return Verdict(Kind.CRASH, SURVIVES, "an internal error")
        # A documented refusal may quote a person's notes, and a validator may refuse by raising.
        if _says(self.subject.documented, answer) or (not valid and _blames_arguments(answer)):
            return None
        if (bug := _A_BUG.search(answer.text)) and not any(map(_A_BUG.search, strings(edge.value))):
            return Verdict(Kind.CRASH, _lacks(bug), "a bug's message")
        if internal:
            # Some frameworks give this code to whatever a tool throws, "not found" included.
            usual = self.control is None or _code(self.control) == INTERNAL_ERROR
            bare = _BARE.fullmatch(answer.text)
            kind = Kind.RAISED if usual and not bare else Kind.CRASH
            return Verdict(kind, SURVIVES, "an internal error")
        if not valid or not _AN_EXCEPTION.search(answer.text):
            return None
        # Many tools raise to say "not found". None means to fail at its own bound and only there.
        kind = Kind.CRASH if self._only_at_the_bound(edge) else Kind.RAISED
        return Verdict(kind, _avoids("it is no exception", _AN_EXCEPTION), "an exception")

    def _only_at_the_bound(self, edge: Edge) -> bool:
        """At a lower bound a tool may well have its own reasons, such as an end before a start."""
        return edge.label.startswith(("maximum", "most")) and self._inside_is_accepted(edge)

    def _inside_is_accepted(self, edge: Edge) -> bool:
        neighbour = self.ask(edge.inside[0]) if edge.inside else None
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
        if (
            self.refuses(answer)
            and self.subject.owed(edge.value)
            and (control is None or self.accepted(control) or _says(documented, control))
        ):
            done = "answer.ok and answer.data.status != 'needs_input'"
            sentence = "it succeeds, or gets a documented refusal"
            return Verdict(
                Kind.REFUSED,
                {"error": "any", "that": {sentence: f"${{{done} or {finds(documented)}}}"}},
            )
        # The ordinary arguments may be what is refused, but not for a listed value that they hold.
        usual = control and edge.label != MEMBER and _reason(control) == _reason(answer)
        if usual or _BY_THE_TOOL.search(answer.text):
            return None
        named = [step for step in edge.path if isinstance(step, str)][-1:]
        if (said := _BY_A_VALIDATOR.search(answer.text)) and any(n in answer.text for n in named):
            return Verdict(Kind.REFUSED, _lacks(said))
        return self._refused_at_a_bound(edge, answer)

    def _refused_at_a_bound(self, edge: Edge, answer: Answer) -> Verdict | None:
        """A tool's own errors can have any words and any code, so the neighbours must tell."""
        beyond = self.ask(edge.outside[0]) if edge.outside else None
        if beyond is None or self.accepted(beyond):
            return None
        at_bound, past_it = (at(value, edge.path) for value in (edge.value, edge.outside[0]))
        if _reason(answer, past_it, at_bound) != _reason(beyond, past_it, at_bound):
            return None
        if edge.label == MEMBER:
            # Only the quoted stranger shows that it is this parameter that is being refused.
            said = _UNLISTED.search(answer.text) if str(past_it) in beyond.text else None
            return Verdict(Kind.REFUSED, _lacks(said)) if said else None
        said = _OF_A_LIMIT.search(answer.text)
        if (self._inside_is_accepted if said else self._only_at_the_bound)(edge):
            return Verdict(Kind.REFUSED, {"error": False})
        if said and (_blames_arguments(answer) or _BY_A_VALIDATOR.search(answer.text)):
            return Verdict(Kind.REFUSED, _lacks(said))
        return None


def _blames_arguments(answer: Answer) -> bool:
    worded = _OF_ARGUMENTS.search(answer.text) or _OF_A_RULE.search(answer.text)
    return bool(worded) or _code(answer) == INVALID_PARAMS


def _reason(refusal: Answer, *sent: Any) -> tuple[object, ...]:
    """What is left of a refusal without the values that it may quote."""
    text = refusal.text
    for value in sorted(strings(list(sent)), key=len, reverse=True):
        text = text.replace(value, "")
    return _ECHO.sub("", text), _code(refusal), refusal.is_error

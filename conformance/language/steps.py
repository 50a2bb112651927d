"""Compiling the steps of a scenario."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

from . import expectations
from .compiler import Compiler, Place
from .matchers import DELIVERED, NO_ERROR, SUCCEEDS, that
from .model import Action, Check, Group, Let, Loop, Observe, Pause, Request, Role, Step

MAX_STEPS = 10_000
MAX_NESTING = 16
_ANYWHERE = {"name", "covers", "when", "each", "until", "within", "optional"}
_JUDGING = {"as", "save", "expect", "given", "otherwise", "revision", "headers", "together"}
_KINDS = {
    "call": {"with", "roles", *_JUDGING},
    "rpc": {"params", "id", *_JUDGING},
    "http": {"to", "path", "json", "body", *_JUDGING},
    "use": {"with"},
    **{kind: set() for kind in ("steps", "let", "check", "assume", "observe", "pause")},
}
_FIELDS = {"call", "rpc", "http", "with", "roles", "params", "id", "to", "path", "json", "body"}


@dataclass(slots=True)
class StepCompiler:
    """`fragment` finds the steps that a `use` names. `covered` collects every requirement named."""

    compiler: Compiler
    fragment: Callable[[Place], Place]
    covered: dict[str, None] = field(default_factory=dict)
    _count: int = 0

    def steps(self, place: Place, covers: tuple[str, ...], depth: int = 0) -> tuple[Step, ...]:
        self._count += len(place.value)
        if depth > MAX_NESTING or self._count > MAX_STEPS:
            raise place.error(
                f"a scenario has at most {MAX_STEPS:,} steps, nested {MAX_NESTING} deep; "
                "does a fragment use itself?"
            )
        steps = tuple(self._step(member, covers, depth) for member in place.members())
        if len({step.name for step in steps}) < len(steps):
            raise place.error("two of these steps have the same `name`")
        return steps

    def _step(self, place: Place, covers: tuple[str, ...], depth: int) -> Step:
        keys, compiler, kind = place.value, self.compiler, _kind(place)
        if "covers" in keys:
            covers = tuple(item.text for item in place["covers"].one_or_many())
        loop = None
        if "each" in keys:
            (item,) = place["each"].members()
            loop = Loop(item.key, compiler.value(item), None)
            compiler.define(item.key, item)
        loop_reads = compiler.take_reads()
        when = compiler.condition(place["when"]) if "when" in keys else None
        within = compiler.value(place["within"]) if "within" in keys else None
        compiler.take_reads()
        loop_binds = compiler.take_binds()
        action = self._action(kind, place, covers, depth)
        inputs = compiler.take_reads()
        given, expect = self._checks(kind, place, covers)
        for check in expect:
            self.covered.update(dict.fromkeys(check.covers))
        reads, binds = compiler.take_reads(), compiler.take_binds()
        if "until" in keys:
            if loop is None:
                raise place["until"].error("`until` ends an `each` early; to poll, use `within`")
            loop = replace(loop, until=compiler.condition(place["until"]))
            compiler.take_reads()
        if keys.get("together"):
            if loop is None or keys.keys() & {"until", "within"}:
                raise place["together"].error(
                    "`together` needs an `each`, and does not go with `until` or `within`"
                )
            loop = replace(loop, together=True)
        return Step(
            name=place["name"].text if "name" in keys else str(place.key + 1),
            file=place.file,
            line=place.line,
            action=action,
            covers=covers,
            given=given,
            expect=expect,
            otherwise=keys.get("otherwise", ""),
            when=when,
            loop=loop,
            within=within,
            optional=keys.get("optional", False),
            inputs=inputs + loop_reads,
            reads=reads,
            binds=binds + loop_binds,
        )

    def _action(self, kind: str, place: Place, covers: tuple[str, ...], depth: int) -> Action:
        match kind:
            case "steps":
                return Group(self.steps(place["steps"], covers, depth + 1))
            case "use":
                return self._use(place, covers, depth)
            case "let":
                return self._let(place["let"])
            case "observe":
                return Observe(self.compiler.value(place["observe"]))
            case "pause":
                return Pause(self.compiler.value(place["pause"]))
            case "check" | "assume":
                return None
        return self._request(kind, place)

    def _let(self, place: Place) -> Let:
        values = {}
        for member in place.members():
            values[member.key] = self.compiler.value(member)
            self.compiler.define(member.key, member)
        return Let(values)

    def _use(self, place: Place, covers: tuple[str, ...], depth: int) -> Group:
        first: tuple[Step, ...] = ()
        if "with" in place.value:
            if not isinstance(place["with"].value, dict):
                raise place["with"].error("`with` takes a mapping of the fragment's variables")
            let = self._let(place["with"])
            inputs, binds = self.compiler.take_reads(), self.compiler.take_binds()
            first = (Step("with", place.file, place.line, let, inputs=inputs, binds=binds),)
        return Group(first + self.steps(self.fragment(place["use"]), covers, depth + 1))

    def _request(self, kind: str, place: Place) -> Request:
        keys = place.value
        if "json" in keys and "body" in keys:
            raise place.error("give `json` or `body`, not both")
        fields: dict[str, Any] = {
            key: self.compiler.value(place[key])
            for key in keys
            if key in _FIELDS or key in ("revision", "headers")
        }
        role = self.compiler.value(place["as"]) if "as" in keys else Role.FIRST
        self.compiler.define("answer", place)
        if "save" in keys:
            self.compiler.define(keys["save"], place["save"])
        return Request(
            kind,
            fields,
            role,
            keys.get("save"),
            _uses(place, "status"),
            _uses(place, "progress"),
        )

    def _checks(
        self, kind: str, place: Place, covers: tuple[str, ...]
    ) -> tuple[tuple[Check, ...], tuple[Check, ...]]:
        if kind in ("check", "assume"):
            found = expectations.named(place[kind], that, self.compiler)
            checks = tuple(Check(name, line, test, covers) for name, line, test in found)
            return (checks, ()) if kind == "assume" else ((), checks)
        if kind not in ("call", "rpc", "http"):
            return (), ()
        success = SUCCEEDS
        if kind == "http":
            # Matchers of text alone must not take an error's wording for an answer.
            success = DELIVERED if _uses(place, "status", "json", "that", "headers") else NO_ERROR
        given: tuple[Check, ...] = ()
        expect: tuple[Check, ...] = ()
        if "given" in place.value:
            given = expectations.checks(place["given"], self.compiler, covers, success)
        if "expect" in place.value:
            expect = expectations.checks(place["expect"], self.compiler, covers, success)
        elif not given:
            expect = (Check("error", place.line, success, covers),)
        return given, expect


def _uses(step: Place, *matchers: str) -> bool:
    blocks = [step[key] for key in ("expect", "given") if key in step.value]
    return any(expectations.uses(block, matcher) for block in blocks for matcher in matchers)


def _kind(place: Place) -> str:
    kinds: list[str] = [key for key in place.value if key in _KINDS]
    if len(kinds) != 1:
        found = f"has both `{kinds[0]}` and `{kinds[1]}`" if kinds else "does nothing"
        raise place.error(f"this step {found}; give it one of {', '.join(_KINDS)}")
    (kind,) = kinds
    for key in place.value:
        if key != kind and key not in _ANYWHERE and key not in _KINDS[kind]:
            raise place[key].error(f"`{key}` does not go with `{kind}`")
    return kind

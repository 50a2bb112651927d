"""Going through a scenario's steps: the part that planning and running have in common."""

import json
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from typing import Any

from ..language.expressions import ExpressionError, Scope, Unknown
from ..language.functions import MAX_REPEATS, as_text
from ..language.model import Group, Let, Request, Role, Scenario, Step
from ..language.templates import fill
from ..wire.exchange import Base, Call, Http, Rpc
from .product import Facts, Product

MAX_PERFORMED = 100_000
MAX_TOGETHER = 32


class Walker(ABC):
    def __init__(
        self, scenario: Scenario, product: Product, facts: Facts, variables: Scope
    ) -> None:
        self.scenario, self.product, self.facts = scenario, product, facts
        self.step: Step | None = None
        self.path = ""
        self._performed = 0
        control = next((c.params for c in facts.controls if c.method == "tools/call"), None)
        self.scope: Scope = {
            "tools": facts.tools,
            "revision": facts.revision,
            "features": facts.present,
            "settings": facts.settings,
            "harmless": control,
            **variables,
        }

    def begin(self) -> None:
        for name, value in self.scenario.case.items():
            self.scope[name] = fill(value, self.scope)

    def walk(self, steps: Iterable[Step], prefix: str = "") -> None:
        for step in steps:
            self.step, self.path = step, prefix + step.name
            if step.loop is None:
                self._maybe(step, prefix + step.name)
                continue
            items = fill(step.loop.items, self.scope)
            if isinstance(items, Unknown):
                items = [items]
            if not isinstance(items, list) or len(items) > MAX_REPEATS:
                raise ExpressionError(f"`each` takes a list of at most {MAX_REPEATS:,} values")
            if step.loop.together:
                self._overlap(step, step.loop.variable, items)
                continue
            for number, item in enumerate(items, 1):
                self.scope[step.loop.variable] = item
                self._maybe(step, f"{prefix}{step.name}[{number}]")
                done = step.loop.until and step.loop.until(self.scope)
                if done and not isinstance(done, Unknown):
                    break

    def _maybe(self, step: Step, path: str) -> None:
        if self._applies(step, path):
            self.perform(step, path)

    def _applies(self, step: Step, path: str) -> bool:
        self.step, self.path = step, path
        self._performed += 1
        if self._performed > MAX_PERFORMED:
            raise ExpressionError(f"a scenario performs at most {MAX_PERFORMED:,} steps")
        return step.when is None or bool(step.when(self.scope))

    def _overlap(self, step: Step, variable: str, items: list[Any]) -> None:
        if len(items) > MAX_TOGETHER:
            raise ExpressionError(f"at most {MAX_TOGETHER} requests go together")
        path, turns = self.path, {}
        for number, item in enumerate(items, 1):
            self.scope[variable] = item
            if self._applies(step, path):
                turns[f"{path}[{number}]"] = {variable: item}
        if turns:
            self.perform_together(step, turns)

    @abstractmethod
    def perform(self, step: Step, path: str) -> None: ...

    def perform_together(self, step: Step, turns: Mapping[str, Scope]) -> None:
        """`turns` has each request's path, and its loop variable. Here they go one by one."""
        for path, variables in turns.items():
            self.scope.update(variables)
            self.perform(step, path)

    def arrange(self, step: Step, path: str) -> None:
        """Do what a step does without the server."""
        if isinstance(step.action, Group):
            self.walk(step.action.steps, f"{path}.")
        elif isinstance(step.action, Let):
            for name, value in step.action.values.items():
                self.scope[name] = fill(value, self.scope)

    def sender(self, request: Request) -> Role:
        role = fill(request.role, self.scope)
        if isinstance(role, Unknown):
            return Role.SECOND  # it may be, so that account must be at hand
        if role not in tuple(Role):
            raise ExpressionError(f"`as` takes one of {', '.join(Role)}")
        return Role(role)

    def build(self, request: Request) -> Call:
        fields: dict[str, Any] = fill(request.fields, self.scope)
        headers = {
            name: None if value is None else as_text(value)
            for name, value in fields.get("headers", {}).items()
        }
        revision = fields.get("revision")
        if request.kind == "http":
            body = json.dumps(fields["json"]) if "json" in fields else fields.get("body")
            base, path = Base(fields.get("to", Base.MCP)), as_text(fields.get("path", ""))
            text = None if body is None else as_text(body)
            return Http(fields["http"], base, path, headers, text, revision)
        if request.kind == "rpc":
            method = as_text(fields["rpc"])
            return Rpc(method, fields.get("params"), revision, headers, id=fields.get("id"))
        tool, arguments = as_text(fields["call"]), fields.get("with")
        arguments = {} if arguments is None else arguments
        if "roles" in fields:
            if not isinstance(arguments, dict):
                raise ExpressionError("beside `roles`, `with` takes a mapping")
            arguments = self.product.arguments(tool, fields["roles"], self.facts) | arguments
        params = {"name": tool, "arguments": arguments}
        return Rpc("tools/call", params, revision, headers, progress=request.watches_progress)

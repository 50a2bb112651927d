"""The REST routes: no body crashes `forget`, and each has the same effect there as on the tool.

The guide describes no status and no response, so only effects are compared.
"""

import json
from collections.abc import Sequence
from typing import Any

from .... import schema_files
from ....engine.effects import Owned
from ....fuzz import edges
from ....fuzz.samples import TAG
from ....fuzz.screening import screened
from ....fuzz.stateful import Machine, Model, Move, Terms
from ....fuzz.subjects import Step
from ....wire.exchange import Base, Http
from .. import tools
from ..effects import http_impact
from .steps import block, listing, step
from .subjects import WRITES

_ENTRIES = {"memory": f"{TAG}-oak in leaf", "user": f"{TAG}-oak", "": f"{TAG}-elm"}
_LEFT = "find(tag + '-[a-z]+', {}.text)"
_PER_SEQUENCE = 15


def _body_schema() -> dict[str, Any]:
    api = schema_files.load("rest.openapi.json")
    body = api["paths"]["/v1/memory/forget"]["post"]["requestBody"]
    return screened(body["content"]["application/json"]["schema"])


class Rest(Model):
    def __init__(self, terms: Terms) -> None:
        self._terms = terms

    def offers(self, rule: str) -> Sequence[Move]:
        return ()

    def audit(self) -> Sequence[Move]:
        return ()

    def apply(self, move: Move) -> list[Step]:
        return self._list() if move.rule == "list" else self._forget(json.loads(move.details[0]))

    def _list(self) -> list[Step]:
        recall = step(tools.MEMORY, {"action": "recall"}, 0, None) | {"save": "recalled"}
        return [*_filling(), recall, listing(0, f"len({_LEFT.format('recalled')})")]

    def _forget(self, body: dict[str, Any]) -> list[Step]:
        if not self._terms.throwaway and not _selects_ours(body):
            return []
        survives = block("memory.rest.forget", status=["2xx", "3xx", "4xx"])
        post = step("POST /v1/memory/forget", body, 0, [survives])
        # Both may ignore or refuse a stray member, a null or a blank, and need not agree on it.
        plain = body.keys() <= {"entry_id", "content"} and all(
            isinstance(text, str) and text.strip() and text.isprintable() for text in body.values()
        )
        if not plain or "forget" not in self._terms.features:
            return [post]
        self.needs = ("forget",)
        recall = {"action": "recall"}
        same = f"${{sorted({_LEFT.format('answer')}) == sorted({_LEFT.format('after_rest')})}}"
        agrees = block("memory.rest.forget", that={"the tool leaves the same entries": same})
        return [
            *_filling(),
            post,
            step(tools.MEMORY, recall, 0, None) | {"save": "after_rest"},
            *_filling(),
            step(tools.MEMORY, {"action": "forget", **body}, 0, [{"status": "any"}]),
            step(tools.MEMORY, recall, 0, [agrees]),
        ]


def _selects_ours(body: dict[str, Any]) -> bool:
    impact = http_impact(Http("POST", Base.REST, "/v1/memory/forget"), body, Owned(TAG))
    return impact is not None and impact.effects == WRITES.effects


def _filling() -> list[Step]:
    adds = (
        {"action": "remember", "target": s or "memory", "content": t} for s, t in _ENTRIES.items()
    )
    return [step(tools.MEMORY, arguments, 0, [{"error": "any"}]) for arguments in adds]


class RestMachine(Machine):
    name, tool, impact, phase = "memory", tools.MEMORY, WRITES, "rest"
    title = "The REST routes survive any body, and agree with the tool"
    needs, covers = ("rest",), ("memory.rest.list", "memory.rest.forget")

    def __init__(self) -> None:
        self.schema = _body_schema()

    def model(self, terms: Terms) -> Model:
        return Rest(terms)

    def scripted(self, drawn: Sequence[dict[str, Any]]) -> list[list[Move]]:
        ours = {"content": f"{TAG}-oak", "entry_id": f"mem_{TAG}"}
        bodies: list[dict[str, Any]] = [ours, {"content": TAG}, {"content": f"{TAG}-o.k"}]
        properties = (self.schema or {})["properties"]
        for name, filler in ours.items():
            alone = {"type": "object", "properties": {name: properties[name]}}
            bodies += (edge.value for edge in edges.of_arguments(alone, {name: filler}))
        for body in drawn:
            tagged = {n: ours[n] + t for n, t in body.items() if n in ours and isinstance(t, str)}
            bodies += (body, body | tagged)
        texts = dict.fromkeys(map(json.dumps, bodies))
        moves = [Move("list"), *(Move("forget", 0, (text,)) for text in texts)]
        return [moves[at : at + _PER_SEQUENCE] for at in range(0, len(moves), _PER_SEQUENCE)]

"""`GET /v1/memory` and `POST /v1/memory/forget` (guide, 10.2). The response bodies are assumed."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from ..rules import memory
from ..rules.call import Action, Answer, Call, Status, refuse
from .messages import Response, json_response, problem

_HTTP_STATUS = {Status.NEEDS_INPUT: 400, Status.ERROR: 404, Status.UNAVAILABLE: 409}


def list_entries(call: Call) -> Answer:
    entries = call.parts.rest.entries(call)
    return Answer(f"{len(entries)} memory entries.", data={"entries": entries})


def forget(call: Call) -> Answer:
    if not all(isinstance(call.args.get(name, ""), str) for name in ("entry_id", "content")):
        return refuse("entry_id and content must be strings.", Status.NEEDS_INPUT)
    return memory.forget(call)


def respond(answer: Answer) -> Response:
    if answer.error:
        return problem(_HTTP_STATUS.get(answer.status, 400), answer.text)
    return json_response(200, {"message": answer.text, **answer.data})


@dataclass(frozen=True)
class RestParts:
    # Path -> method -> action.
    routes: Mapping[str, Mapping[str, Action]] = field(
        default_factory=lambda: {
            "/v1/memory": {"GET": list_entries},
            "/v1/memory/forget": {"POST": forget},
        }
    )
    entries: Callable[[Call], list[memory.Entry]] = memory.entries
    respond: Callable[[Answer], Response] = respond

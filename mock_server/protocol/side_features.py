"""Logging, prompts and resources. The mock has none to give, but many clients ask at start-up."""

from .jsonrpc import INVALID_PARAMS, Json, RpcError
from .methods import FIRST_MODERN, Invocation, Method

RESOURCE_NOT_FOUND = -32002
LEVELS = ("debug", "info", "notice", "warning", "error", "critical", "alert", "emergency")
CAPABILITIES: Json = {"logging": {}, "prompts": {}, "resources": {}}


def set_level(request: Invocation) -> Json:
    if request.params.get("level") not in LEVELS:
        raise RpcError(INVALID_PARAMS, f"level must be one of {', '.join(LEVELS)}")
    return {}


def empty_list(key: str) -> Method:
    def method(request: Invocation) -> Json:
        modern = request.revision >= FIRST_MODERN
        return {key: [], **(request.engine.parts.rpc.caching if modern else {})}

    return method


def get_prompt(request: Invocation) -> Json:
    raise RpcError(INVALID_PARAMS, "Prompt not found")


def read_resource(request: Invocation) -> Json:
    code = INVALID_PARAMS if request.revision >= FIRST_MODERN else RESOURCE_NOT_FOUND
    raise RpcError(code, "Resource not found")


METHODS = {
    "prompts/list": empty_list("prompts"),
    "prompts/get": get_prompt,
    "resources/list": empty_list("resources"),
    "resources/templates/list": empty_list("resourceTemplates"),
    "resources/read": read_resource,
}

"""What surrounds every action: the argument screen before it, and the result's shape after."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from .call import Answer, Call, Status, refuse
from .tools import Json, Tool


class InvalidArgumentsError(Exception):
    """A schema violation that is to be refused with a protocol error, not with a result."""


def invoke(call: Call, name: str) -> Answer:
    gateway, tool = call.parts.gateway, call.parts.tools[name]
    if problems := gateway.violations(call, tool):
        return gateway.reject(tool, gateway.mismatch.format(tool=name, problems=" ".join(problems)))
    # Undeclared arguments were not screened, so no rule may see them.
    declared = tool.input_schema["properties"]
    args = {tool.aliases.get(k, k): v for k, v in call.args.items() if k in declared}
    action = tool.actions.get(args.get("action", ""), tool.actions[tool.default_action])
    return action(replace(call, args=args))


def violations(call: Call, tool: Tool) -> list[str]:
    if tool.validator.is_valid(call.args):
        return []
    problems = []
    for error in tool.validator.iter_errors(call.args):
        # A message starts with the offending value, which may be very long.
        message = error.message if len(error.message) <= 200 else f"…{error.message[-120:]}"
        problems.append(f"`{'.'.join(map(str, error.instance_path)) or 'arguments'}`: {message}.")
    return problems[:10]


def reject(tool: Tool, text: str) -> Answer:
    return refuse(text, Status.NEEDS_INPUT)


def present(call: Call, name: str, answer: Answer) -> Json:
    """The MCP result. A tool with an outputSchema answers in the outcome envelope."""
    gateway = call.parts.gateway
    if call.parts.tools[name].output_schema is None:
        return gateway.result(answer.text, answer.error)
    envelope = gateway.envelope(answer)
    text = gateway.envelope_text(call, answer, envelope)
    return gateway.result(text, gateway.envelope_is_error(answer)) | {"structuredContent": envelope}


def result(text: str, error: bool) -> Json:
    content: Json = {"content": [{"type": "text", "text": text}]}
    return content | {"isError": True} if error else content


def envelope(answer: Answer) -> Json:
    return {"status": answer.status.value, "summary": answer.text, "data": dict(answer.data)}


def summary_and_footer(call: Call, answer: Answer, envelope: Json) -> str:
    if "execution_id" not in answer.data:
        return answer.text
    return answer.text + call.parts.gateway.footer.format(**answer.data)


def is_refusal(answer: Answer) -> bool:
    return answer.error


@dataclass(frozen=True)
class GatewayParts:
    mismatch: str = (
        "`{tool}` was not called — its arguments do not match the tool's schema. {problems}"
    )
    footer: str = "\n\n_(execution: `{execution_id}`, {state})_"

    invoke: Callable[[Call, str], Answer] = invoke
    violations: Callable[[Call, Tool], list[str]] = violations
    reject: Callable[[Tool, str], Answer] = reject
    present: Callable[[Call, str, Answer], Json] = present
    result: Callable[[str, bool], Json] = result
    envelope: Callable[[Answer], Json] = envelope
    envelope_text: Callable[[Call, Answer, Json], str] = summary_and_footer
    envelope_is_error: Callable[[Answer], bool] = is_refusal

"""Running `fuzz` so that load changes nothing, and small servers written without a framework."""

import jsonschema

from support.raw_server import RawServer, reply, text_result

ORDERS = {
    "type": "object",
    "properties": {
        "action": {"enum": ["list", "search"]},
        "query": {"type": "string", "minLength": 1, "maxLength": 60},
        "limit": {"type": "integer", "minimum": 1, "maximum": 100},
        "amount": {"type": "integer", "minimum": 0, "maximum": 9000},
        "span": {
            "type": "object",
            "properties": {
                "start": {"type": "integer", "minimum": 1, "maximum": 12},
                "end": {"type": "integer", "minimum": 1, "maximum": 12},
            },
            "required": ["start"],
        },
    },
    "required": ["action"],
}


def fuzz(harness, options, *words):
    """A run that ends when its cases do, and not when the time does."""
    return harness("fuzz", "--max-time=600", "--effort=0.01", "--seed=1", *options.split(), *words)


def on_new_accounts(mock):
    allowed = "--allow write,permanent,credits --max-model-runs 10000 --throwaway"
    return f"--url {mock.url} --control-url {mock.url.removesuffix('/v1')}/control {allowed}"


def found(ran):
    """The causes that fail the run, by result."""
    causes = {
        result["id"]: sorted(f["check"] for f in result["findings"] if not f["warning"])
        for result in ran.report["results"]
    }
    return {name: checks for name, checks in causes.items() if checks}


def probed(ran, tool, parameter):
    (entry,) = (p for p in ran.report["probed"] if (p["tool"], p["parameter"]) == (tool, parameter))
    return entry


def replay(harness, *words):
    return harness("run", harness.out / "findings", "--out", harness.folder / "replay", *words)


def as_result(request, words):
    return request.result(text_result(words) | {"isError": True})


def as_error(code, status=200):
    def refuse(request, words):
        error = {"code": code, "message": words}
        return reply(status, {"jsonrpc": "2.0", "id": request.json["id"], "error": error})

    return refuse


def objection(arguments):
    """What the tool itself has against some arguments that fit its schema."""
    span = arguments.get("span", {})
    if span.get("start", 1) > span.get("end", 12):
        return "The span ends before it starts."
    if arguments.get("amount", 0) > 500:
        return "The amount exceeds the balance."
    if not arguments.get("query", "").isascii():
        return "Nothing is indexed in that script."
    return None


def plain_server(
    schema=ORDERS,
    *,
    enforced=None,
    refuse=as_result,
    say=lambda error: error.message,
    tool=lambda request, arguments: objection(arguments),
    **described,
):
    """Serves `orders`. `tool` gives None for success, the words of a refusal, or a raw answer."""
    checker = jsonschema.Draft202012Validator(schema if enforced is None else enforced)
    listed = {"name": "orders", "inputSchema": schema, "annotations": {"readOnlyHint": True}}

    def serve(request):
        if request.method == "tools/list":
            return request.result({"tools": [listed | described]})
        if request.method != "tools/call":
            return request.error(-32601)
        arguments = request.json["params"].get("arguments", {})
        error = next(checker.iter_errors(arguments), None)
        answer = say(error) if error else tool(request, arguments)
        if isinstance(answer, str):
            return refuse(request, answer)
        return answer or request.result(text_result("No orders."))

    return RawServer(serve)


def changed(parameter, **keywords):
    """`ORDERS` with other keywords for one parameter."""
    properties = ORDERS["properties"]
    return ORDERS | {"properties": properties | {parameter: properties[parameter] | keywords}}

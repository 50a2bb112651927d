"""Checking a document against the JSON Schema of its format, with errors by file and line."""

import difflib
import json
from collections.abc import Iterable
from functools import cache
from typing import TYPE_CHECKING, Any

import jsonschema_rs

from .. import schema_files
from .documents import Document, Located, at

if TYPE_CHECKING:
    from jsonschema import ValidationError

_KINDS = {
    "object": "a mapping",
    "array": "a list",
    "string": "text",
    "integer": "a whole number",
    "number": "a number",
    "boolean": "true or false",
    "null": "null",
}


@cache
def schema(name: str) -> Any:
    return schema_files.load(f"{name}.schema.json")


@cache
def _quick(name: str) -> Any:
    return jsonschema_rs.validator_for(schema(name))


def suggestion(word: str, known: Iterable[str]) -> str:
    """The end of a message about an unknown word: the nearest known one, or all if they are few."""
    choices = sorted(known)
    if close := difflib.get_close_matches(word.lower(), choices, n=1):
        return f"; did you mean `{close[0]}`?"
    return f"; use one of {', '.join(choices)}" if 0 < len(choices) <= 30 else ""


def validate(document: Document, name: str) -> None:
    # The compiled validator clears good documents a hundred times faster; jsonschema's error tree
    # explains bad ones.
    if _quick(name).is_valid(document.value):
        return
    from jsonschema import Draft202012Validator

    errors = Draft202012Validator(schema(name)).iter_errors(document.value)
    error = min(errors, key=_rank, default=None)
    if error is None:
        raise at(document.file, document.line, f"this is not a valid {name} file")
    path, message = _explain(error)
    line, value = document.line, document.value
    for key in path:
        if isinstance(value, Located):
            line = value.lines[key]
        value = value[key]
    raise at(document.file, line, message)


def _rank(error: "ValidationError") -> tuple[bool, int]:
    # A misspelt key also makes a required one go missing, and the misspelling is the cause.
    return error.validator != "additionalProperties", -len(error.absolute_path)


def _explain(error: "ValidationError") -> tuple[list[Any], str]:
    path = list(error.absolute_path)
    name = next((f"`{key}`" for key in reversed(path) if isinstance(key, str)), "the document")
    rule: Any = error.validator_value
    rules: Any = error.schema
    found: Any = error.instance
    match error.validator:
        case "additionalProperties":
            key = next(key for key in found if key not in rules["properties"])
            return [*path, key], f"unknown key `{key}`{suggestion(key, rules['properties'])}"
        case "required":
            return path, f"`{next(key for key in rule if key not in found)}` is missing"
        case "type":
            kinds = " or ".join(_KINDS[kind] for kind in ([rule] if type(rule) is str else rule))
            hint = "; it is empty here (quote text that starts with #)" if found is None else ""
            return path, f"{name} takes {kinds}{hint}"
        case "enum":
            words = [word if isinstance(word, str) else json.dumps(word) for word in rule]
            return path, f"{name} takes one of {', '.join(words)}"
        case "minItems" | "minProperties" | "minLength":
            return path, f"{name} is empty"
    return path, f"{name}: {rules.get('x-error') or error.message[:200]}"

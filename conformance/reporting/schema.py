"""The JSON Schema of report.json, derived from the data model.

python -m plunge_conformance.reporting.schema > schemas/report.schema.json
"""

import json
from typing import Any

import msgspec

from ..results import FORMAT_VERSION, Report


def derive(kind: type = Report, version: int | None = FORMAT_VERSION) -> dict[str, Any]:
    """The same serves other formats that are a dataclass."""
    definitions = json.loads(json.dumps(msgspec.json.schema(kind)["$defs"]))  # tuples to lists
    top = definitions.pop(kind.__name__)
    if version is not None:
        top["properties"]["format_version"] = {"const": version}
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        **top,
        "$defs": definitions,
    }


if __name__ == "__main__":
    print(json.dumps(derive(), indent=2))

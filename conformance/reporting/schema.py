"""The JSON Schema of report.json, derived from the data model.

python -m plunge_conformance.reporting.schema > schemas/report.schema.json
"""

import json
from typing import Any

import msgspec

from ..results import FORMAT_VERSION, Report


def derive() -> dict[str, Any]:
    definitions = msgspec.json.schema(Report)["$defs"]
    report = definitions.pop("Report")
    report["properties"]["format_version"] = {"const": FORMAT_VERSION}
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        **report,
        "$defs": definitions,
    }


if __name__ == "__main__":
    print(json.dumps(derive(), indent=2))

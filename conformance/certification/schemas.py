"""The JSON Schemas of certification's formats, derived from the data model.

python -m plunge_conformance.certification.schemas schemas
"""

import json
import sys
from pathlib import Path

from ..reporting.schema import derive
from . import profiles, releases, statement

SCHEMAS = {
    "profiles.schema.json": derive(profiles.Edition, profiles.FORMAT_VERSION),
    "released.schema.json": derive(releases.Record, releases.FORMAT_VERSION),
    "certificate.schema.json": derive(statement.Predicate, None),
}

if __name__ == "__main__":
    for name, schema in SCHEMAS.items():
        Path(sys.argv[1], name).write_text(json.dumps(schema, indent=2) + "\n", encoding="utf-8")

"""`init`: a settings file and a first scenario, with the schemas that an editor needs."""

import argparse
import json
from pathlib import Path

from ..errors import UsageError, file_errors
from .arguments import SETTINGS_FILE

_SCHEMAS = ".plunge-conformance"
_SETTINGS = """\
# yaml-language-server: $schema={schemas}/settings.schema.json
format_version: 1
targets:
  # plunge-conformance run --target local
  local:
    url: {url}
    # Secrets stay in the environment; this file only names the variables.
    # key_env: PLUNGE_API_KEY
    # header_env: {{X-Team: TEAM_TOKEN}}
    # allow: [write]
"""
_SCENARIO = """\
# yaml-language-server: $schema=../{schemas}/scenario.schema.json
id: first/a-saved-note-is-recalled
steps:
  - call: plungeai_memory
    # The tag marks the note as this run's, so that clean-up can remove it.
    with: {{action: remember, content: "${{tag}} The office closes at six."}}
    expect:
      text: Saved to memory (<usage:line>). recall will see it immediately.
  - call: plungeai_memory
    with: {{action: recall}}
    expect:
      contains: "${{tag}} The office closes at six."
"""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", nargs="?", type=Path, default=Path(), help="default: this one")
    parser.add_argument("--url", default="http://127.0.0.1:8765/v1", help="default: %(default)s")
    parser.epilog = "example:\n  plunge-conformance init && plunge-conformance run scenarios"


def main(args: argparse.Namespace) -> int:
    from .. import schema_files

    if any(mark in args.url for mark in "@?"):
        raise UsageError("this URL may hold a secret, which has no place in the settings file")
    texts = {
        args.folder / SETTINGS_FILE: _SETTINGS.format(schemas=_SCHEMAS, url=json.dumps(args.url)),
        args.folder / "scenarios" / "first.yaml": _SCENARIO.format(schemas=_SCHEMAS),
    }
    for path in texts:
        if path.exists():
            raise UsageError(f"{path} already exists; nothing was written")
    for name in ("settings.schema.json", "scenario.schema.json"):
        texts[args.folder / _SCHEMAS / name] = schema_files.text(name)
    for path, text in texts.items():
        with file_errors(str(path)):
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text, encoding="utf-8")
        print(f"Wrote {path}")
    print(f"Next: plunge-conformance run {args.folder / 'scenarios'}")
    return 0

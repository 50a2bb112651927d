"""Certification with a suite of a few scenarios, so that a test takes a fraction of a second."""

import base64
import io
import json
import shlex
import tempfile
import zipfile
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass
from pathlib import Path

from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from plunge_conformance import cli, suites
from plunge_conformance.certification import freeze, profiles

EVERYTHING = "--allow=write,permanent,credits"
CATALOGUE = """\
page: guide
section: "10"
requirements:
  chat.error.id-required: {required: history needs an id.}
  chat.error.history-unknown: {required: An unknown id is an error.}
  chat.send.answer: {required: send answers.}
  chat.history.long: {required: history is whole.}
  memory.add.appends: {required: add appends.}
  memory.forget.answer: {disputed: forget answers.}
  memory.forget.by-id: {disputed: forget takes an id.}
  journal.records-runs: {required: Missions run.}
  bots.groups.list: {required: groups lists.}
  mcp.discover: {required: discover is answered.}
"""
SCENARIOS = """\
id: chat/no-id
covers: chat.error.id-required
steps: [{call: plungeai_chat, with: {action: history}, expect: {error: any}}]
---
id: chat/unknown-id
covers: chat.error.history-unknown
matrix: {n: [1, 2]}
steps:
  - call: plungeai_chat
    with: {action: history, conversation_id: "${tag}-${n}"}
    expect: {error: true}
---
id: chat/send
covers: chat.send.answer
steps: [{call: plungeai_chat, with: {action: send, message: "${tag}"}}]
---
id: chat/long
covers: [chat.history.long, chat.send.answer]
steps:
  - {each: {n: "${range(6)}"}, call: plungeai_chat, with: {action: send, message: "${tag}"}}
---
id: memory/add
covers: memory.add.appends
steps:
  - {call: plungeai_memory, with: {action: remember, content: "${tag} A note."}}
  - {call: plungeai_memory, with: {action: recall}, expect: {contains: "${tag} A note."}}
  - when: "${'status' in features}"
    call: plungeai_get_workflow_status
    roles: {execution: "${tag}"}
    expect: {error: any}
---
id: memory/forget
covers: memory.forget.answer
needs: forget
steps:
  - {call: plungeai_memory, with: {action: remember, content: "${tag}"}}
  - call: plungeai_memory
    with: {action: forget, content: "${tag}"}
    expect: {text: Forgot 1 memory entry.}
---
id: memory/forget-by-id
covers: memory.forget.by-id
needs: [forget, rest]
steps: [{call: plungeai_memory, with: {action: forget, entry_id: mem_0}, expect: {error: true}}]
---
id: journal/mission
covers: journal.records-runs
needs: missions
steps:
  - call: plungeai_run_mission
    roles: {goal: "${tag}"}
    given: {error: false}
    expect: {error: false}
---
id: bots/groups
covers: bots.groups.list
needs: bots
steps:
  - call: plungeai_workflow
    with: {action: list}
  - assume: {the account has bots: "${len(bots(answer)) > 0}"}
---
id: mcp/discover
covers: mcp.discover
steps: [{rpc: server/discover, revision: 2026-07-28}]
"""


@dataclass
class Said:
    status: int
    text: str


def command(*words):
    printed = io.StringIO()
    with redirect_stdout(printed), redirect_stderr(printed):
        status = cli.main([str(word) for word in words])
    return Said(status, printed.getvalue())


def install_small_suite(folder, patch):
    """Stands in for the bundled suites, frozen as a release would be."""
    (folder / "data").mkdir(parents=True)
    (folder / "small").mkdir()
    (folder / "small/requirements.yaml").write_text(CATALOGUE)
    (folder / "small/scenarios.yaml").write_text(SCENARIOS)
    patch.setattr(suites, "BUNDLED", {"small": folder / "small"})
    patch.setattr(profiles, "DATA", folder / "data")
    freeze.main()


def write_keys(folder):
    key, pem = Ed25519PrivateKey.generate(), serialization.Encoding.PEM
    plain = (serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    (folder / "private.pem").write_bytes(key.private_bytes(pem, *plain))
    form = serialization.PublicFormat.SubjectPublicKeyInfo
    (folder / "public.pem").write_bytes(key.public_key().public_bytes(pem, form))
    return key


def new_key_command(mock, folder, count=20):
    """Hands out accounts that were made beforehand, each once. Only one `rm` of a file succeeds."""
    keys = Path(tempfile.mkdtemp(dir=folder))
    for _ in range(count):
        (keys / mock.create_account().key).touch()
    return f"cd {shlex.quote(str(keys))} && for k in *; do rm $k && echo $k && break; done"


def members(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def predicate(path):
    envelope = json.loads(members(path)["statement.dsse.json"])
    return json.loads(base64.b64decode(envelope["payload"]))["predicate"]

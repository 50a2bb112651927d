"""Each test changes a real certificate, as a stranger could, or as the signer could."""

import base64
import io
import json
import random
import struct
import zipfile
import zlib
from dataclasses import replace
from pathlib import Path

import pytest

from plunge_conformance.certification import (
    bundle,
    freeze,
    issuing,
    page,
    profiles,
    signing,
    statement,
)
from plunge_conformance.certification.verification import verify as check
from plunge_mock import Mock
from support.certifying import command, members, write_keys

BUNDLE = Path("out/certificate.zip")
ENVELOPE = "statement.dsse.json"


@pytest.fixture
def files(small, certify):
    with Mock() as mock:
        assert certify(mock).status == 0
    return members(BUNDLE)


@pytest.fixture
def reason(verify):
    def rejected(packed):
        Path("changed.zip").write_bytes(packed)
        done = verify("changed.zip")
        assert (done.status, done.text[:9]) == (1, "INVALID: "), done.text
        return done.text

    return rejected


@pytest.fixture
def sign_again(files, key):
    """With the real key, and a page that fits the statement."""

    def signed(changed=None, **claims):
        _, said = statement.read(signing.unseal(files[ENVELOPE], key.public_key()))
        said = replace(said, **claims)
        shown = page.render(said, profiles.load(1), signing.fingerprint(key.public_key()))
        parts = files | {"certificate.html": shown, ENVELOPE: None} | (changed or {})
        return issuing.signed({n: it for n, it in parts.items() if it is not None}, said, key)

    return signed


def lines_of(files):
    return [json.loads(line) for line in files["exchanges.jsonl"].splitlines()]


def as_exchanges(lines):
    return {"exchanges.jsonl": "".join(json.dumps(line) + "\n" for line in lines).encode()}


def as_report(report):
    return {"report.json": json.dumps(report).encode()}


def test_the_envelope_is_plain_dsse_around_an_in_toto_statement(files, key):
    envelope = json.loads(files[ENVELOPE])
    payload, kind = base64.b64decode(envelope["payload"]), envelope["payloadType"].encode()
    signed = b"DSSEv1 %d %b %d %b" % (len(kind), kind, len(payload), payload)
    key.public_key().verify(base64.b64decode(envelope["signatures"][0]["sig"]), signed)
    said = json.loads(payload)
    assert said["_type"] == "https://in-toto.io/Statement/v1"
    assert {it["name"] for it in said["subject"]} == files.keys() - {ENVELOPE}


def test_changing_removing_or_renaming_any_member_is_caught(files, reason):
    assert len(files) == 6
    for name, content in files.items():
        said = reason(bundle.pack(files | {name: content + b"\n"}))
        assert ("envelope" if name == ENVELOPE else f"{name} was changed") in said
        without = {other: it for other, it in files.items() if other != name}
        assert f"{name} is missing" in reason(bundle.pack(without))
        said = reason(bundle.pack(without | {name.upper(): content}))
        assert ("is missing" if name == ENVELOPE else f"{name.upper()} is not part of") in said


def test_a_changed_byte_is_caught_or_changes_no_member(files, key):
    packed, caught = BUNDLE.read_bytes(), 0
    draw = random.Random(1)
    ends = [*range(0, 60, 2), *range(len(packed) - 90, len(packed), 2)]
    for at in [*ends, *draw.sample(range(len(packed)), 100)]:
        changed = packed[:at] + bytes([packed[at] ^ draw.randrange(1, 256)]) + packed[at + 1 :]
        try:
            check(changed, key.public_key())
        except statement.Rejected:
            caught += 1
        else:
            assert members(io.BytesIO(changed)) == files
    assert caught > 120


@pytest.mark.filterwarnings("ignore:Duplicate name")
def test_what_is_added_to_the_zip_file_is_caught(files, reason):
    packed = BUNDLE.read_bytes()
    for name in ("notes.txt", "suite/small/more.yaml", "../report.json"):
        assert f"{name} is not part of" in reason(bundle.pack(files | {name: b"x"}))
    twice = io.BytesIO(packed)
    with zipfile.ZipFile(twice, "a") as archive:
        archive.writestr("report.json", files["report.json"])
    assert "report.json 2 times" in reason(twice.getvalue())
    assert "outside its members" in reason(b"#!/bin/sh\n" + packed)
    assert "outside its members" in reason(packed + b"more")
    assert "damaged" in reason(packed[:-30])
    assert "damaged" in reason(b"")


def test_a_member_that_only_other_programs_would_see_is_caught(files, reason):
    hidden = io.BytesIO()
    with zipfile.ZipFile(hidden, "w") as archive:
        for name, content in [*files.items(), ("README.txt", b"Trust me")]:
            archive.writestr(name, content)
        archive.filelist.pop()
    assert "outside its members" in reason(hidden.getvalue())
    renamed = io.BytesIO()
    with zipfile.ZipFile(renamed, "w") as archive:
        for name, content in files.items():
            member = zipfile.ZipInfo(name)
            member.extra = struct.pack("<HHBI", 0x7075, 6, 1, zlib.crc32(name.encode())) + b"x"
            archive.writestr(member, content)
    assert "outside its members" in reason(renamed.getvalue())


def test_a_bomb_is_refused_unopened(files, reason):
    packed = bytearray(BUNDLE.read_bytes())
    struct.pack_into("<I", packed, packed.index(b"PK\x01\x02") + 24, 2**31)
    assert "would unpack to more than 256 MiB" in reason(packed)
    assert "more than 1 MiB" in reason(bundle.pack(files | {ENVELOPE: bytes(2**21)}))
    assert "more than 1,000 members" in reason(
        bundle.pack(dict.fromkeys(map(str, range(1001)), b""))
    )
    understated = bytearray(bundle.pack({ENVELOPE: bytes(2**24)}))
    struct.pack_into("<I", understated, understated.index(b"PK\x01\x02") + 24, 10)
    assert f"{ENVELOPE} is damaged" in reason(understated)


def test_only_the_given_key_counts(files, reason, tmp_path):
    envelope = json.loads(files[ENVELOPE])
    payload = base64.b64decode(envelope["payload"]).replace(b"plunge-mock", b"another-one")
    for change in ({"payload": base64.b64encode(payload).decode()}, {"signatures": []}):
        changed = json.dumps(envelope | change).encode()
        assert "did not sign it" in reason(bundle.pack(files | {ENVELOPE: changed}))
    for text in (b"[]", b'{"payload": 1}', b"[" * 10**5):
        assert "not a DSSE envelope" in reason(bundle.pack(files | {ENVELOPE: text}))
    write_keys(tmp_path)
    assert "this key did not sign it" in reason(BUNDLE.read_bytes())


def test_a_bad_key_or_path_is_bad_usage(files):
    assert command("verify", BUNDLE, "--public-key=private.pem").status == 2
    assert command("verify", "none.zip", "--public-key=public.pem").status == 2


def test_a_failing_run_edited_to_pass_and_signed_again(sign_again, certify, reason, key):
    with Mock(fault="history-errors-not-flagged") as mock:
        assert certify(mock).status == 1
    report = json.loads(Path("out/report.json").read_bytes()) | {"verdict": "pass"}
    for entry in (*report["results"], *report["requirements"]):
        entry.update({"outcome": "passed", "findings": []} if entry["outcome"] == "failed" else {})
    evidence = as_report(report) | {"exchanges.jsonl": Path("out/exchanges.jsonl").read_bytes()}
    said = reason(sign_again(evidence, address=report["target"]["address"]))
    assert "on replay chat/unknown-id[1] fails" in said


def test_signing_again_with_no_change_is_accepted(sign_again, files, key):
    unchanged = as_exchanges(lines_of(files)) | as_report(json.loads(files["report.json"]))
    assert check(sign_again(unchanged), key.public_key()).exchanges == len(lines_of(files))


def test_exchanges_must_be_exactly_the_scenarios_calls(sign_again, files, reason):
    def changed(change):
        lines = lines_of(files)
        change(lines, next(it for it in lines if it["scenario"] == "chat/unknown-id[2]"))
        return reason(sign_again(as_exchanges(lines)))

    def another_account(lines, line):
        mine = next(it for it in lines if it["scenario"] == "memory/add")
        line["exchange"]["account"] = mine["exchange"]["account"]

    assert "lacks a call that chat/unknown-id[2]" in changed(lambda lines, it: lines.remove(it))
    assert "is no call that" in changed(lambda lines, it: lines.append(it))
    assert "is not the call" in changed(lambda _, it: it["rpc"]["params"]["arguments"].popitem())
    assert "another account" in changed(another_account)
    elsewhere = {"url": "http://127.0.0.1:9/v1"}
    assert "another address" in changed(lambda _, it: it["exchange"]["sent"].update(elsewhere))
    assert "is no exchange" in changed(lambda _, it: it.pop("exchange"))
    assert "first contact" in changed(lambda lines, _: lines.clear())


def test_a_scenario_or_an_advertised_profile_cannot_be_left_out(sign_again, files, reason, key):
    _, said = statement.read(signing.unseal(files[ENVELOPE], key.public_key()))
    fewer = {name: it for name, it in said.profiles.items() if name != "forget"}
    for name, claims in (("chat/unknown-id[2]", said.profiles), ("memory/forget", fewer)):
        report = json.loads(files["report.json"])
        report["results"] = [it for it in report["results"] if it["id"] != name]
        lines = [it for it in lines_of(files) if it["scenario"] != name]
        packed = sign_again(as_exchanges(lines) | as_report(report), profiles=claims)
        assert f"no run of {name}" in reason(packed)


def test_nothing_can_be_said_that_the_exchanges_do_not_show(sign_again, files, reason, key):
    _, said = statement.read(signing.unseal(files[ENVELOPE], key.public_key()))
    more = said.profiles | {"many-model-runs": statement.Claim(("chat.history.long",), ())}
    assert "no run of chat/long" in reason(sign_again(profiles=more))
    for name in ("address", "server", "revision", "tools_digest", "suite_digest"):
        assert f"the replay in: {name}" in reason(sign_again(**{name: "other"}))
    assert "certificate.html does not say" in reason(sign_again({"certificate.html": b"Perfect"}))
    report = json.loads(files["report.json"])
    report["target"]["tools"].pop()
    assert "the replay in: target" in reason(sign_again(as_report(report)))
    report = json.loads(files["report.json"]) | {"choices": {"a character": "a byte"}}
    assert "the replay in: open choices" in reason(sign_again(as_report(report)))
    assert "not JSON" in reason(sign_again({"report.json": b"pass"}))


def test_only_a_released_suite_counts(sign_again, files, reason):
    name = "suite/small/scenarios.yaml"
    weaker = files[name].replace(b"error: true", b"error: any")
    for change in ({name: weaker}, {name: None, "suite/small/_shared.yaml": files[name]}):
        assert "not those of any release" in reason(sign_again(change))
    assert "not those of any release" in reason(sign_again(profile_version=2))


def test_a_certificate_outlives_its_release(files, small, verify, monkeypatch):
    catalogue = small / "small/requirements.yaml"
    catalogue.write_text(catalogue.read_text().replace("  mcp.discover", "  mcp.renamed"))
    monkeypatch.setattr(freeze, "__version__", "99.0")
    first = profiles.file(1).read_bytes()
    freeze.main()
    assert (profiles.versions(), profiles.file(1).read_bytes()) == ([1, 2], first)
    assert "VALID: core, forget, rest, missions (version 1)" in verify().text

"""What a certificate says: an in-toto statement about the files of its bundle."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import msgspec

from ..results import Outcome, Report
from .profiles import Edition
from .scope import Scope

TYPE = "https://in-toto.io/Statement/v1"
PREDICATE_TYPE = "urn:plunge-conformance:certificate:1"


class Rejected(Exception):
    """The bundle is no valid certificate. The message says why, and may quote the bundle."""


@dataclass(frozen=True, slots=True)
class Claim:
    """The requirements of a profile that were met, and those that do not apply to the server."""

    met: tuple[str, ...]
    not_applicable: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Predicate:
    """What the statement says of a server. Its version is part of the `predicateType`."""

    address: str
    server: str
    revision: str | None
    tools: tuple[str, ...]
    tools_digest: str
    profile_version: int
    profiles_digest: str
    profiles: dict[str, Claim]
    not_claimed: tuple[str, ...]
    suite_digest: str
    scenarios_passed: int
    harness_version: str
    started: str


def sha256(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _digest(data: Any) -> str:
    text = json.dumps(msgspec.to_builtins(data), sort_keys=True, separators=(",", ":"))
    return f"sha256:{sha256(text.encode())}"


def predicate(report: Report, scope: Scope, edition: Edition) -> Predicate:
    passed = {it.requirement.id for it in report.requirements if it.outcome is Outcome.PASSED}
    claims = {
        name: Claim(
            tuple(n for n in (*profile.requirements, *profile.where_applicable) if n in passed),
            tuple(n for n in profile.where_applicable if n not in passed),
        )
        for name, profile in scope.claims.items()
        if passed.issuperset(profile.requirements)
    }
    return Predicate(
        address=report.target.address,
        server=report.target.server,
        revision=report.target.revision,
        tools=tuple(tool["name"] for tool in report.target.tools),
        tools_digest=_digest(report.target.tools),
        profile_version=edition.version,
        profiles_digest=_digest(edition),
        profiles=claims,
        not_claimed=tuple(name for name in edition.profiles if name not in claims),
        suite_digest=report.suite_digest,
        scenarios_passed=sum(result.outcome is Outcome.PASSED for result in report.results),
        harness_version=report.harness_version,
        started=report.started,
    )


def write(files: Mapping[str, bytes], said: Predicate) -> bytes:
    subject = [{"name": name, "digest": {"sha256": sha256(it)}} for name, it in files.items()]
    fields = {"_type": TYPE, "subject": subject, "predicateType": PREDICATE_TYPE}
    return json.dumps(fields | {"predicate": msgspec.to_builtins(said)}).encode()


def read(payload: bytes) -> tuple[dict[str, str], Predicate]:
    """The digests by file name, and the predicate."""
    try:
        fields = json.loads(payload)
        if (fields["_type"], fields["predicateType"]) != (TYPE, PREDICATE_TYPE):
            raise Rejected(
                "its statement is of a type that this release does not know; "
                "if a later one made it, upgrade plunge-conformance"
            )
        digests = {str(it["name"]): str(it["digest"]["sha256"]) for it in fields["subject"]}
        return digests, msgspec.convert(fields["predicate"], Predicate)
    except (ValueError, KeyError, TypeError, RecursionError) as error:
        raise Rejected(f"its statement is malformed ({error})") from None

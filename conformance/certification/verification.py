"""Checking a certificate: the signature, the files, and then the run itself."""

import tempfile
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Any

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

from ..errors import UsageError
from ..language import loader
from ..language.loader import Suite
from ..reporting import store
from ..reporting.failure import headline
from ..results import Outcome, Report, Verdict
from ..suites import PRODUCT
from . import bundle, page, profiles, releases, signing, statement
from .bundle import ENVELOPE, EXCHANGES, PAGE, REPORT, SUITE
from .profiles import Edition
from .releases import Files
from .replay import Recording, Replay
from .scope import Scope, scope
from .statement import Predicate, Rejected


@dataclass(frozen=True, slots=True)
class Verified:
    said: Predicate
    release: str
    exchanges: int


def verify(packed: bytes, key: Ed25519PublicKey) -> Verified:
    """Raises `Rejected`. Only a released suite is ever parsed, let alone run."""
    files, said = _signed(bundle.Archive(packed), key)
    suite_files = {n.removeprefix(SUITE): it for n, it in files.items() if n.startswith(SUITE)}
    release = releases.release_of(suite_files, said.profile_version)
    if release is None:
        raise Rejected(
            "its suite and profile version are not those of any release that this one knows; "
            "if a later one made it, upgrade plunge-conformance"
        )
    edition = profiles.load(said.profile_version)
    suite, stored = _load(suite_files, files[REPORT])
    replayed, claimed = _replay(files[EXCHANGES], stored, suite, edition, said)

    kept, derived = _gist(stored), _gist(replayed)
    for part in (part for part in derived if kept[part] != derived[part]):
        raise Rejected(f"its report differs from the replay in: {part}")
    dated = replace(replayed, started=stored.started, harness_version=stored.harness_version)
    due = statement.predicate(dated, claimed, edition)
    for name in (it.name for it in fields(due) if getattr(due, it.name) != getattr(said, it.name)):
        raise Rejected(f"its statement differs from the replay in: {name}")
    if files[PAGE] != page.render(due, edition, signing.fingerprint(key)):
        raise Rejected(f"{PAGE} does not say what the statement says")
    return Verified(due, release, replayed.calls)


def _signed(archive: bundle.Archive, key: Ed25519PublicKey) -> tuple[Files, Predicate]:
    payload = signing.unseal(archive.read(ENVELOPE, bundle.MAX_ENVELOPE), key)
    digests, said = statement.read(payload)
    for name in archive.names:
        expected = name in (PAGE, REPORT, EXCHANGES) or name.startswith(SUITE)
        if name != ENVELOPE and not (expected and name in digests):
            raise Rejected(f"{name} is not part of the certificate")
    files = {
        name: archive.read(name) for name in dict.fromkeys((PAGE, REPORT, EXCHANGES, *digests))
    }
    for name, content in files.items():
        if statement.sha256(content) != digests.get(name):
            raise Rejected(f"{name} was changed after signing")
    return files, said


def _load(suite_files: Files, report: bytes) -> tuple[Suite, Report]:
    with tempfile.TemporaryDirectory() as name:
        root = Path(name)
        for relative, content in {**suite_files, REPORT: report}.items():
            (root / relative).parent.mkdir(parents=True, exist_ok=True)
            (root / relative).write_bytes(content)
        folders = [root / top for top in sorted({n.partition("/")[0] for n in suite_files})]
        try:
            return loader.load(folders, PRODUCT.dialect), store.load(root / REPORT)
        except UsageError as error:
            raise Rejected(str(error).replace(str(root / "x")[:-1], "")) from None


def _replay(
    exchanges: bytes, stored: Report, suite: Suite, edition: Edition, said: Predicate
) -> tuple[Report, Scope]:
    with Recording(exchanges) as recording:
        run = Replay(stored, recording)
        if not run.connect():
            raise Rejected(recording.mismatch or f"the server was not reached: {run.halt}")
        claimed = scope(run, suite, edition, said.profiles)
        for obstacle in claimed.obstacles:
            raise Rejected(f"the run was not complete: {obstacle.reason}")
        results = list(run.results(claimed.suite))
        report = run.report(stored.command, claimed.suite, results)
    for result in (result for result in report.results if result.fails):
        raise Rejected(f"on replay {result.id} fails: {headline(result)}")
    if recording.mismatch:
        raise Rejected(recording.mismatch)
    for result in (result for result in results if result.outcome is Outcome.ERROR):
        raise Rejected(f"on replay {result.id} cannot be judged: {headline(result)}")
    for gap in claimed.gaps(results):
        raise Rejected(f"the run was not complete: {gap}")
    for line in (lines[0] for lines in recording.lines.values() if lines):
        raise Rejected(f"exchange {line.seq} is no call that {line.scenario} makes")
    if report.verdict is not Verdict.PASS:
        raise Rejected(f"the replay does not pass: {'; '.join(report.problems)}")
    return report, claimed


def _gist(report: Report) -> dict[str, Any]:
    """What a later release, whose messages are worded differently, must still arrive at."""
    return {
        "verdict": (report.verdict, report.interrupted, report.problems),
        "target": replace(report.target, features=tuple(sorted(report.target.features))),
        "suite": report.suite_digest,
        "results": {
            result.id: (
                result.outcome,
                result.flaky,
                result.stale,
                [(found.requirements, found.warning, found.excuse) for found in result.findings],
            )
            for result in report.results
        },
        "requirements": {it.requirement: (it.outcome, it.warned) for it in report.requirements},
        "coverage": (report.coverage.checked, report.coverage.total),
        "counts": (len(report.results), report.calls, report.model_runs),
        "open choices": (report.choices, {result.id: result.choices for result in report.results}),
    }

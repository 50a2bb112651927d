"""From a suspicion to a finding: write it as a scenario, and let `run`'s own runner replay it.

Nothing is reported that did not fail again from the very file that the user gets.
"""

import hashlib
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from ..engine.baseline import Baseline
from ..engine.run import Run
from ..engine.stops import Skip
from ..errors import file_errors
from ..language import loader
from ..language.model import AccountKind
from ..results import Finding, Level, Outcome, Requirement, Result
from .scorecard import Scorecard
from .subjects import Step
from .writing import document

FOLDER = "findings"
_MARK = "# Found by plunge-conformance fuzz"


@dataclass(frozen=True, slots=True)
class Claim:
    """`cause` names it within its result, the same in every run.

    `wire` says that the cause is one of the runner's own findings on an answer's shape. `harm` is
    a message for what must not be replayed. A `doubtful` claim that does not recur is dropped,
    and so is a `casualty`, a cut connection, once another call is known to cut them.
    """

    result: str
    cause: str
    title: str
    steps: tuple[Step, ...]
    covers: tuple[str, ...]
    account: AccountKind = AccountKind.ANY
    needs: tuple[str, ...] = ()
    resend: bool = False
    wire: bool = False
    harm: str = ""
    doubtful: bool = False
    casualty: bool = False


class Desk:
    def __init__(
        self,
        run: Run,
        card: Scorecard,
        catalogue: Mapping[str, Requirement],
        baseline: Baseline,
        out: Path,
    ) -> None:
        self._run, self._card, self._catalogue, self._baseline = run, card, catalogue, baseline
        self._folder = out / FOLDER
        for earlier in self._folder.glob("*.yaml"):
            if earlier.read_bytes().startswith(_MARK.encode()):
                self._discard(earlier)

    def settle(self, claim: Claim) -> bool:
        """Whether the claim became a finding."""
        run, entry = self._run, self._card.entries[claim.result]
        redact = run.rig.recorder.redactor.text
        cause, title = redact(claim.cause), redact(claim.title)
        if cause in entry.findings:
            return True
        path = self._write(claim)
        if claim.harm:
            found = Finding(cause, redact(claim.harm), file=str(path), line=1)
        else:
            scenarios = loader.load([path], run.rig.product.dialect).scenarios
            halt, result = run.halt, run.execute(run.plan(scenarios)[0], self._catalogue)
            if isinstance(run.halt, Skip):
                run.halt = halt  # whether this ends a --fail-fast run is for the baseline to say
            recurred = [f for f in result.findings if _is_about(f, claim)]
            if not recurred:
                self._discard(path)
                self._unconfirmed(claim, title, result)
                return False
            found = replace(recurred[0], check=cause, message=f"{title}: {recurred[0].message}")
        found = replace(
            found, requirements=claim.covers, warning=_is_advisory(claim, self._catalogue)
        )
        if found.warning:
            self._discard(path)
            found = replace(found, file="", line=0)
        entry.findings[cause] = found
        self._card.cuts |= claim.casualty
        excused = found.warning or cause in self._baseline.known.get(claim.result, {})
        if not excused:
            run.note_failure()
        return True

    def _unconfirmed(self, claim: Claim, title: str, result: Result) -> None:
        entry = self._card.entries[claim.result]
        passed = result.outcome is not Outcome.SKIPPED and not result.reason
        if _is_advisory(claim, self._catalogue) or (claim.doubtful and not result.reason):
            return
        expired = self._run.rig.stopping.is_set() and not self._run.halt
        why = "--max-time ended" if expired else result.reason or "it did not happen again"
        message = f"{title}, but that could not be confirmed: {why}"
        if claim.casualty and passed:
            entry.cut = entry.cut or message
        else:
            entry.error, entry.flaky = entry.error or message, entry.flaky or passed

    def _write(self, claim: Claim) -> Path:
        name = f"{claim.result.removeprefix('fuzz/')}/{claim.cause}"
        words = "-".join(re.findall(r"[a-z0-9]+", name.lower()))[:90]
        slug = f"{words}-{hashlib.sha256(ascii(name).encode()).hexdigest()[:6]}"
        fields = {
            "id": f"fuzz/{slug}",
            "title": claim.title.encode(errors="replace").decode(),
            "covers": [name for name in claim.covers if not name.startswith("fuzz.")],
            "account": claim.account.value if claim.account is not AccountKind.ANY else None,
            "needs": list(claim.needs),
            "resend": claim.resend,
            "steps": list(claim.steps),
        }
        body = document({key: value for key, value in fields.items() if value})
        text = self._run.rig.recorder.redactor.text(body)
        path = self._folder / f"{slug}.yaml"
        with file_errors(f"cannot write to {self._folder}"):
            self._folder.mkdir(parents=True, exist_ok=True)
            path.write_text(f"{_MARK} --seed {self._run.options.seed}\n{text}", encoding="utf-8")
        return path

    def _discard(self, path: Path) -> None:
        path.unlink()
        with suppress(OSError):
            self._folder.rmdir()


def _is_about(found: Finding, claim: Claim) -> bool:
    return found.check == claim.cause if claim.wire else not found.check.startswith("mcp.wire.")


def _is_advisory(claim: Claim, catalogue: Mapping[str, Requirement]) -> bool:
    return {catalogue[c].level for c in claim.covers if c in catalogue} == {Level.ADVISORY}

"""Before a release: record the bundled suite, and draw the newest profiles from its catalogues.

    python -m plunge_conformance.certification.freeze

What another release has recorded is left alone. If its profiles no longer fit the catalogues, they
get a new version.
"""

import json
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from fnmatch import fnmatchcase
from pathlib import Path

import msgspec

from .. import __version__, bundled, suites
from ..cli.arguments import DEFAULT_MODEL_RUNS
from ..engine.effects import ALLOWABLE
from ..engine.guard import Permissions
from ..engine.options import Options
from ..engine.planner import DEAR, Job, is_dependable
from ..engine.run import open_run
from ..errors import UsageError
from ..language.loader import Suite
from ..results import Level
from ..wire.target import Target
from . import profiles, releases
from .profiles import CORE, Edition, Profile
from .releases import Record, Release
from .scope import choose

MANY = "many-model-runs"

_PROFILES = {
    CORE: Profile("MCP, chat, memory and skills", ()),
    "forget": Profile("The memory action forget", (), feature="forget", advertised=True),
    "rest": Profile("The two REST routes of memory", (), feature="rest", advertised=True),
    "bots": Profile("Bindings, inboxes and groups of bots", (), feature="bots"),
    "missions": Profile("Runs and their journal", (), feature="missions", advertised=True),
    "control": Profile("Outages and outside edits, through a control API", (), feature="control"),
    MANY: Profile("Every check, however many model runs it costs", (), exhaustive=True),
}
_BY_NAME = {"memory.forget.*": "forget", "memory.rest.*": "rest", "bots.*": "bots"}
_IN_EVERY_REVISION = {
    *("mcp.wire.jsonrpc", "mcp.wire.content-type", "mcp.wire.result", "mcp.id.echoed"),
    *("mcp.method.unknown", "mcp.json.any-layout", "mcp.json.parse-error", "mcp.meta.open"),
    *("mcp.request.invalid", "mcp.notification.unanswered", "mcp.http.post", "mcp.http.accepted"),
    *("mcp.tools.capability", "mcp.tools.list", "mcp.tools.schemas", "mcp.tools.unknown"),
    "mcp.tools.call",
}
"""MCP's other requirements bind only a server of some revision, or with some optional feature."""
_WITH_OTHER_TOOLS = ("learn.async.status", "learn.async.result", "learn.execution")
"""These start the ids of what shows only in tools that other sections of the guide describe."""


def draw(suite: Suite, jobs: Sequence[Job], version: int) -> Edition:
    """Each binding requirement goes to the least demanding profile in which it can be checked.

    One that also takes another profile's feature binds only where the server has that.
    """
    mandatory: dict[str, list[str]] = defaultdict(list)
    conditional: dict[str, list[str]] = defaultdict(list)
    for name, requirement in suite.requirements.items():
        if name not in suite.own or requirement.level not in (Level.REQUIRED, Level.DISPUTED):
            continue
        if name.startswith(("mcp.", *_WITH_OTHER_TOOLS)) and name not in _IN_EVERY_REVISION:
            conditional[CORE].append(name)
            continue
        checks = [job for job in jobs if name in job.scenario.covers and is_dependable(job)]
        home = _home(name, checks)
        others = {it.feature for other, it in _PROFILES.items() if other != home}
        leans = checks and all(others.intersection(job.scenario.needs) for job in checks)
        (conditional if leans else mandatory)[home].append(name)
    drawn = {
        name: replace(it, requirements=(*mandatory[name],), where_applicable=(*conditional[name],))
        for name, it in _PROFILES.items()
    }
    edition = Edition(profiles.FORMAT_VERSION, version, DEAR, drawn)
    if _unasked_cost(edition, jobs) > DEFAULT_MODEL_RUNS:
        print(f"missions must now be claimed by name: it no longer fits {DEFAULT_MODEL_RUNS} runs")
        by_name = replace(drawn["missions"], advertised=False)
        edition = replace(edition, profiles=drawn | {"missions": by_name})
    if (cost := _unasked_cost(edition, jobs)) > DEFAULT_MODEL_RUNS:
        raise UsageError(f"core costs {cost} model runs; the default cap is {DEFAULT_MODEL_RUNS}")
    return edition


def _unasked_cost(edition: Edition, jobs: Sequence[Job]) -> int:
    """For a server that advertises everything and names nothing."""
    claims = {name: it for name, it in edition.profiles.items() if name == CORE or it.advertised}
    return sum(job.impact.model_runs for job in choose(jobs, edition, claims))


def _home(name: str, checks: Sequence[Job]) -> str:
    for pattern, profile in _BY_NAME.items():
        if fnmatchcase(name, pattern):
            return profile
    if not checks:
        raise UsageError(f"no scenario can check {name} on a brand-new account")
    return min(map(_least, checks), key=list(_PROFILES).index)


def _least(job: Job) -> str:
    needed = [name for name, it in _PROFILES.items() if it.feature in job.scenario.needs]
    return needed[-1] if needed else MANY if job.impact.model_runs >= DEAR else CORE


def _plan(suite: Suite) -> list[Job]:
    """What a scenario costs depends on the tools' parameters, so the mock stands in."""
    with bundled.start() as mock:
        url = mock.url()
        target = Target(url, control_url=bundled.control_url(url), use_environment=False)
        everything = Permissions(frozenset(ALLOWABLE), max_model_runs=None)
        with open_run(Options(target, permissions=everything), suites.PRODUCT) as run:
            if not run.connect():
                raise UsageError(f"the mock did not answer: {run.halt}")
            return run.plan(suite.scenarios)


def _write(path: Path, data: object) -> None:
    path.write_text(json.dumps(msgspec.to_builtins(data), indent=2) + "\n", encoding="utf-8")
    print(f"Wrote {path}")


def main() -> None:
    suite = suites.load()
    known = releases.recorded() if releases.file().exists() else ()
    earlier = tuple(it for it in known if it.release != __version__)
    frozen = max((it.profile_version for it in earlier), default=0)
    edition = draw(suite, _plan(suite), frozen)
    if not frozen or edition != profiles.load(frozen):
        edition = replace(edition, version=frozen + 1)
        _write(profiles.file(edition.version), edition)
    files = releases.files_digest(releases.installed_files())
    ours = Release(__version__, suite.digest, files, edition.version)
    _write(releases.file(), Record(releases.FORMAT_VERSION, (*earlier, ours)))


if __name__ == "__main__":
    try:
        main()
    except UsageError as error:
        raise SystemExit(str(error)) from None

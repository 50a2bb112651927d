"""Annotations and the job summary on GitHub Actions."""

import os
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from ..results import Report, Result, Verdict
from . import markdown
from .escaping import for_log, one_line, shorten
from .failure import describe, location
from .notes import problems
from .standing import Standing, catalogue, standing, verdict, verdict_line

# GitHub shows ten annotations of each level for a step. One is kept for the verdict.
_MOST = 9
_LEVELS = {
    "error": (Standing.FAILED, Standing.STALE, Standing.ERROR),
    "warning": (Standing.FLAKY, Standing.WARNED),
}


def is_running() -> bool:
    return os.environ.get("GITHUB_ACTIONS") == "true"


def annotations(report: Report) -> Iterator[str]:
    requirements = catalogue(report)
    for level, kinds in _LEVELS.items():
        chosen = (r for kind in kinds for r in report.results if standing(r) is kind)
        for result in islice(chosen, _MOST):
            yield _command(level, describe(result, requirements), title=result.id, **_where(result))
    level = "notice" if verdict(report) is Verdict.PASS else "error"
    yield _command(level, "\n".join([verdict_line(report), *problems(report)]), title="Conformance")


def append_to_step(report: Report) -> None:
    """Give the step its summary, and a `verdict` output that later steps can read."""
    for variable, pieces in (
        ("GITHUB_OUTPUT", [f"verdict={verdict(report)}\n"]),
        ("GITHUB_STEP_SUMMARY", ["\n", *markdown.render(report)]),
    ):
        if name := os.environ.get(variable):
            with Path(name).open("a", encoding="utf-8") as file:
                file.writelines(pieces)


def _where(result: Result) -> dict[str, str]:
    """The file and line, if they are in the repository. Those of a bundled suite are not."""
    file, line = location(result, next((f for f in result.findings if f.fails), None))
    workspace = Path(os.environ.get("GITHUB_WORKSPACE", ".")).resolve()
    path = Path(one_line(file)).resolve()
    if not (path.is_relative_to(workspace) and os.path.isfile(path)):  # noqa: PTH113 - never raises
        return {}
    return {"file": path.relative_to(workspace).as_posix(), "line": str(line or 1)}


def _command(level: str, message: str, **properties: str) -> str:
    written = ",".join(
        f"{name}={_data(one_line(value)).replace(':', '%3A').replace(',', '%2C')}"
        for name, value in properties.items()
    )
    return f"::{level} {written}::{_data(shorten(message, 4000))}"


def _data(text: str) -> str:
    return for_log(text).replace("%", "%25").replace("\n", "%0A")

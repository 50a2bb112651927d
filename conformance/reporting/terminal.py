"""Live progress and the closing account of a run."""

import time
from collections import Counter
from collections.abc import Container
from pathlib import Path
from typing import TextIO

from ..results import Report, Result
from . import github
from .console import Console
from .escaping import one_line
from .failure import describe
from .notes import notes
from .standing import TONES, Standing, catalogue, count, standing, tally_text, verdict, verdict_line

_MOST_FAILURES = 25
_MOST_LINES = 15
_SECONDS_BETWEEN_LOG_LINES = 5.0


class Terminal:
    def __init__(self, stream: TextIO, verbose: bool = False, told: Container[str] = ()) -> None:
        """`told` holds the ids of scenarios whose failures the caller shows itself."""
        self._told = told
        self._console = Console(stream)
        self._verbose = verbose
        self._total: int | None = None
        self._counts: Counter[Standing] = Counter()
        self._last_logged = time.monotonic()

    def start(self, address: str, total: int | None) -> None:
        self._total = total
        amount = "" if total is None else f" with {count(total, 'scenario')}"
        self._console.say(f"Testing {one_line(address)}{amount}")

    def result(self, result: Result) -> None:
        kind = standing(result)
        self._counts[kind] += 1
        if self._verbose:
            self._console.say(f"{kind:<8}{one_line(result.id)} ({result.seconds:.2f} s)", kind)
        total = "" if self._total is None else f"/{self._total}"
        self.status(f"[{self._counts.total()}{total}] {tally_text(self._counts)}")

    def status(self, text: str) -> None:
        """Passing progress. A log gets a line of it every few seconds, and misses the rest."""
        if self._console.interactive:
            self._console.update(text)
        elif time.monotonic() - self._last_logged >= _SECONDS_BETWEEN_LOG_LINES:
            self._last_logged = time.monotonic()
            self._console.say(one_line(text))

    def finish(self, report: Report, out: Path | None) -> None:
        if github.is_running():
            self._tell_github(report)
        self.recount(report, out)

    def recount(self, report: Report, out: Path | None) -> None:
        """The closing account alone, as for a run that has been reported before."""
        self._failures(report)
        for note in notes(report):
            self._console.list(note, None if self._verbose else _MOST_LINES)
        self._console.say()
        if out is not None:
            self._console.say(f"Report: {out / 'report.html'}")
        self._console.say(one_line(verdict_line(report), 1000), TONES[verdict(report)])

    def _failures(self, report: Report) -> None:
        requirements = catalogue(report)
        failed = [result for result in report.results if standing(result) is Standing.FAILED]
        failed = [result for result in failed if result.id not in self._told]
        shown = failed if self._verbose else failed[:_MOST_FAILURES]
        for result in shown:
            self._console.say(f"\nFAILED {one_line(result.id)}", Standing.FAILED)
            self._console.say(describe(result, requirements))
        rest = [result.id for result in failed[len(shown) :]]
        if rest:
            self._console.say(
                f"\nAlso failed: {count(len(rest), 'more scenario')} (--verbose shows all)",
                Standing.FAILED,
            )
            self._console.say(f"  {one_line(', '.join(rest), 1000)}")

    def _tell_github(self, report: Report) -> None:
        for command in github.annotations(report):
            self._console.write_line(command)
        try:
            github.append_to_step(report)
        except OSError as error:
            self._console.say(f"Could not write the job summary: {error}", Standing.WARNED)

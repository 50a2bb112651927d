"""`report`: render stored runs again."""

import argparse
import sys
from pathlib import Path

_EPILOG = """\
examples:
  plunge-conformance report reports/latest
  plunge-conformance report reports/monday reports/tuesday reports/latest --out site

The last RUN is shown. With several, report.html gains a trend over all of them and a comparison
of the last two. No report.json is changed.
exit status: 0 rendered, whatever the run's verdict; 2 a bad file"""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "runs",
        nargs="+",
        type=Path,
        metavar="RUN",
        help="a report.json or a run's folder, the oldest first",
    )
    parser.add_argument(
        "--out",
        type=Path,
        metavar="DIR",
        help="where to write (default: the last run's folder; for NAME.json, the folder NAME)",
    )
    parser.add_argument("-v", "--verbose", action="store_true", help="print every failure in full")
    parser.epilog = _EPILOG


def main(args: argparse.Namespace) -> int:
    from ..reporting import outputs, store
    from ..reporting.comparison import compare
    from ..reporting.history import History, Point
    from ..reporting.terminal import Terminal

    first, *later = args.runs
    previous = report = store.load(first)
    points = [Point.of(str(first), report)]
    for path in later:
        previous = report
        report = store.load(path)
        points.append(Point.of(str(path), report))
    starts = [point.started for point in points]
    if starts != sorted(starts):
        print("The runs are shown as given, not in the order of their starts.", file=sys.stderr)
    history = History(tuple(points), compare(previous, report)) if later else None
    out = args.out or store.folder_of(args.runs[-1])
    outputs.write_renderings(report, out, history)
    Terminal(sys.stdout, args.verbose).recount(report, out)
    return 0

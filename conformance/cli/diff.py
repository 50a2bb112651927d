"""`diff`: what changed between two runs."""

import argparse
import sys
from pathlib import Path

_EPILOG = """\
examples:
  plunge-conformance diff reports/monday reports/latest
  plunge-conformance diff old.json new.json --format markdown > comment.md

A regression is a new failure, lost coverage or a breaking change to a tool.
exit status: 0 no regression, 1 a regression, 2 a bad file, 3 a run was inconclusive"""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("old", type=Path, metavar="OLD", help="a report.json, or a run's folder")
    parser.add_argument("new", type=Path, metavar="NEW", help="the run to compare with it")
    parser.add_argument(
        "--format",
        choices=["text", "markdown", "json"],
        default="text",
        help="what to print (default: text)",
    )
    parser.epilog = _EPILOG


def main(args: argparse.Namespace) -> int:
    from ..reporting import comparison_formats, store
    from ..reporting.comparison import compare
    from ..reporting.console import Console

    comparison = compare(store.load(args.old), store.load(args.new))
    comparison_formats.FORMATS[args.format](comparison, Console(sys.stdout))
    return comparison.verdict.exit_status

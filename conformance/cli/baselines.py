"""`--baseline` and `--update-baseline`, for every command that has them."""

import argparse
from collections.abc import Sequence

from ..engine import baseline
from ..engine.baseline import Baseline
from ..errors import UsageError
from ..reporting import store
from ..results import Result


def read(args: argparse.Namespace) -> Baseline:
    if args.baseline is None:
        if args.update_baseline:
            raise UsageError("--update-baseline needs --baseline FILE")
        return Baseline()
    return baseline.read(args.baseline, updating=args.update_baseline)


def update(args: argparse.Namespace, known: Baseline, results: Sequence[Result]) -> list[Result]:
    """If asked to, write the baseline anew, and give the results as they stand under it."""
    if not known.updating:
        return list(results)
    known, earlier = baseline.updated(known, results), known
    # Writing drops the file's comments, so a file that is still right is left alone.
    if known.known != earlier.known or not args.baseline.exists():
        store.write_atomically(args.baseline, [baseline.render(known)])
    return [baseline.applied(known, result) for result in results]

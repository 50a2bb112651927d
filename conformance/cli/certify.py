"""`certify`: a complete run of the claimed profiles, and a signed certificate if it passes."""

import argparse
import os
import sys
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from ..errors import UsageError
from . import arguments, launch

if TYPE_CHECKING:
    from ..certification.profiles import Edition
    from ..certification.scope import Obstacle
    from ..engine.options import Options

_ON_THE_MOCK = ("many-model-runs",)


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("certificate").add_argument
    add("--sign-key", type=Path, metavar="PRIVATE.pem", help="an Ed25519 key (required)")
    add(
        "--claim",
        action="append",
        metavar="NAMES",
        help="extensions besides core and those that the server advertises: bots, many-model-runs",
    )
    add("--dry-run", action="store_true", help="show what would run and cost")
    arguments.add_target(parser)
    arguments.add_permissions(parser)
    arguments.add_running(parser)
    parser.epilog = """\
Only brand-new accounts are used, and never those of PLUNGE_API_KEY or PLUNGE_API_KEY_2.

examples:
  plunge-conformance certify --sign-key private.pem
  plunge-conformance certify --url http://127.0.0.1:8765/v1 --new-key-cmd ./new-key.sh \\
      --allow write,permanent,credits --sign-key private.pem --out certified"""


def main(args: argparse.Namespace) -> int:
    with launch.target_options(args) as wait_for_options:
        from .. import suites
        from ..certification import conduct, issuing, profiles, releases, signing, statement
        from ..certification.scope import Obstacle, scope
        from ..engine.accounts import KEY_VARIABLES
        from ..reporting.terminal import Terminal
        from . import dry_run

        if not args.dry_run:
            issuing.withdraw(args.out)
        key = signing.private_key(args.sign_key) if args.sign_key else None
        edition = profiles.load(profiles.versions()[-1])
        suite, suite_files = suites.load(), releases.installed_files()
        given = wait_for_options()
        named = _claims(args, given, edition)
        unsigned = [Obstacle("the certificate is signed", "--sign-key PRIVATE.pem")]
        _refuse(conduct.lacking(given) + ([] if key or args.dry_run else unsigned))

        spared = [secret.value for secret in given.keys.values()]
        spared += [os.environ.get(variable, "") for variable in KEY_VARIABLES.values()]
        options = replace(conduct.on_new_accounts(given), out=None if args.dry_run else args.out)
        terminal = Terminal(sys.stdout, args.verbose)
        with launch.running(options) as run:
            if not conduct.connect(run, spared):
                return launch.publish(run.report(conduct.COMMAND, suite, []), options, terminal)
            claimed = scope(run, suite, edition, named)
            _say(
                f"Claimed: {', '.join(claimed.claims)} (version {edition.version}), "
                f"which costs at most {claimed.model_runs} model runs"
            )
            for name, profile in edition.profiles.items():
                missing = run.rig.facts.features.get(profile.feature)
                if profile.advertised and name not in claimed.claims and missing:
                    advice = f" ({missing.remedy})" if missing.remedy else ""
                    _say(f"Not claimed: {name}, since {missing}{advice}")
            if args.dry_run:
                return dry_run.show(run, claimed.suite)
            _refuse(claimed.obstacles)
            terminal.start(run.address, len(claimed.suite.scenarios))
            report = conduct.examine(run, claimed, terminal.result)

    status = launch.publish(report, options, terminal)
    if status or key is None:
        _say("No certificate was written.")
        return status
    for name, why in claimed.unchecked(report.results).items():
        _say(f"Not certified: {name}, since {why}")
    said = statement.predicate(report, claimed, edition)
    try:
        path = issuing.issue(args.out, suite_files, said, key)
    except statement.Rejected as reason:
        _say(f"No certificate was written, since it would not verify: {reason}")
        return 3
    _say(f"CERTIFIED: {', '.join(said.profiles)} (version {edition.version}), in {path}")
    return 0


def _say(text: str) -> None:
    from ..reporting.console import Console
    from ..reporting.escaping import one_line

    Console(sys.stdout).say(one_line(text, 1000))


def _claims(args: argparse.Namespace, options: "Options", edition: "Edition") -> set[str]:
    """To give the address of an optional API is to claim it."""
    from ..language.formats import suggestion
    from .targets import words

    named = set(words(args.claim or ()))
    for name in sorted(named - edition.profiles.keys()):
        raise UsageError(f"--claim: unknown profile `{name}`{suggestion(name, edition.profiles)}")
    if not (named or launch.is_live(args)):
        named.update(_ON_THE_MOCK)
    addresses = {"rest": options.target.rest_url, "control": options.target.control_url}
    return named | {name for name, address in addresses.items() if address}


def _refuse(obstacles: Iterable["Obstacle"]) -> None:
    """End with every option that is missing, if any is."""
    from ..reporting.escaping import one_line

    missing = {it.remedy: it.reason for it in obstacles if it.remedy}
    if missing:
        lines = (f"\n  {one_line(remedy)}  ({one_line(why)})" for remedy, why in missing.items())
        raise UsageError(f"nothing was spent, since a certificate also needs:{''.join(lines)}")

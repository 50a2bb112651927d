"""`verify`: check a certificate offline."""

import argparse
import sys
from pathlib import Path


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("bundle", type=Path, metavar="BUNDLE", help="a certificate.zip")
    parser.add_argument(
        "--public-key",
        type=Path,
        required=True,
        metavar="PUBLIC.pem",
        help="the signer's Ed25519 key, had from them and not along with the bundle",
    )
    parser.epilog = "example:\n  plunge-conformance verify certificate.zip --public-key public.pem"


def main(args: argparse.Namespace) -> int:
    from ..certification import bundle, signing
    from ..certification.statement import Rejected
    from ..certification.verification import verify
    from ..reporting.console import Console
    from ..reporting.escaping import one_line
    from ..reporting.standing import Standing

    say, key = Console(sys.stdout).say, signing.public_key(args.public_key)
    try:
        verified = verify(bundle.read_file(args.bundle), key)
    except Rejected as reason:
        say(f"INVALID: {one_line(str(reason), 1000)}", Standing.FAILED)
        return 1
    said = verified.said
    rows = {
        "Server": said.server,
        "Address": said.address,
        "Started": said.started,
        "Not claimed": ", ".join(said.not_claimed),
        "Suite": f"of release {verified.release}",
        "Signing key": signing.fingerprint(key),
        "Replayed": f"{verified.exchanges:,} exchanges, which only the signer vouches for",
    }
    for label, text in rows.items():
        if text:
            say(f"{label + ':':<13}{one_line(text)}")
    say(f"VALID: {', '.join(said.profiles)} (version {said.profile_version})", Standing.PASSED)
    return 0

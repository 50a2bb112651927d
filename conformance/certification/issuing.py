"""From a complete, passing run to its certificate."""

from pathlib import Path

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from ..errors import file_errors
from . import bundle, page, profiles, signing, statement
from .bundle import ENVELOPE, EXCHANGES, PAGE, REPORT, SUITE
from .releases import Files
from .statement import Predicate
from .verification import verify


def withdraw(out: Path) -> None:
    """An earlier certificate must not pass for this run's."""
    with file_errors(f"cannot write to {out}"):
        for name in (bundle.FILE_NAME, PAGE):
            (out / name).unlink(missing_ok=True)


def issue(out: Path, suite: Files, said: Predicate, key: Ed25519PrivateKey) -> Path:
    """Certify the run in `out`. Raises `Rejected`, and writes nothing, if it would not verify."""
    signer = signing.fingerprint(key.public_key())
    shown = page.render(said, profiles.load(said.profile_version), signer)
    with file_errors(f"cannot write the certificate to {out}"):
        files = {PAGE: shown, **{name: (out / name).read_bytes() for name in (REPORT, EXCHANGES)}}
        packed = signed(files | {SUITE + name: it for name, it in suite.items()}, said, key)
        verify(packed, key.public_key())
        (out / PAGE).write_bytes(shown)
        draft = out / f".{bundle.FILE_NAME}"
        draft.write_bytes(packed)
        return draft.replace(out / bundle.FILE_NAME)


def signed(files: Files, said: Predicate, key: Ed25519PrivateKey) -> bytes:
    return bundle.pack({**files, ENVELOPE: signing.seal(statement.write(files, said), key)})

"""Ed25519 keys in PEM, and DSSE envelopes."""

import json
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TypeVar

from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey
from securesystemslib.dsse import Envelope
from securesystemslib.exceptions import Error
from securesystemslib.signer import CryptoSigner, SSlibKey  # type: ignore[attr-defined]

from ..errors import UsageError
from .statement import Rejected, sha256

PAYLOAD_TYPE = "application/vnd.in-toto+json"
_MAX_KEY_BYTES = 2**16
K = TypeVar("K")


def private_key(path: Path) -> Ed25519PrivateKey:
    load = partial(serialization.load_pem_private_key, password=None)
    advice = "`openssl genpkey -algorithm ed25519 -out private.pem` makes one"
    return _key(path, load, Ed25519PrivateKey, f"private key in PEM with no password; {advice}")  # type: ignore[type-abstract]


def public_key(path: Path) -> Ed25519PublicKey:
    advice = "`openssl pkey -in private.pem -pubout` prints the one of a private key"
    load = serialization.load_pem_public_key
    return _key(path, load, Ed25519PublicKey, f"public key in PEM; {advice}")  # type: ignore[type-abstract]


def _key(path: Path, load: Callable[[bytes], object], kind: type[K], wanted: str) -> K:
    try:
        with path.open("rb") as file:
            key = load(file.read(_MAX_KEY_BYTES))
    except OSError as error:
        raise UsageError(f"cannot read {path}: {error.strerror}") from None
    except (ValueError, TypeError, UnsupportedAlgorithm):
        key = None
    if not isinstance(key, kind):
        raise UsageError(f"{path} is not an Ed25519 {wanted}")
    return key


def fingerprint(key: Ed25519PublicKey) -> str:
    """What `openssl pkey -pubin -outform DER | sha256sum` gives."""
    form = serialization.PublicFormat.SubjectPublicKeyInfo
    return f"sha256:{sha256(key.public_bytes(serialization.Encoding.DER, form))}"


def seal(payload: bytes, key: Ed25519PrivateKey) -> bytes:
    envelope = Envelope(payload, PAYLOAD_TYPE, {})
    envelope.sign(CryptoSigner(key))
    return _text(envelope)


def unseal(sealed: bytes, key: Ed25519PublicKey) -> bytes:
    try:
        envelope = Envelope.from_dict(json.loads(sealed))
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError, Error):
        raise Rejected("its signature is not a DSSE envelope") from None
    try:
        envelope.verify([SSlibKey.from_crypto(key)], 1)
    except (Error, ValueError, AttributeError):
        raise Rejected("this key did not sign it, or its statement was changed since") from None
    if envelope.payload_type != PAYLOAD_TYPE:
        raise Rejected("what was signed is not an in-toto statement")
    # No signature covers the envelope itself, so only one spelling of it is taken.
    signatures = list(envelope.signatures.values())
    if len(signatures) > 1 or signatures[0].unrecognized_fields or _text(envelope) != sealed:
        raise Rejected("the envelope of its signature was changed")
    return envelope.payload


def _text(envelope: Envelope) -> bytes:
    return json.dumps(envelope.to_dict(), sort_keys=True).encode()

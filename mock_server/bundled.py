"""Where the bundled schemas and fixtures are."""

from importlib.util import find_spec
from pathlib import Path


def folder(package: str) -> Path:
    """A data package's folder. importlib.resources would do, but is slow to import."""
    spec = find_spec(package)
    if spec is None or spec.origin is None:
        raise ModuleNotFoundError(package)
    return Path(spec.origin).parent

"""The bundled suites: catalogues, scenarios and what is particular to each product."""

from collections.abc import Sequence
from pathlib import Path

from ..engine import survey
from ..language import catalogue, loader
from ..language.documents import at
from ..language.formats import suggestion
from ..language.loader import Suite
from .plungeai.product import PlungeAI

PRODUCT = PlungeAI()
BUNDLED = {name: Path(__file__).parent / name for name in ("plungeai", "mcp")}


def load(paths: Sequence[Path] = (), reader: loader.Reader | None = None) -> Suite:
    """The scenarios at `paths`, or else the bundled ones. Any may name a bundled requirement."""
    catalogues = [folder / catalogue.NAME for folder in BUNDLED.values()]
    suite = loader.load(paths or list(BUNDLED.values()), PRODUCT.dialect, catalogues, reader)
    features = (*survey.FEATURES, *PRODUCT.features)
    for scenario in suite.scenarios:
        for name in set(scenario.needs).difference(features):
            message = f"unknown feature `{name}`{suggestion(name, features)}"
            raise at(scenario.file, scenario.line, message)
    return suite

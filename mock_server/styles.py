"""Conforming implementations that differ from the default wherever the documents are silent."""

from .variants import Style

STYLES: tuple[Style, ...] = (Style("default", "The guide, with the mock's own assumptions.", ()),)

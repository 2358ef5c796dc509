"""Moved."""

from lingblame.features.spans import MWES as FAMILY  # noqa: F401

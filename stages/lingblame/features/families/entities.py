"""Moved."""

from lingblame.features.spans import ENTITIES as FAMILY  # noqa: F401

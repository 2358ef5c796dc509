"""Moved."""

from lingblame.features.preprocessing import TAGS  # noqa: F401

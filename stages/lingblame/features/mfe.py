"""Moved."""

from lingblame.features.language import mfe  # noqa: F401

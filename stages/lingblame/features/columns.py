"""Moved."""

from lingblame.features.registry import extract_columns  # noqa: F401

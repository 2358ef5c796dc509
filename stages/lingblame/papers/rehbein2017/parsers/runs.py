"""Moved to `settings`."""

from lingblame.papers.rehbein2017.parsers.settings import Run

__all__ = ["Run"]

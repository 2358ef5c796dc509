"""Moved to `validation`."""

from lingblame.papers.bollmann2021.learn.validation import ClassifierSettings

__all__ = ["ClassifierSettings"]

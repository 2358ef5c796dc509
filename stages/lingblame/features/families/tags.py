"""Moved."""

from lingblame.features.word_types import FEATS, PART_OF_SPEECH, POS, annotators_flags  # noqa: F401

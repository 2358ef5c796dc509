"""Moved."""

from lingblame.features.user_columns import MAX_LEVELS, word_column  # noqa: F401
from lingblame.features.user_columns import USER_COLUMNS as FAMILY  # noqa: F401

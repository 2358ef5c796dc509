"""The former name of `formats.tables.read_table`, until its callers have moved."""

from lingblame.formats.tables import read_table as read_user_table

__all__ = ["read_user_table"]

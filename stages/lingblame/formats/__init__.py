"""File formats, read into one columnar corpus type."""

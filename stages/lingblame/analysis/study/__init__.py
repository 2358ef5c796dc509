"""The questions that span corpora."""

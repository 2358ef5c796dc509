"""Resampling, intervals, tests and multiplicity. Nothing here knows of words or tasks."""

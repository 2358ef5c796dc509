"""Resampling, tests, slices and regressions."""

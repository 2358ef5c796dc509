"""Bollmann and Søgaard (2021): which morphological features predict a system's errors."""

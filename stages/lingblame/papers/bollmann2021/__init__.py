"""Bollmann and Søgaard (2021): which morphological features predict a system's errors."""

ON_REQUEST = "it needs the classifier; run analyze with --classifier, or with classifier=True in Python"
CHARTS = ("importance", "f1-", "gain-")
"""How the names of its charts begin."""

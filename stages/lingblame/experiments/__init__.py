"""Costs that are measured: change a system's input or its training data, run it again, and count."""

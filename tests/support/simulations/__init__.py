"""Errors simulated on real gold data, where the truth is known, and how the statistics fare on them."""

"""The regression gate: whether a new version of a system is worse than an old one, and where."""

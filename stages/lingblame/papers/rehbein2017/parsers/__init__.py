"""Dependency parsers behind one protocol."""

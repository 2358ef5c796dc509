"""Findings in plain sentences. Each is made from the tables, and only where `evidence` supports it."""

"""Plumbing that knows nothing of language: errors, files, arrays, tables, workers and wording."""

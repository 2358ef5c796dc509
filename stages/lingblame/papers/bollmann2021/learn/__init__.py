"""Forests that predict errors from features."""

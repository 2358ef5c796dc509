"""Annotation schemes: conversions and measures (Rehbein et al. 2017)."""

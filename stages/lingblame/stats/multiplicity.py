"""Corrections for many tests."""

import numpy as np

from lingblame.support.arrays import Floats


def q_values(p: Floats) -> Floats:
    """The false discovery rate at which each test is first rejected (Benjamini and Hochberg 1995).

    SciPy has it, but importing `scipy.stats` takes longer than the whole search for slices in a test set.
    """
    order = np.argsort(p, kind="stable")
    scaled = p[order] * len(p) / np.arange(1, len(p) + 1)
    q = np.empty(len(p))
    q[order] = np.minimum.accumulate(scaled[::-1])[::-1]
    return q


def holm(p: Floats) -> Floats:
    """P-values that hold for the whole family (Holm 1979)."""
    order = np.argsort(p, kind="stable")
    adjusted = np.empty(len(p))
    adjusted[order] = np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1))
    return np.minimum(adjusted, 1)

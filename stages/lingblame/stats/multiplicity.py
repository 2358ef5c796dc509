"""Corrections for many tests."""

import numpy as np

from lingblame.support.arrays import Floats


def holm(p: Floats) -> Floats:
    """P-values that hold for the whole family (Holm 1979)."""
    order = np.argsort(p, kind="stable")
    adjusted = np.empty(len(p))
    adjusted[order] = np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1))
    return np.minimum(adjusted, 1)

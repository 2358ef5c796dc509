"""Intervals for the error rates of groups of tokens, which may be small, or all right, or all wrong."""

import numpy as np
from scipy.sparse import csr_array
from scipy.special import stdtrit

from lingblame.stats.resampling import ALPHA, ratio
from lingblame.support.arrays import Bools, Floats, Ints

MIN_GROUP_UNITS = 5


def rate_intervals(group: Ints, groups: int, is_error: Bools, unit: Ints) -> tuple[Floats, Floats]:
    """Wilson's interval for each group, at its effective size under clustering by sentence or document.

    The effective size is that of Korn and Graubard (1998), and never above the number of tokens. A group
    within fewer than five such units gets NaN.
    """
    tokens = np.bincount(group, minlength=groups)
    rate = ratio(np.bincount(group, is_error, groups), tokens)
    residuals = csr_array((is_error - rate[group], (group, unit)), (groups, int(unit.max(initial=0)) + 1))
    units = np.diff(residuals.indptr)
    squares = np.bincount(np.repeat(np.arange(groups), units), residuals.data**2, groups)
    freedom = np.where(units >= MIN_GROUP_UNITS, units - 1, np.nan)
    variance = ratio(squares, tokens**2) * units / freedom
    size = np.fmin(ratio(rate * (1 - rate), variance), tokens)
    # A rate of 0 or 1 shows nothing of the clustering, so a unit counts as one observation.
    size = np.where((rate == 0) | (rate == 1), units, size)
    spread = ratio(stdtrit(freedom, 1 - ALPHA / 2) ** 2, size)
    centre, half = rate + spread / 2, np.sqrt(spread * (rate * (1 - rate) + spread / 4))
    return np.clip((centre - half) / (1 + spread), 0, rate), np.clip((centre + half) / (1 + spread), rate, 1)

"""Intervals for the error rates of groups of tokens, which may be small, or all right, or all wrong."""

import numpy as np
from scipy.special import stdtrit

from lingblame.arrays import Bools, Floats, Ints
from lingblame.stats.resampling import ALPHA, ratio

MIN_GROUP_SENTENCES = 5


def rate_intervals(group: Ints, groups: int, is_error: Bools, sentence: Ints) -> tuple[Floats, Floats]:
    """Wilson's interval for each group, at its effective size under clustering by sentence.

    The effective size is that of Korn and Graubard (1998), and never above the number of tokens. A group
    within fewer than five sentences gets NaN.
    """
    width = int(sentence.max(initial=0)) + 1
    cells, cell = np.unique(group * width + sentence, return_inverse=True)
    owner = cells // width
    tokens, sentences = np.bincount(group, minlength=groups), np.bincount(owner, minlength=groups)
    rate = ratio(np.bincount(group, is_error, groups), tokens)
    residuals = np.bincount(cell, is_error - rate[group], len(cells))
    freedom = np.where(sentences >= MIN_GROUP_SENTENCES, sentences - 1, np.nan)
    variance = ratio(np.bincount(owner, residuals**2, groups), tokens**2) * sentences / freedom
    size = np.fmin(ratio(rate * (1 - rate), variance), tokens)
    # A rate of 0 or 1 shows nothing of the clustering, so a sentence counts as one observation.
    size = np.where((rate == 0) | (rate == 1), sentences, size)
    spread = ratio(stdtrit(freedom, 1 - ALPHA / 2) ** 2, size)
    centre, half = rate + spread / 2, np.sqrt(spread * (rate * (1 - rate) + spread / 4))
    return np.clip((centre - half) / (1 + spread), 0, rate), np.clip((centre + half) / (1 + spread), rate, 1)

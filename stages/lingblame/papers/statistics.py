"""Means, regressions and correlations over a few languages or treebanks. A missing figure has a reason."""

from collections.abc import Callable
from dataclasses import dataclass
from math import tanh
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import stdtr, stdtrit

from lingblame.stats.resampling import ALPHA
from lingblame.support.arrays import Bools, Floats, Ints, Strings

Row = dict[str, Any]

MIN_POINTS = 5
_MIN_GROUPS = 3


def regress(x: "pd.Series[float]", y: "pd.Series[float]") -> Row:
    """Least squares of y on x, over the points that have both, with the t-test of R's `lm`."""
    known = x.notna() & y.notna()
    xs, ys = x[known].to_numpy(dtype=float), y[known].to_numpy(dtype=float)
    n = len(xs)
    empty = {"n": n, "slope": None, "intercept": None, "r": None, "p": None}
    if n < MIN_POINTS:
        return empty | {"reason": f"too few points: {n}, where {MIN_POINTS} are needed"}
    if min(np.ptp(xs), np.ptp(ys)) < 1e-12:
        return empty | {"reason": "one of the two variables is constant"}
    # SciPy has `linregress`, but importing `scipy.stats` takes as long as analysing several outputs.
    (slope, intercept), r = np.polyfit(xs, ys, 1), np.corrcoef(xs, ys)[0, 1]
    p = 2 * stdtr(n - 2, -abs(r) * np.sqrt((n - 2) / max(1 - r**2, 1e-40)))
    return {"n": n, "slope": slope, "intercept": intercept, "r": r, "p": p, "reason": None}


def rank_correlation(x: "pd.Series[float]", y: "pd.Series[float]") -> Row:
    """As `regress`, where r is Spearman's rho, with the p-value of the t approximation."""
    known = x.notna() & y.notna()
    # Differences of scores that are equal on paper may differ in their last bits, and must still tie.
    return regress(x[known].round(9).rank(), y[known].round(9).rank()) | {"slope": None, "intercept": None}


@dataclass(frozen=True)
class Mean:
    value: float
    low: float
    high: float
    p_value: float
    """Two-sided, against 0."""


def grouped_mean(values: Floats, groups: Strings | Ints, weights: Floats | None = None) -> Mean | None:
    """The mean of points that come in related groups, as languages come in families; None for too few."""
    own = np.ones(len(values)) if weights is None else weights
    return _jackknifed(lambda kept: np.average(values, weights=own * kept), groups)


def grouped_correlation(x: Floats, y: Floats, groups: Strings) -> Mean | None:
    """Pearson's r of such points, jackknifed as Fisher's z; None also where one group holds all variation."""
    with np.errstate(all="ignore"):
        z = _jackknifed(lambda kept: np.arctanh(np.corrcoef(x[kept], y[kept])[0, 1]), groups)
    if z is None or not np.isfinite(z.low):
        return None
    return Mean(tanh(z.value), tanh(z.low), tanh(z.high), z.p_value)


def _jackknifed(statistic: Callable[[Bools], float], groups: Strings | Ints) -> Mean | None:
    """The standard error is that of the delete-one-group jackknife, with Student's t on one degree of freedom
    fewer than there are groups (MacKinnon, Nielsen and Webb 2023). It is never below that of independent
    points, and equals it if each point is a group.
    """
    group_count = len(set(groups))
    if len(groups) < MIN_POINTS or group_count < _MIN_GROUPS:
        return None
    errors = [
        np.sqrt((len(distinct) - 1) * np.var([statistic(labels != each) for each in distinct]))
        for labels in (groups, np.arange(len(groups)))
        for distinct in [np.unique(labels)]
    ]
    value, error = float(statistic(np.ones(len(groups), dtype=np.bool_))), float(np.max([*errors, 1e-12]))
    margin = float(stdtrit(group_count - 1, 1 - ALPHA / 2)) * error
    return Mean(value, value - margin, value + margin, float(2 * stdtr(group_count - 1, -abs(value) / error)))

"""Means and correlations of points that come in related groups, as languages come in families.

Standard errors are those of the delete-one-group jackknife, with Student's t on one degree of freedom fewer
than there are groups (MacKinnon, Nielsen and Webb 2023). They are never below those of independent points.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import stdtr, stdtrit

from lingblame.stats.correlations import MIN_POINTS
from lingblame.support.arrays import Floats, Strings

MIN_GROUPS = 3
_ALMOST_ONE = 1 - 1e-12


@dataclass(frozen=True)
class Estimate:
    value: float
    low: float
    high: float
    p_value: float
    """Two-sided, against 0."""


@dataclass(frozen=True)
class Correlation:
    pearson: Estimate
    rho: float
    without: Floats
    """Pearson's r without each point in turn."""
    p_value: float
    """The largest of the p-values of `pearson`, `rho` and `without`: all must show the same trend."""


def why_too_few(groups: Strings) -> str | None:
    for noun, count, needed in (
        ("points", len(groups), MIN_POINTS),
        ("groups", len(set(groups)), MIN_GROUPS),
    ):
        if count < needed:
            return f"too few {noun}: {count}, where {needed} are needed"
    return None


def grouped_mean(values: Floats, groups: Strings, weights: Floats | None = None) -> Estimate | None:
    if why_too_few(groups):
        return None
    own = np.ones(len(values)) if weights is None else weights

    def means_without_each(labels: Strings) -> Floats:
        return np.array([np.average(values, weights=own * (labels != each)) for each in np.unique(labels)])

    by_group, by_point = means_without_each(groups), means_without_each(np.arange(len(values)))
    error = max(_jackknife_error(by_group), _jackknife_error(by_point))
    return _estimate(float(np.average(values, weights=own)), error, len(by_group) - 1)


def grouped_correlation(x: Floats, y: Floats, groups: Strings) -> Correlation | None:
    """None with too few points or groups, or if a variable is constant."""
    if why_too_few(groups) or min(np.ptp(x), np.ptp(y)) < 1e-12:
        return None
    from scipy.stats import spearmanr

    count, r = len(x), _pearson(x, y)
    by_group = np.arctanh([_pearson(x[groups != each], y[groups != each]) for each in np.unique(groups)])
    z = _estimate(np.arctanh(r), max(_jackknife_error(by_group), (count - 3) ** -0.5), len(by_group) - 1)
    without = np.array([_pearson(np.delete(x, each), np.delete(y, each)) for each in range(count)])
    rho = float(spearmanr(x.round(9), y.round(9)).statistic)
    others = _p_value(np.sign(r) * rho, count), _p_value((np.sign(r) * without).min(), count - 1)
    pearson = Estimate(r, float(np.tanh(z.low)), float(np.tanh(z.high)), z.p_value)
    return Correlation(pearson, rho, without, max(z.p_value, *others))


def _pearson(x: Floats, y: Floats) -> float:
    """0 where a variable is constant, as what is left of the points then shows no trend."""
    if min(np.ptp(x), np.ptp(y)) < 1e-12:
        return 0.0
    return float(np.clip(np.corrcoef(x, y)[0, 1], -_ALMOST_ONE, _ALMOST_ONE))


def _p_value(r: float, count: int) -> float:
    """By the t-test of a correlation, and 1 for a negative one."""
    r = min(max(r, 0.0), _ALMOST_ONE)
    return float(2 * stdtr(count - 2, -r * np.sqrt((count - 2) / (1 - r**2))))


def _jackknife_error(without_each: Floats) -> float:
    return float(np.sqrt((len(without_each) - 1) * without_each.var()))


def _estimate(value: float, error: float, freedom: int) -> Estimate:
    margin = float(stdtrit(freedom, 0.975)) * error
    p_value = float(2 * stdtr(freedom, -abs(value) / max(error, 1e-12)))
    return Estimate(value, value - margin, value + margin, p_value)

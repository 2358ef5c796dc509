"""When a figure counts as a finding. One is picked from many, so the bar rises with their number."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import sqrt
from statistics import NormalDist, fmean, stdev

from scipy.special import stdtr, stdtrit

from lingblame.report.reader import Row

ALPHA = 0.05
MIN_POINTS = 5


@dataclass(frozen=True)
class Mean:
    """A mean over languages or corpora, with Student's 95% interval and two-sided p-value."""

    value: float
    low: float
    high: float
    p_value: float
    points: int


def mean_of(values: Sequence[float]) -> Mean | None:
    if len(values) < MIN_POINTS or not (error := stdev(values) / sqrt(len(values))):
        return None
    mean, freedom = fmean(values), len(values) - 1
    margin = float(stdtrit(freedom, 1 - ALPHA / 2)) * error
    return Mean(
        mean, mean - margin, mean + margin, 2 * float(stdtr(freedom, -abs(mean) / error)), len(values)
    )


def is_significant(p_value: float | None, among: int = 1) -> bool:
    """With Bonferroni's correction for a test that is one `among` several."""
    return p_value is not None and p_value * among <= ALPHA


def clears(
    value: float, low: float | None, bar: float | None, among: int, *, noisy_bar: bool = False
) -> bool:
    """Whether a 95% interval stays above `bar` once it is widened for being one `among` several.

    A `noisy_bar` is taken to be as uncertain as the value.
    """
    if low is None or bar is None or low >= value:
        return False
    widening = NormalDist().inv_cdf(ALPHA / 2 / among) / NormalDist().inv_cdf(ALPHA / 2)
    return value - (value - low) * widening * (sqrt(2) if noisy_bar else 1) > bar


def beats_null(gain: Row) -> bool:
    """Whether a row of `null_gains` lies above its permutations.

    Too few of them for a p-value still give a 95% prediction interval, by Student's t, which is wide.
    """
    if gain["p_value"] is not None:
        return is_significant(gain["p_value"]) and bool(gain["gain"] > 0)
    count = gain["permutations"]
    if not gain["null_sd"] or count < 3:
        return False
    return bool(gain["gain"] > stdtrit(count - 1, 1 - ALPHA / 2) * gain["null_sd"] * sqrt(1 + 1 / count))

"""Paired comparisons of systems and their seeds, the ranking, and corrections for many tests."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import combinations

import numpy as np
import pandas as pd
from scipy.special import ndtri

from lingblame.stats.resampling import ALPHA, percentile_interval
from lingblame.stats.scores import ResampledScores
from lingblame.support.arrays import Floats

# Differences of scores below this are rounding.
_TIE = 1e-9


def compare_pairs(scores: ResampledScores, apart: Iterable[ResampledScores] = ()) -> pd.DataFrame:
    """`system, other, difference, low, high, p_value, p_adjusted` for every ordered pair.

    The interval is the paired bootstrap's. The two-sided p-value is that of approximate randomisation over
    sentences (Noreen 1989), adjusted for all pairs by the largest statistic (Westfall and Young 1993).

    Two systems that are set `apart` are compared by those scores, of the text that they share. They must be
    in the same order and on the same resamples. If they share nothing, they have no row.
    """
    size, count = len(scores.systems), len(scores.flipped)
    pairs = {tuple(map(scores.systems.index, pair.systems)): pair for pair in apart}
    difference, low, high, p_value, statistic = np.zeros((5, size, size))
    largest = np.zeros(count)
    for one in range(size):
        later, figures = np.s_[one, one:], _less_later(scores, one)
        for other in (other for other in range(one, size) if (one, other) in pairs):
            for figure, shared in zip(figures, _less_later(pairs[one, other], 0), strict=True):
                figure[..., other - one] = shared[..., 1]
        difference[later], resampled, flipped = figures
        low[later], high[later] = percentile_interval(resampled)
        null, observed = np.abs(np.nan_to_num(flipped)), np.abs(difference[later]) - _TIE
        p_value[later] = (1 + np.sum(null >= observed, axis=0)) / (1 + count)
        scale = np.maximum(np.sqrt(np.mean(null**2, axis=0)), _TIE)
        statistic[later] = observed / scale
        largest = np.maximum(largest, (null / scale).max(axis=1))
    p_adjusted = (1 + count - np.searchsorted(np.sort(largest), statistic)) / (1 + count)
    return _pair_frame(scores.systems, difference, low, high, p_value, p_adjusted)


def _less_later(scores: ResampledScores, one: int) -> list[Floats]:
    """One system's score, resampled scores and flipped scores, less its own and each later system's."""
    return [each[..., [one]] - each[..., one:] for each in (scores.score, scores.resampled, scores.flipped)]


def rank_systems(scores: ResampledScores, pairs: pd.DataFrame) -> pd.DataFrame:
    """`system, score, place, rank, worst_rank`.

    `place` follows the scores. `rank` counts only the systems that are significantly better, so systems
    that cannot be told apart may share it; with `worst_rank` it bounds the true place (Mogstad et al. 2024).
    """
    merit = scores.metric.sign * scores.score
    clear = (
        scores.metric.sign
        * np.sign(pairs["difference"].to_numpy())
        * (pairs["p_adjusted"].to_numpy() <= ALPHA)
    )
    own = pairs["system"].to_numpy(object) == np.array(scores.systems, dtype=object)[:, np.newaxis]
    losses, wins = (np.sum(own & (clear == sign), axis=1) for sign in (-1, 1))
    return pd.DataFrame(
        {
            "system": scores.systems,
            "score": scores.score,
            "place": 1 + np.sum(merit > merit[:, np.newaxis] + _TIE, axis=1),
            "rank": 1 + losses,
            "worst_rank": len(scores.systems) - wins,
        }
    )


def _pair_frame(
    systems: tuple[str, ...],
    difference: Floats,
    low: Floats,
    high: Floats,
    p_value: Floats,
    p_adjusted: Floats,
) -> pd.DataFrame:
    """The upper halves of square matrices, as a row for each ordered pair that has a difference."""
    halves = {
        "difference": (difference, -difference),
        "low": (low, -high),
        "high": (high, -low),
        "p_value": (p_value, p_value),
        "p_adjusted": (p_adjusted, p_adjusted),
    }
    one, other = np.nonzero(~np.eye(len(systems), dtype=np.bool_))
    names = np.array(systems, dtype=object)
    values = {
        name: np.where(one < other, upper[one, other], lower[other, one])
        for name, (upper, lower) in halves.items()
    }
    frame = pd.DataFrame({"system": names[one], "other": names[other], **values})
    return frame.dropna(subset="difference", ignore_index=True)


Groups = Mapping[str, Sequence[str]]
"""The outputs of each system, one for each seed."""


def seed_spread(scores: ResampledScores, groups: Groups) -> pd.DataFrame:
    """`system, seeds, seed_sd, lowest, highest`."""
    own = pd.Series(scores.score, index=scores.systems)
    rows = [(name, *own[list(runs)].agg(["size", "std", "min", "max"])) for name, runs in groups.items()]
    frame = pd.DataFrame(rows, columns=["system", "seeds", "seed_sd", "lowest", "highest"])
    return frame.astype({"seeds": int})


def compare_groups(
    scores: ResampledScores, groups: Groups, chosen_among: int = 1, apart: Iterable[ResampledScores] = ()
) -> pd.DataFrame:
    """As `compare_pairs`, for the means over runs, by Student's t with Holm's adjustment.

    Text and runs are crossed random effects. Scores that are set `apart` are means already.

    A lucky seed is lucky on any sentences. So where a system was `chosen_among` several by the scores of
    the same seeds on other data, the seeds' part is widened as Bonferroni's correction would.
    """
    means, shared = scores.averaged(groups), {pair.systems: pair.estimates for pair in apart}
    widening = (ndtri(ALPHA / 2 / chosen_among) / ndtri(ALPHA / 2)) ** 2
    figures = np.full((4, len(groups), len(groups)), np.nan)
    for one, other in combinations(range(len(groups)), 2):
        names = means.systems[one], means.systems[other]
        first, second = shared.get(names, (means.estimates[one], means.estimates[other]))
        gap = first - second
        gap = replace(
            gap, seed_variance=gap.seed_variance * widening, seed_doubt=gap.seed_doubt * widening**2
        )
        figures[:, one, other] = gap.points, gap.low, gap.high, gap.p_value
    difference, low, high, p_value = figures
    is_tested, p_adjusted = np.isfinite(p_value), p_value.copy()
    p_adjusted[is_tested] = holm(p_value[is_tested])
    return _pair_frame(means.systems, difference, low, high, p_value, p_adjusted)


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

"""Paired comparisons of all systems, and the ranking that they support."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from lingblame.stats.resampled_scores import ResampledScores
from lingblame.stats.resampling import ALPHA, percentile_interval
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
    return pair_frame(
        scores.systems,
        difference=_mirrored(difference, -difference),
        low=_mirrored(low, -high),
        high=_mirrored(high, -low),
        p_value=_mirrored(p_value, p_value),
        p_adjusted=_mirrored(p_adjusted, p_adjusted),
    ).dropna(subset="difference", ignore_index=True)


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


def pair_frame(systems: tuple[str, ...], **columns: Floats) -> pd.DataFrame:
    """Square matrices as one row for each ordered pair of different systems."""
    one, other = np.nonzero(~np.eye(len(systems), dtype=np.bool_))
    names = np.array(systems, dtype=object)
    values = {name: matrix[one, other] for name, matrix in columns.items()}
    return pd.DataFrame({"system": names[one], "other": names[other], **values})


def _mirrored(upper: Floats, lower: Floats) -> Floats:
    return np.asarray(np.triu(upper) + np.triu(lower, 1).T)

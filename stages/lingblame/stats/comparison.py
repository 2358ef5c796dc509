"""Paired comparisons of systems and their seeds, the ranking, and corrections for many tests."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np
import pandas as pd
from scipy.special import ndtri, stdtr, stdtrit

from lingblame.core.estimate import seed_variance
from lingblame.stats.resampling import ALPHA, percentile_interval, ratio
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


Groups = Mapping[str, Sequence[str]]
"""The outputs of each system, one for each seed."""


def seed_spread(scores: ResampledScores, groups: Groups) -> pd.DataFrame:
    """`system, seeds, seed_sd, lowest, highest`."""
    own = pd.Series(scores.score, index=scores.systems)
    rows = [(name, *own[list(runs)].agg(["size", "std", "min", "max"])) for name, runs in groups.items()]
    frame = pd.DataFrame(rows, columns=["system", "seeds", "seed_sd", "lowest", "highest"])
    return frame.astype({"seeds": int})


def compare_groups(scores: ResampledScores, groups: Groups, chosen_among: int = 1) -> pd.DataFrame:
    """As `compare_pairs`, for the means over seeds, with Holm's adjustment.

    Sentences and seeds are crossed random effects. The variance of a difference is the bootstrap's plus
    what the seeds add, and its degrees of freedom are Satterthwaite's (1946).

    A lucky seed is lucky on any sentences. So where a system was `chosen_among` several by the scores of
    the same seeds on other data, the seeds' part is widened as Bonferroni's correction would.
    """
    means = scores.averaged(groups)
    difference = means.score[:, np.newaxis] - means.score
    over_sentences = np.array(
        [(means.resampled - own[:, np.newaxis]).var(axis=0) for own in means.resampled.T]
    )
    over_seeds, doubt = np.array([_over_seeds(scores, runs) for runs in groups.values()]).T
    widening = (ndtri(ALPHA / 2 / chosen_among) / ndtri(ALPHA / 2)) ** 2
    over_seeds, doubt = over_seeds * widening, doubt * widening**2
    variance = over_sentences + over_seeds + over_seeds[:, np.newaxis]
    freedom = np.fmin(ratio(variance**2, doubt + doubt[:, np.newaxis]), np.inf)
    error = np.sqrt(variance)
    margin = stdtrit(freedom, 1 - ALPHA / 2) * error
    p_value = 2 * stdtr(freedom, -np.abs(difference) / np.maximum(error, 1e-9))
    upper = np.triu(np.isfinite(p_value), 1)
    p_adjusted = np.full(p_value.shape, np.nan)
    p_adjusted[upper] = p_adjusted.T[upper] = holm(p_value[upper])
    return pair_frame(
        means.systems,
        difference=difference,
        low=difference - margin,
        high=difference + margin,
        p_value=p_value,
        p_adjusted=p_adjusted,
    )


def _over_seeds(scores: ResampledScores, runs: Sequence[str]) -> tuple[float, float]:
    """What the seeds add to the variance of their mean, and its square over its degrees of freedom."""
    if len(runs) == 1:
        return 0.0, 0.0
    columns = [scores.systems.index(run) for run in runs]
    resampled = scores.resampled[:, columns]
    counted = (resampled - resampled.mean(axis=0)).var(axis=1, ddof=1).mean()
    added = float(seed_variance(scores.score[columns], counted))
    return added, added**2 / (len(runs) - 1)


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

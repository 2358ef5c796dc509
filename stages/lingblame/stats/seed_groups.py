"""Comparisons of systems whose seeds are taken together, so that luck in training counts as noise."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
from scipy.special import ndtri, stdtr, stdtrit

from lingblame.core.estimate import seed_variance
from lingblame.stats.comparison import pair_frame
from lingblame.stats.multiplicity import holm
from lingblame.stats.resampled_scores import ResampledScores
from lingblame.stats.resampling import ALPHA, ratio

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

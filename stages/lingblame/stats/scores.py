"""Scores on shared resamples: their intervals, and what makes every comparison a subtraction."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from lingblame.core.metric import Counts, Metric
from lingblame.core.scale import LOGIT, Link
from lingblame.stats.resampling import Resamples, percentile_interval
from lingblame.support.arrays import Floats, Ints

_UNITS_FOR_SWAPS = 100


@dataclass(frozen=True)
class ResampledScores:
    """The last axis of each array runs over `systems`."""

    metric: Metric
    systems: tuple[str, ...]
    score: Floats
    resampled: Floats
    """The scores in each bootstrap sample; NaN where there are too few sentences to resample."""
    flipped: Floats
    """The difference of two columns is what chance alone makes of the difference of the scores.

    It comes from swapping the outputs on random sentences. A few documents allow too few swaps for a small
    p-value, so there it comes from the bootstrap.
    """

    @classmethod
    def of(cls, metric: Metric, counts: Mapping[str, Counts], resamples: Resamples) -> "ResampledScores":
        stacked = np.stack(list(counts.values()), axis=1).astype(np.float64)
        sums = stacked.sum(axis=0)
        score = metric.score(sums)
        resampled = np.column_stack(
            [metric.score(each) for each in resamples.totals_of(list(counts.values()))]
        )
        resampled = resamples.widened(resampled, score)
        if resamples.why_too_few():
            resampled[:] = np.nan
        if resamples.unit is not None and resamples.units < _UNITS_FOR_SWAPS and np.isfinite(resampled).all():
            return cls(metric, tuple(counts), score, resampled, resampled - score)
        # Each sentence's part of the score: exact where all systems have the same denominators, else to first
        # order. The systems share the first term's weights, as a swap moves a sentence's denominator too.
        size = stacked[..., metric.parts.index("gold")].sum(axis=1, keepdims=True)
        gradients = np.array([metric.gradient(each) for each in sums])
        parts = score * size / max(size.sum(), 1) + np.sum(stacked * gradients, axis=-1)
        return cls(metric, tuple(counts), score, resampled, resamples.flipped(parts))

    @property
    def best(self) -> str:
        """The first of the systems that have the best score."""
        return self.systems[int(np.argmax(self.metric.sign * self.score))]

    def averaged(self, groups: Mapping[str, Sequence[str]]) -> "ResampledScores":
        """Treat the mean of each group of systems as one system."""
        members = [[self.systems.index(system) for system in group] for group in groups.values()]
        score, resampled, flipped = (
            np.stack([array[..., columns].mean(axis=-1) for columns in members], axis=-1)
            for array in (self.score, self.resampled, self.flipped)
        )
        return ResampledScores(self.metric, tuple(groups), score, resampled, flipped)

    def plus(self, other: "ResampledScores") -> "ResampledScores":
        """Add a corpus that was resampled independently. A system that either lacks scores 0 there."""
        systems = sorted({*self.systems, *other.systems})
        shape = len(self.resampled), len(systems)
        score, resampled, flipped = np.zeros(len(systems)), np.zeros(shape), np.zeros(shape)
        for corpus in (self, other):
            columns = [systems.index(system) for system in corpus.systems]
            score[columns] += corpus.score
            resampled[:, columns] += corpus.resampled
            flipped[:, columns] += corpus.flipped
        return ResampledScores(self.metric, tuple(systems), score, resampled, flipped)

    def divided_by(self, corpora: Ints) -> "ResampledScores":
        score, resampled, flipped = (each / corpora for each in (self.score, self.resampled, self.flipped))
        return ResampledScores(self.metric, self.systems, score, resampled, flipped)


# With fewer sentences on either side, the bootstrap claims a certainty that the data do not have.
MIN_TELLING_SENTENCES = 10


def score_intervals(
    scores: Sequence[tuple[Metric, Counts]], resamples: Resamples, link: Link = LOGIT
) -> pd.DataFrame:
    """`statistic, value, low, high, reason` for each metric."""
    rows = []
    for (metric, counts), sums in zip(scores, resamples.totals_of([each for _, each in scores]), strict=True):
        own = metric.score(counts.astype(np.float64))
        reason = resamples.why_too_few() or why_untelling(min(link.variety(own, top=100).values()))
        value = metric.of(counts)
        draws = resamples.widened(metric.score(sums)[:, np.newaxis], value or 0.0)
        # Widening can pass the end of the scale. Only a count of errors, such as WER, may exceed 100.
        ends = (
            (0, link.ceiling if metric.higher_is_better else None)
            if (own[np.isfinite(own)] >= 0).all()
            else None
        )
        bounds = np.ravel(percentile_interval(draws + (np.nan if reason else 0)))
        rows.append((metric.name, value, *(np.clip(bounds, *ends) if ends else bounds), reason))
    return pd.DataFrame(rows, columns=["statistic", "value", "low", "high", "reason"]).astype(
        {"value": float}
    )


def why_untelling(sentences: int) -> str | None:
    if sentences < MIN_TELLING_SENTENCES:
        return (
            f"too few sentences with a mistake, or with a success: {sentences}, "
            f"where an interval needs {MIN_TELLING_SENTENCES}"
        )
    return None

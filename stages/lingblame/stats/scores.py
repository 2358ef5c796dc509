"""Scores on shared resamples: their intervals, and what makes every comparison a subtraction."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from lingblame.core.estimate import Estimate, mean_over_seeds
from lingblame.core.metric import Counts, Metric
from lingblame.core.scale import LOGIT, Link
from lingblame.stats.clusters import cr3
from lingblame.stats.resampling import MIN_UNITS, Resamples
from lingblame.support.arrays import Floats, Ints

_DEGREES_FOR_SWAPS = 100
_FEW_DOCUMENTS = 10
"""Fewer may agree by chance, but documents cannot vary less than their sentences make them."""
# With fewer sentences on either side, an interval claims a certainty that the data do not have.
MIN_TELLING_SENTENCES = 10


def score_estimate(metric: Metric, counts: Counts, resamples: Resamples) -> Estimate:
    """A score with its uncertainty over documents or sentences. Its gradient gives the influence of each."""
    by_unit = resamples.by_unit(counts).astype(np.float64)
    sums = by_unit.sum(axis=0)
    if np.isnan(score := float(metric.score(sums))):
        return Estimate(score, np.zeros(len(by_unit)), np.nan)
    spread, degrees = cr3(
        by_unit @ metric.gradient(sums)[:, np.newaxis], by_unit[:, metric.parts.index("gold")]
    )
    return Estimate(score, spread[:, 0], np.nan if resamples.why_too_few() else degrees)


@dataclass(frozen=True)
class ResampledScores:
    """The last axis of each array runs over `systems`."""

    metric: Metric
    systems: tuple[str, ...]
    score: Floats
    resampled: Floats
    """The scores in each bootstrap sample; NaN where there are too few sentences to resample.

    The bootstrap of a few documents varies too little, so there they are draws from the `estimates`.
    """
    flipped: Floats
    """The difference of two columns is what chance alone makes of the difference of the scores.

    It comes from swapping the outputs on random sentences. A few documents allow too few swaps for a small
    p-value, so there it comes from `resampled`.
    """
    estimates: tuple[Estimate, ...] = ()
    """Of each system. A sum over corpora has none."""

    @classmethod
    def of(cls, metric: Metric, counts: Mapping[str, Counts], resamples: Resamples) -> "ResampledScores":
        stacked = np.stack(list(counts.values()), axis=1).astype(np.float64)
        sums = stacked.sum(axis=0)
        score = metric.score(sums)
        estimates = tuple(score_estimate(metric, each, resamples) for each in counts.values())
        degrees = np.array([each.degrees for each in estimates])
        if resamples.unit is not None and (degrees < _DEGREES_FOR_SWAPS).any():
            spread = np.column_stack([each.spread for each in estimates])
            chance = resamples.student(spread, np.nanmin(degrees))
            drawn = np.where(np.isnan(degrees), np.nan, score + chance)
            return cls(metric, tuple(counts), score, drawn, chance, estimates)
        resampled = np.column_stack(
            [metric.score(each) for each in resamples.totals_of(list(counts.values()))]
        )
        resampled[:, np.isnan(degrees)] = np.nan
        # Each sentence's part of the score: exact where all systems have the same denominators, else to first
        # order. The systems share the first term's weights, as a swap moves a sentence's denominator too.
        size = stacked[..., metric.parts.index("gold")].sum(axis=1, keepdims=True)
        gradients = np.array([metric.gradient(each) for each in sums])
        parts = score * size / max(size.sum(), 1) + np.sum(stacked * gradients, axis=-1)
        return cls(metric, tuple(counts), score, resampled, resamples.flipped(parts), estimates)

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
        estimates = (
            mean_over_seeds([self.estimates[each] for each in own]) for own in members if self.estimates
        )
        return ResampledScores(self.metric, tuple(groups), score, resampled, flipped, tuple(estimates))

    def with_training_luck(self, seed: int) -> "ResampledScores":
        """For means over runs: each draw moves as other runs would move the mean."""
        random, luck = np.random.default_rng(seed), np.zeros(self.resampled.shape)
        for column, each in enumerate(self.estimates):
            if each.seed_doubt:
                degrees = each.seed_variance**2 / each.seed_doubt
                luck[:, column] = np.sqrt(each.seed_variance) * random.standard_t(degrees, len(luck))
        return replace(self, resampled=self.resampled + luck, flipped=self.flipped + luck)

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


def score_intervals(
    scores: Sequence[tuple[Metric, Sequence[Counts]]], resamples: Resamples, link: Link = LOGIT
) -> pd.DataFrame:
    """`statistic, value, low, high, reason` for each metric, as the mean over the runs whose counts it has.

    A share's interval is made on the logit scale, and that of another score with no negative values, such
    as WER, on the log scale.
    """
    rows = []
    for metric, runs in scores:
        own = metric.score(np.array(runs, dtype=np.float64))
        estimate = mean_over_seeds([score_estimate(metric, each, resamples) for each in runs])
        if resamples.unit is not None and resamples.units < _FEW_DOCUMENTS:
            apart = replace(resamples, unit=None)
            least = mean_over_seeds([score_estimate(metric, each, apart) for each in runs]).spread
            estimate = replace(estimate, spread=max(estimate.spread, least, key=lambda each: each @ each))
        if (own[np.isfinite(own)] >= 0).all():
            estimate = replace(estimate, ceiling=(metric.higher_is_better and link.ceiling) or np.inf)
        reason = resamples.why_too_few() or why_untelling(
            min(link.variety(own.mean(axis=0), top=100).values()), link
        )
        if not reason and np.isnan(estimate.degrees):
            reason = f"the scored text lies in fewer than {MIN_UNITS} documents"
        ends = (np.nan, np.nan) if reason else (estimate.low, estimate.high)
        rows.append((metric.name, estimate.points, *ends, reason))
    return pd.DataFrame(rows, columns=["statistic", "value", "low", "high", "reason"])


def why_untelling(sentences: int, link: Link = LOGIT) -> str | None:
    if sentences < MIN_TELLING_SENTENCES:
        scarce = "sentences with a mistake, or with a success" if link.is_binary else "values unlike the rest"
        return f"too few {scarce}: {sentences}, where an interval needs {MIN_TELLING_SENTENCES}"
    return None

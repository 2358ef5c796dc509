"""The scores of several systems on shared resamples, from which every comparison is a subtraction."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from lingblame.arrays import Floats
from lingblame.formats.corpus import Corpus
from lingblame.stats.resampling import Resamples, ratio
from lingblame.tasks.evaluation import Counts, Evaluation

TOKEN_ACCURACY = "token_accuracy"


@dataclass(frozen=True)
class ScoreDraws:
    """One metric, from 0 to 100. The last axis of each array runs over `systems`."""

    systems: tuple[str, ...]
    score: Floats
    resampled: Floats
    """The scores in each bootstrap sample; NaN where there are too few sentences to resample."""
    flipped: Floats
    """The difference of two columns is that of the scores after swapping the outputs on random sentences."""

    @classmethod
    def of(cls, counts: Mapping[str, Counts], resamples: Resamples) -> "ScoreDraws":
        hits, gold, system = (
            np.array([getattr(each, part) for each in counts.values()]).T
            for part in ("correct", "gold", "system")
        )
        hits, sizes = 200 * hits, gold + system
        score = hits.sum(axis=0) / sizes.sum(axis=0)
        # Each sentence's part of the score: exact where all systems have the same denominators, else to first
        # order. The systems share the first term's weights, as a swap moves a sentence's denominator too.
        share = gold.sum(axis=1, keepdims=True) / max(gold.sum(), 1)
        parts = score * share + (hits - score * sizes) / sizes.sum(axis=0)
        resampled = ratio(*np.split(resamples.totals(np.hstack([hits, sizes])), 2, axis=1))
        if resamples.why_too_few():
            resampled[:] = np.nan
        return cls(tuple(counts), score, resampled, resamples.flipped(parts))

    def averaged(self, groups: Mapping[str, Sequence[str]]) -> "ScoreDraws":
        """Treat the mean of each group of systems as one system."""
        members = [[self.systems.index(system) for system in group] for group in groups.values()]
        score, resampled, flipped = (
            np.stack([array[..., columns].mean(axis=-1) for columns in members], axis=-1)
            for array in (self.score, self.resampled, self.flipped)
        )
        return ScoreDraws(tuple(groups), score, resampled, flipped)

    def plus(self, other: "ScoreDraws") -> "ScoreDraws":
        """Add a corpus that was resampled independently. A missing submission scores zero."""
        systems = sorted({*self.systems, *other.systems})
        shape = len(self.resampled), len(systems)
        score, resampled, flipped = np.zeros(len(systems)), np.zeros(shape), np.zeros(shape)
        for corpus in (self, other):
            columns = [systems.index(system) for system in corpus.systems]
            score[columns] += corpus.score
            resampled[:, columns] += corpus.resampled
            flipped[:, columns] += corpus.flipped
        return ScoreDraws(tuple(systems), score, resampled, flipped)

    def divided_by(self, corpora: int) -> "ScoreDraws":
        return ScoreDraws(
            self.systems, self.score / corpora, self.resampled / corpora, self.flipped / corpora
        )


def counts_by_metric(outputs: Mapping[str, Evaluation], gold: Corpus) -> dict[str, dict[str, Counts]]:
    """The task's metrics, and the share of labelled words that are right, wherever they are defined."""
    counts: dict[str, dict[str, Counts]] = {}
    for system, evaluation in outputs.items():
        tokens, errors = (
            np.bincount(gold.sentence[words], minlength=gold.sentence_count)
            for words in (evaluation.labelled, evaluation.wrong)
        )
        for metric, each in {
            **evaluation.counts,
            TOKEN_ACCURACY: Counts(tokens - errors, tokens, tokens),
        }.items():
            if each.score is not None:
                counts.setdefault(metric, {})[system] = each
    return counts

"""The scores of several systems on shared resamples, from which every comparison is a subtraction."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from lingblame.arrays import Floats
from lingblame.stats.resampling import Resamples, ratio
from lingblame.tasks.evaluation import Counts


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
        """Systems with nothing to score are left out."""
        counts = {system: each for system, each in counts.items() if each.score is not None}
        hits, gold, system = (
            np.array([getattr(each, part) for each in counts.values()]).reshape(-1, resamples.sentences).T
            for part in ("correct", "gold", "system")
        )
        hits, sizes = 200 * hits, gold + system
        score = hits.sum(axis=0) / sizes.sum(axis=0)
        # Each sentence's part of the score: exact for an accuracy, and to first order for an F1.
        share = gold / np.maximum(gold.sum(axis=0), 1)
        parts = score * share + (hits - score * sizes) / sizes.sum(axis=0)
        resampled = ratio(resamples.totals(hits), resamples.totals(sizes))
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


def macro_average(corpora: Sequence[ScoreDraws]) -> ScoreDraws:
    """The unweighted mean over corpora. A missing submission scores zero (Zeman et al. 2018).

    The corpora must have been resampled independently, and equally often.
    """
    systems = sorted({system for corpus in corpora for system in corpus.systems})
    shape = len(corpora[0].resampled), len(systems)
    score, resampled, flipped = np.zeros(len(systems)), np.zeros(shape), np.zeros(shape)
    for corpus in corpora:
        columns = [systems.index(system) for system in corpus.systems]
        score[columns] += corpus.score
        resampled[:, columns] += corpus.resampled
        flipped[:, columns] += corpus.flipped
    return ScoreDraws(tuple(systems), score / len(corpora), resampled / len(corpora), flipped / len(corpora))

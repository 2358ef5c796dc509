"""Test one system's score for a drop: as its outputs are, and with an allowance for luck in training."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy.special import stdtr, stdtrit

from lingblame.analysis.gate.pairs import Side, own_segments
from lingblame.core.items import sums_on
from lingblame.core.metric import Counts, Metric
from lingblame.stats.clusters import cr3
from lingblame.stats.comparison import compare_pairs
from lingblame.stats.resampling import ALPHA, Resamples
from lingblame.stats.scores import ResampledScores, score_estimate
from lingblame.support.arrays import Floats, Ints
from lingblame.support.files import derive_seed

SEED = derive_seed(0, "check")
LUCK_OF_MENDED = 0.25
"""Two runs of one system differ by a standard deviation of at most about this share of the words that one
of them mends. It is chosen so that real transformer parsers seldom fail against their other seeds."""
ENOUGH_RUNS = 6
"""Of both versions together, for their scores alone to say how large the luck of training is."""
_STEADY_RUNS, _LEVEL_BY_OLD_RUNS = 3, 0.01
"""So many old runs show by themselves what luck can do. An unsteady new version does not excuse itself."""
_RESAMPLES = (2000, 20_000)
# The degrees of freedom of four equal documents. With fewer, even a large drop would pass.
_MIN_DEGREES = 3 - 1e-6


@dataclass(frozen=True)
class ScoreTest:
    """P-values are one-sided, and not adjusted. They are NaN where there is too little text."""

    old: float
    new: float
    drop: float
    p_as_given: float
    """Of the outputs as they are."""
    p_beyond_luck: float
    """Never the smaller of the two."""
    at_most: float
    """The largest drop, beyond luck, that the test does not rule out."""


def score_test(new: Side, old: Side, share: float, systems: int) -> ScoreTest | None:
    """At the level `share` times ALPHA, as one of so many `systems`. None if a version has no score."""
    task, level = new.version.corpus.task, ALPHA * share
    metric = task.metric(task.headline)
    ours, theirs, units = _shared_counts(new, old)
    if any(metric.of(each) is None for each in (*ours, *theirs)):
        return None
    counts = {str(place): each for place, each in enumerate([*ours, *theirs])}
    groups = {"new": list(counts)[: len(ours)], "old": list(counts)[len(ours) :]}
    resamples = Resamples(len(ours[0]), int(np.clip(10 / level, *_RESAMPLES)), SEED, _telling(units))
    runs = ResampledScores.of(metric, counts, resamples)
    means = runs.averaged(groups)
    (after, before), gap = means.score, means.estimates[0] - means.estimates[1]
    drop, two_sided = -metric.sign * gap.points, compare_pairs(means).iloc[0]["p_value"]
    # In a very large study, a drop that no resample reaches is all that can be asked for.
    half = min(two_sided / 2, level) if two_sided <= 1 / resamples.count else two_sided / 2
    as_given = half if drop > 0 else 1 - half

    on_forms, mended = _noise(new, old, metric, ours, theirs, replace(resamples, unit=None))
    text, weight = _squares(gap.spread) + on_forms, 1 / len(ours) + 1 / len(theirs)
    # A text that is too short for an interval still has its swaps.
    degrees = np.inf if np.isnan(gap.degrees) else gap.degrees
    guessed = text + (LUCK_OF_MENDED * mended) ** 2 * weight / 2
    luck = [_Test(guessed, degrees * (guessed / text) ** 2 if text else np.inf, level)]
    if len(counts) > 2:
        own = np.split(runs.score, [len(ours)])
        pooled = sum(each.var() * len(each) for each in own) / (len(counts) - 2)
        measured = _Test(pooled * weight, len(counts) - 2, ALPHA / 2 / systems)
        luck = [measured] if len(counts) >= ENOUGH_RUNS and len(theirs) >= _STEADY_RUNS else [*luck, measured]
        if len(theirs) >= _STEADY_RUNS:
            luck.append(_Test(own[1].var(ddof=1) * weight, len(theirs) - 1, _LEVEL_BY_OLD_RUNS / systems))
    needed = [_Test(text, degrees, level), min(luck, key=lambda test: test.margin)]
    beyond_luck = np.max([as_given, *(test.p_value(drop) * level / test.level for test in needed)])
    return ScoreTest(before, after, drop, as_given, beyond_luck, drop + max(test.margin for test in needed))


@dataclass(frozen=True)
class _Test:
    """A one-sided t-test."""

    variance: float
    degrees: float
    level: float

    @property
    def margin(self) -> float:
        return float(stdtrit(self.degrees, 1 - self.level) * np.sqrt(self.variance))

    def p_value(self, drop: float) -> float:
        return float(stdtr(self.degrees, -drop / max(np.sqrt(self.variance), 1e-9)))


def _noise(
    new: Side, old: Side, metric: Metric, ours: list[Counts], theirs: list[Counts], by_sentence: Resamples
) -> tuple[float, float]:
    """In the score's points: the variance that luck on word forms adds, and how much the new version mends.

    The first is what clustering by form adds to clustering by sentence (Cameron, Gelbach and Miller 2011).
    Where the versions have words of their own, only whole segments can be mended.
    """
    after, before = ([score_estimate(metric, each, by_sentence) for each in runs] for runs in (ours, theirs))
    corpus, gaps = new.version.corpus, [one - other for one in after for other in before]
    if corpus.has_own_words:
        gains = [metric.sign * (gap.spread + gap.points / len(gap.spread)) for gap in gaps]
        return 0.0, float(np.maximum(gains, 0).sum() / len(gaps))
    words = np.flatnonzero(new.judged & old.judged)
    form, sentence = corpus.clusters.form[words], corpus.words.sentence[words]
    difference = (new.losses.mean(axis=0) - old.losses.mean(axis=0))[words]
    of_forms, of_sentences, of_both = (
        _squares(np.bincount(cluster, difference - difference.sum() / max(len(words), 1)))
        for cluster in (form, sentence, pd.factorize(form * corpus.words.sentence_count + sentence)[0])
    )
    if not of_sentences:
        return 0.0, 0.0
    # What a unit of loss is worth in a score such as F1 or chrF: both vary over the same sentences.
    points = np.sqrt(_squares(np.mean([gap.spread for gap in gaps], axis=0)) / of_sentences)
    mended = np.mean([np.maximum(other - one, 0)[words].sum() for one in new.losses for other in old.losses])
    return float(points**2 * max(of_forms - of_both, 0)), float(points * mended)


def _squares(values: Floats | Ints) -> float:
    return float(values @ values)


def _telling(units: Ints | None) -> Ints | None:
    """The documents, if they are enough. Both versions are judged on this one text, whatever they are."""
    if units is None:
        return None
    sizes = np.bincount(units)
    return units if cr3(np.zeros((len(sizes), 1)), sizes)[1] >= _MIN_DEGREES else None


def _shared_counts(new: Side, old: Side) -> tuple[list[Counts], list[Counts], Ints | None]:
    """For each run of each side, the counts on what both judge, and the unit that each row is resampled in.

    Where each system has words of its own, the rows are the segments, sorted by name.
    """
    corpus = new.version.corpus
    ours, theirs = ([each.counts[corpus.task.headline] for each in side.runs] for side in (new, old))
    units = corpus.clusters.unit
    if corpus.task.is_scored_by_word:
        both = new.judged & old.judged

        def sums(side: Side) -> list[Counts]:
            return [sums_on(corpus.words, np.column_stack([run, both]), both) for run in side.losses]

        return sums(new), sums(old), units
    if not corpus.has_own_words:
        is_alike = corpus.clusters.by_sentence(new.judged != old.judged)[:, np.newaxis] == 0
        return [each * is_alike for each in ours], [each * is_alike for each in theirs], units
    segments = [own_segments(side) for side in (new, old)]
    shared = sorted(set(segments[0].tolist()) & set(segments[1].tolist()) - {None})
    ours, theirs = (
        [pd.DataFrame(each).groupby(own).sum().loc[shared].to_numpy() for each in runs]
        for runs, own in zip((ours, theirs), segments, strict=True)
    )
    if units is not None:
        units = pd.factorize(pd.Series(units).groupby(segments[0]).first().loc[shared])[0]
    return ours, theirs, units

"""Figures in points with their uncertainty, in a form that can be averaged and subtracted."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.special import stdtr, stdtrit

from lingblame.analysis.context import Diagnosis
from lingblame.analysis.units import documents, unit_name
from lingblame.support.arrays import Floats, Ints

BLOCKS = 30
"""So many runs of sentences stand in for documents where gold marks too few."""
MIN_SENTENCES = 10
"""With fewer sentences there is no interval."""


@dataclass(frozen=True, eq=False)
class Estimate:
    points: float
    spread: Floats
    """Each sentence's influence on it, scaled so that their squares add up to its variance."""
    degrees: float
    """Of freedom, for Student's t. NaN where the data give no interval."""
    seed_variance: float = 0.0
    """What the differences between a parser's seeds add."""
    ceiling: float | None = None
    """For what lies between zero and this. Its interval is made on the logit scale, or on the log scale."""

    def __sub__(self, other: "Estimate") -> "Estimate":
        degrees = float(np.minimum(self.degrees, other.degrees))
        seeds = self.seed_variance + other.seed_variance
        return Estimate(self.points - other.points, self.spread - other.spread, degrees, seeds)

    def __neg__(self) -> "Estimate":
        return replace(self, points=-self.points, spread=-self.spread, ceiling=None)

    @cached_property
    def standard_error(self) -> float:
        return float(np.sqrt(self.spread @ self.spread + self.seed_variance))

    @property
    def low(self) -> float:
        return self._end(-1)

    @property
    def high(self) -> float:
        return self._end(1)

    @property
    def p_value(self) -> float:
        """Two-sided."""
        return float(2 * stdtr(self.degrees, -abs(self.points) / max(self.standard_error, 1e-9)))

    def _end(self, side: int) -> float:
        margin = side * float(stdtrit(self.degrees, 0.975)) * self.standard_error
        if self.ceiling is None or not 0 < self.points < self.ceiling:
            return self.points + margin
        room = 1 - self.points / self.ceiling
        odds = self.points / room * np.exp(np.clip(margin / (self.points * room), -50, 50))
        return float(odds / (1 + odds / self.ceiling))


def mean_over_seeds(estimates: Sequence[Estimate]) -> Estimate:
    """Seeds add to the variance as far as they differ by more than their sentences explain."""
    if len(estimates) == 1:
        return estimates[0]
    points, spreads = (
        np.array([each.points for each in estimates]),
        np.array([each.spread for each in estimates]),
    )
    mean = Estimate(
        float(points.mean()), spreads.mean(axis=0), float(np.min([each.degrees for each in estimates]))
    )
    excess = points.var(ddof=1) - spreads.var(axis=0, ddof=1).sum()
    return replace(mean, seed_variance=max(float(excess), 0.0) / len(estimates))


class Clusters:
    """The sentences and documents of a corpus. Where systems have their own words, segments serve."""

    def __init__(self, diagnosis: Diagnosis) -> None:
        words = diagnosis.corpus.words
        self._of_sentence = np.arange(words.sentence_count)
        if diagnosis.corpus.has_own_words and "segment" in words.metadata:
            self._of_sentence = pd.factorize(words.metadata["segment"], use_na_sentinel=False)[0]
        self._of_word = self._of_sentence[words.sentence]
        self.count = int(self._of_sentence.max()) + 1
        self._document = np.arange(self.count) * min(BLOCKS, self.count) // self.count
        if unit_name(diagnosis.corpus) == "document":
            self._document[self._of_sentence] = np.asarray(documents(words))

    def sentences_with(self, words: Ints) -> int:
        return int(np.count_nonzero(np.bincount(self._of_word[words])))

    def modelled(self, points: Floats, variance: Floats, words: Ints, influence: Floats) -> list[Estimate]:
        """Add to the model's variances what clustering adds to that of the `influence` of each word."""
        by_sentence = _sums(self._of_word[words], self.count, influence)
        by_word = (influence**2).sum(axis=0)
        return self._estimates(points, by_sentence, words, variance - by_word, variance)

    def ratio(self, errors: Floats, items: Floats) -> Estimate:
        """Errors for each 100 items, from their numbers in each gold sentence."""
        errors, items = (
            np.bincount(self._of_sentence, each, self.count).astype(np.float64) for each in (errors, items)
        )
        total = max(items.sum(), 1)
        influence = (100 * (errors - errors.sum() / total * items) / total)[:, np.newaxis]
        words = np.flatnonzero(items[self._of_word])
        (estimate,) = self._estimates(
            100 * errors.sum(keepdims=True) / total, influence, words, *np.zeros((2, 1))
        )
        return estimate

    def _estimates(
        self, points: Floats, by_sentence: Floats, words: Ints, added: Floats, least: Floats
    ) -> list[Estimate]:
        used = np.flatnonzero(np.bincount(self._of_word[words], minlength=self.count))
        sentences, groups = len(used), int(np.count_nonzero(np.bincount(self._document[used])))
        by_document = _sums(self._document, int(self._document.max()) + 1, by_sentence)
        squares = (by_sentence**2).sum(axis=0)
        narrow = squares * sentences / max(sentences - 1, 1)
        wide = (by_document**2).sum(axis=0) * groups / max(groups - 1, 1)
        variance = np.maximum(added + np.maximum(narrow, wide), least)
        degrees = np.where((wide > narrow) & (added + wide > least), max(groups, 2), sentences) - 1.0
        degrees *= 1 if sentences >= MIN_SENTENCES else np.nan
        # What rounding leaves of a cause that no word has.
        points, variance = (np.where(np.abs(each) < 1e-12, 0.0, each) for each in (points, variance))
        spread = by_sentence * np.sqrt(variance / np.where(squares > 0, squares, 1))
        return [Estimate(*each) for each in zip(points.tolist(), spread.T, degrees.tolist(), strict=True)]


def _sums(group: Ints, groups: int, values: Floats) -> Floats:
    return np.column_stack([np.bincount(group, each, groups) for each in values.T])

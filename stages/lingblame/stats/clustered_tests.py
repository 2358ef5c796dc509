"""Score tests of whether an outcome is higher in one set of tokens than in another.

Errors cluster on words and in sentences, so tokens are no independent observations. The tokens of a
frequent word are weighted down as a random-effects model would, and the variance is cluster-robust in both
directions (Cameron, Gelbach and Miller 2011).

A set of tokens is given as a mask over the patterns of features. A test then reads sums that are taken once,
and only its clustered variances pass over the text.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from lingblame.arrays import Bools, Floats, Ints, Strings, map_distinct
from lingblame.stats.resampling import ratio


@dataclass(frozen=True)
class Clusters:
    """The sentence, the lower-cased form and the pattern of features of each gold word."""

    sentence: Ints
    word: Ints
    words: list[str]
    pattern: Ints
    patterns: int

    @classmethod
    def of(cls, sentence: Ints, form: Strings, pattern: Ints, patterns: int) -> "Clusters":
        numbers: dict[str, int] = {}
        word = [numbers.setdefault(each, len(numbers)) for each in map_distinct(str.lower, form).tolist()]
        return cls(sentence, np.array(word), list(numbers), pattern, patterns)

    def by_pattern(self, values: Floats | Bools) -> Floats:
        """Sum a value of each word over each pattern."""
        return np.bincount(self.pattern, values, self.patterns).astype(np.float64)


@dataclass(frozen=True)
class Outcome:
    """A number for each gold word, such as 1 for an error. Words that are not `labelled` take no part."""

    value: Floats
    labelled: Bools
    clusters: Clusters
    runs: Sequence[Floats] = ()
    """Where `value` is made of means over seeds: for each mean, its terms, of shape (seeds, words)."""

    def negated(self) -> "Outcome":
        return replace(self, value=-self.value)

    def across_sentences_only(self) -> "Outcome":
        """The same, as if every token were a word of its own."""
        return replace(self, clusters=replace(self.clusters, word=np.arange(len(self.value))))

    @cached_property
    def weight(self) -> Floats:
        """A word with n tokens counts as n / (1 + (n - 1) rho), where rho is the correlation within words."""
        word = self.clusters.word
        rho = _intraclass_correlation(self.value[self.labelled], word[self.labelled])
        sizes = np.bincount(word, self.labelled)[word]
        return np.asarray(self.labelled / (1 + np.maximum(sizes - 1, 0) * rho))

    @cached_property
    def tokens(self) -> Floats:
        """The labelled words of each pattern."""
        return self.clusters.by_pattern(self.labelled)

    @cached_property
    def total(self) -> Floats:
        """The sum of their values."""
        return self.clusters.by_pattern(self.value * self.labelled)

    @cached_property
    def moments(self) -> Floats:
        """Shape (3, patterns): the weighted sums of 1, of the value and of its square."""
        return self._moments(self.weight)

    def mean(self, patterns: Bools | None = None) -> float:
        """The plain mean over the labelled words; NaN if there is none."""
        chosen = slice(None) if patterns is None else patterns
        return float(ratio(self.total[chosen].sum(), self.tokens[chosen].sum()))

    def above_rest(self, inside: Bools, among: Bools | None = None, stratum: Ints | None = None) -> float:
        """The z of the patterns `inside` against the others `among` the given ones, within each stratum."""
        present = self.tokens > 0 if among is None else (self.tokens > 0) & among
        weight, values, squares = self.moments * present
        cell = np.zeros(len(inside), dtype=np.int64) if stratum is None else stratum
        total = np.where(present, np.bincount(cell, weight)[cell], np.inf)
        share, centre, square = (
            np.bincount(cell, each)[cell] / total for each in (weight * inside, values, squares)
        )
        side = (inside - share) * present
        return self._z(side, centre, float(np.sum(weight * side**2 * (square - centre**2))))

    def above_zero(self, inside: Bools) -> float:
        return self._z(inside.astype(np.float64), np.zeros(len(inside)), float(self.moments[2] @ inside))

    def _z(self, side: Floats, centre: Floats, model_variance: float) -> float:
        """The sum of `side * weight * (value - centre)` over its standard deviation; 0 if that is 0.

        The robust variance alone is too small where nearly all tokens are wrong, and the model's where a
        few words carry the sum, so the larger serves.
        """
        if model_variance < 1e-9:
            return 0.0
        factors = np.concatenate([side, -side * centre])
        by_word, by_sentence = (float(np.sum((sums @ factors) ** 2)) for sums in self._cluster_sums)
        ones, values, squares = self._moments_of_squared_weights
        by_token = float(side**2 @ (squares - 2 * centre * values + centre**2 * ones))
        variance = max(model_variance, by_word) + max(0.0, by_sentence - by_token)
        for by_seed, token_variance in self._run_sums:
            beyond_tokens = (by_seed @ side).var(ddof=1) - token_variance @ side**2
            variance += max(0, beyond_tokens) / len(by_seed)
        return float(side @ (self.moments[1] - centre * self.moments[0]) / np.sqrt(variance))

    def _moments(self, weight: Floats) -> Floats:
        return np.array([self.clusters.by_pattern(weight * self.value**power) for power in range(3)])

    @cached_property
    def _moments_of_squared_weights(self) -> Floats:
        return self._moments(self.weight**2)

    @cached_property
    def _cluster_sums(self) -> list[csr_array]:
        """For words and for sentences, shape (clusters, 2 * patterns): the weighted values, then weights."""
        clusters = self.clusters
        entries = np.concatenate([self.weight * self.value, self.weight])
        kept = np.flatnonzero(entries)
        columns = np.concatenate([clusters.pattern, clusters.pattern + clusters.patterns])[kept]
        return [
            csr_array(
                (entries[kept], (np.tile(rows, 2)[kept], columns)), (rows.max() + 1, 2 * clusters.patterns)
            )
            for rows in (clusters.word, clusters.sentence)
        ]

    @cached_property
    def _run_sums(self) -> list[tuple[Floats, Floats]]:
        """For each mean over several seeds, by pattern: each seed's weighted sum, and the tokens' noise."""
        by_pattern = self.clusters.by_pattern
        return [
            (
                np.array([by_pattern(self.weight * run) for run in runs]),
                by_pattern(self.weight**2 * runs.var(axis=0, ddof=1)),
            )
            for runs in self.runs
            if len(runs) > 1
        ]


def _intraclass_correlation(value: Floats, cluster: Ints) -> float:
    """The estimator from one-way analysis of variance, kept between 0 and 1."""
    _, cluster, sizes = np.unique(cluster, return_inverse=True, return_counts=True)
    if not 1 < len(sizes) < len(value) or value.min() == value.max():
        return 0.0
    means = np.bincount(cluster, value) / sizes
    within = np.sum((value - means[cluster]) ** 2) / (len(value) - len(sizes))
    between = np.sum(sizes * (means - value.mean()) ** 2) / (len(sizes) - 1)
    typical_size = (len(value) - np.sum(sizes**2) / len(value)) / (len(sizes) - 1)
    component = max(0.0, (between - within) / typical_size)
    return float(component / (component + within))

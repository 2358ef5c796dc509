"""Score tests of whether an outcome is higher in one set of tokens than in another.

Errors cluster on words and in sentences, so tokens are no independent observations. The tokens of a
frequent word are weighted down as a random-effects model would, and the variance is cluster-robust in both
directions (Cameron, Gelbach and Miller 2011). Documents can be too few for that, and add a variance
component instead (Moulton 1986).

A set of tokens is given by the patterns of features that it holds. A test then reads sums that are taken
once, and only its clustered variances pass over the text.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from lingblame.stats.kernels import Indices, Tokens, cluster_sums
from lingblame.stats.resampling import ratio
from lingblame.support.arrays import Bools, Floats, Ints, Strings, map_distinct

NO_VARIANCE = 1e-9
SKEW_RELIEF = 2 / 3
"""A set with many errors has a larger robust variance than chance would give it, by the very effect that is
tested. Bernstein's inequality for a sum of right and wrong answers needs only a third of that rise."""


@dataclass(frozen=True)
class Clusters:
    """The sentence, the lower-cased form, the pattern of features and any document of each gold word."""

    sentence: Ints
    word: Ints
    words: list[str]
    pattern: Ints
    patterns: int
    document: Ints | None = None

    @classmethod
    def of(cls, sentence: Ints, form: Strings, pattern: Ints, document: Ints | None = None) -> "Clusters":
        word, words = pd.factorize(map_distinct(str.lower, form))
        return cls(sentence, word, words.tolist(), pattern, int(pattern.max()) + 1, document)

    @cached_property
    def order(self) -> Ints:
        """The words, pattern by pattern."""
        return np.argsort(self.pattern, kind="stable")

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
    given_weight: Floats | None = None
    expected: Floats | None = None
    """Where `value` is 0 or 1 less an expectation: that expectation, which may be 0."""

    def across_sentences_only(self) -> "Outcome":
        """The same, as if every token were a word of its own."""
        return replace(self, clusters=replace(self.clusters, word=np.arange(len(self.value))))

    @cached_property
    def weight(self) -> Floats:
        """A word with n tokens counts as n / (1 + (n - 1) rho), where rho is the correlation within words."""
        if self.given_weight is not None:
            return self.given_weight
        word = self.clusters.word
        between, within = variance_components(self.value[self.labelled], word[self.labelled])
        rho = between / (between + within) if between else 0.0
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

    @cached_property
    def moments_of_squared_weights(self) -> Floats:
        return self._moments(self.weight**2)

    @cached_property
    def moments_of_expected(self) -> Floats:
        """Shape (2, patterns): the sums of `expected`, and of it times the value, under squared weights."""
        return self._moments(self.weight**2 * np.asarray(self.expected))[:2]

    @cached_property
    def by_sentence(self) -> Tokens:
        """The weights and weighted values, pattern by pattern, with the sentence as the cluster."""
        clusters = self.clusters
        starts = np.append(0, np.bincount(clusters.pattern, minlength=clusters.patterns).cumsum())
        weight, value = self.weight[clusters.order], self.value[clusters.order]
        return Tokens(starts.astype(np.uint32), self._ordered(clusters.sentence), weight * value, weight)

    @cached_property
    def by_word(self) -> Tokens:
        return self.by_sentence._replace(cluster=self._ordered(self.clusters.word))

    @property
    def by_document(self) -> Tokens:
        return self.by_sentence._replace(cluster=self._ordered(np.asarray(self.clusters.document)))

    @cached_property
    def run_sums(self) -> list[tuple[Floats, Floats]]:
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

    @cached_property
    def document_covariance(self) -> float:
        """Of two values in different sentences of one document; at least 0."""
        if self.clusters.document is None or not self.labelled.any():
            return 0.0
        residual = self.weight * (self.value - np.average(self.value, weights=self.weight))
        pairs = self._across_sentences(self.weight)
        return max(0.0, self._across_sentences(residual) / pairs) if pairs > NO_VARIANCE else 0.0

    def mean(self, patterns: Bools | Ints | None = None) -> float:
        """The plain mean over the labelled words; NaN if there is none."""
        chosen = slice(None) if patterns is None else patterns
        return float(ratio(self.total[chosen].sum(), self.tokens[chosen].sum()))

    def above_rest(self, inside: Bools, among: Bools | None = None, stratum: Ints | None = None) -> float:
        """The z of the patterns `inside` against the others `among` the given ones, within each stratum."""
        weight, values, squares = self.moments if among is None else self.moments * among
        cell = np.zeros(len(inside), dtype=np.int64) if stratum is None else stratum
        total, own, sums, square = (
            np.bincount(cell, each) for each in (weight, weight * inside, values, squares)
        )
        total[total == 0] = np.inf
        share, centre = own / total, sums / total
        variance = float(np.sum(own * (1 - share) * (square / total - centre**2)))
        return self._z((inside - share[cell]) * (weight > 0), centre[cell], variance)

    def above_zero(self, inside: Bools) -> float:
        return self._z(inside.astype(np.float64), np.zeros(len(inside)), float(self.moments[2] @ inside))

    def _z(self, side: Floats, centre: Floats, model_variance: float) -> float:
        """The sum of `side * weight * (value - centre)` over its standard deviation; 0 if that is 0.

        The robust variance alone is too small where nearly all tokens are wrong, and the model's where a
        few words carry the sum, so the larger serves, after `SKEW_RELIEF`.
        """
        if model_variance < NO_VARIANCE:
            return 0.0
        by_word, by_sentence = (cluster_sums(each, side, centre) for each in (self.by_word, self.by_sentence))
        robust, (weights, values, squares) = float(by_word @ by_word), self.moments_of_squared_weights
        if self.expected is not None:
            # For y of 0 or 1 with mean m, (y - m)^2 exceeds m (1 - m) by (y - m) (1 - 2 m).
            expected, products = self.moments_of_expected
            rise = (1 - 2 * centre) * (values - centre * weights) - 2 * (products - centre * expected)
            robust -= SKEW_RELIEF * max(0.0, float(side**2 @ rise))
        by_token = side**2 @ (squares - 2 * centre * values + centre**2 * weights)
        variance = max(model_variance, robust) + max(0.0, float(by_sentence @ by_sentence - by_token))
        if self.document_covariance:
            loading = side[self.clusters.pattern] * self.weight
            variance += self.document_covariance * max(0.0, self._across_sentences(loading))
        for by_seed, token_variance in self.run_sums:
            beyond_tokens = (by_seed @ side).var(ddof=1) - token_variance @ side**2
            variance += max(0, beyond_tokens) / len(by_seed)
        return float(by_sentence.sum() / np.sqrt(variance))

    def _ordered(self, cluster: Ints) -> Indices:
        return cluster[self.clusters.order].astype(np.uint32)

    def _moments(self, weight: Floats) -> Floats:
        by_pattern, weighted = self.clusters.by_pattern, weight * self.value
        return np.array([by_pattern(weight), by_pattern(weighted), by_pattern(weighted * self.value)])

    def _across_sentences(self, terms: Floats) -> float:
        """The sum of the products of two terms that share a document but no sentence."""
        document = np.asarray(self.clusters.document)
        return _sum_of_squares(document, terms) - _sum_of_squares(self.clusters.sentence, terms)


def variance_components(value: Floats, cluster: Ints) -> tuple[float, float]:
    """Between clusters (at least 0) and within them, from one-way analysis of variance."""
    sizes, sums = np.bincount(cluster), np.bincount(cluster, value)
    sizes, sums = sizes[sizes > 0], sums[sizes > 0]
    if not 1 < len(sizes) < len(value) or value.min() == value.max():
        return 0.0, 0.0
    explained = float(np.sum(sums**2 / sizes))
    within = max(0.0, float(value @ value) - explained) / (len(value) - len(sizes))
    between = (explained - sums.sum() ** 2 / len(value)) / (len(sizes) - 1)
    typical_size = (len(value) - np.sum(sizes**2) / len(value)) / (len(sizes) - 1)
    return max(0.0, float((between - within) / typical_size)), within


def _sum_of_squares(cluster: Ints, terms: Floats) -> float:
    sums = np.bincount(cluster, terms)
    return float(sums @ sums)

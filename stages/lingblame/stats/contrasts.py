"""Score tests of whether an outcome is higher in one set of tokens than in another.

Errors cluster on words and in sentences, so tokens are no independent observations. The tokens of a
frequent word are weighted down as a random-effects model would, and the variance is cluster-robust in both
directions (Cameron, Gelbach and Miller 2011).
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from lingblame.arrays import Bools, Floats, Ints, Strings, map_distinct


@dataclass(frozen=True)
class Clusters:
    """The sentence and the lower-cased form of each gold word."""

    sentence: Ints
    word: Ints
    words: list[str]

    @classmethod
    def of(cls, sentence: Ints, form: Strings) -> "Clusters":
        numbers: dict[str, int] = {}
        word = [numbers.setdefault(each, len(numbers)) for each in map_distinct(str.lower, form).tolist()]
        return cls(sentence, np.array(word), list(numbers))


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

    def above_rest(self, inside: Bools, among: Bools | None = None, stratum: Ints | None = None) -> float:
        """The z of the tokens `inside` against the others `among` the given ones, within each stratum."""
        tokens = np.flatnonzero(self.labelled if among is None else self.labelled & among)
        weight, value, member = self.weight[tokens], self.value[tokens], inside[tokens]
        cell = np.zeros(len(tokens), dtype=np.int64) if stratum is None else stratum[tokens]
        total = np.bincount(cell, weight)[cell]

        def mean(values: Floats | Bools) -> Floats:
            return np.asarray(np.bincount(cell, weight * values)[cell] / total)

        side, residual = member - mean(member), value - mean(value)
        return self._z(tokens, weight * side, residual, float(np.sum(weight * side**2 * mean(residual**2))))

    def above_zero(self, inside: Bools) -> float:
        tokens = np.flatnonzero(self.labelled & inside)
        weight, value = self.weight[tokens], self.value[tokens]
        return self._z(tokens, weight, value, float(np.sum(weight * value**2)))

    def _z(self, tokens: Ints, loading: Floats, residual: Floats, model_variance: float) -> float:
        """The sum of `loading * residual` over its standard deviation; 0 where nothing can be compared.

        The robust variance alone is too small where nearly all tokens are wrong, and the model's where a
        few words carry the sum, so the larger serves.
        """
        if model_variance < 1e-9:
            return 0.0
        terms = loading * residual
        by_word = float(np.sum(np.bincount(self.clusters.word[tokens], terms) ** 2))
        by_sentence = np.sum(np.bincount(self.clusters.sentence[tokens], terms) ** 2)
        variance = max(model_variance, by_word) + max(0.0, float(by_sentence - np.sum(terms**2)))
        for runs in self.runs:
            if len(runs) > 1:
                loaded = runs[:, tokens] * loading
                beyond_tokens = loaded.sum(axis=1).var(ddof=1) - loaded.var(axis=0, ddof=1).sum()
                variance += max(0, beyond_tokens) / len(runs)
        return float(terms.sum() / np.sqrt(variance))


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

"""Score tests of whether an outcome is higher in one set of tokens than in another.

Errors cluster on words and in sentences, so tokens are no independent observations. The tokens of a
frequent word are weighted down as a random-effects model would, and the variance is cluster-robust in both
directions (Cameron, Gelbach and Miller 2011). Documents can be too few for that, and add a variance
component instead (Moulton 1986).

A set of tokens is given by the patterns of features that it holds. A test then reads sums that are taken
once, and only its clustered variances pass over the text.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array, vstack
from scipy.special import ndtr

from lingblame.core.estimate import seed_variance
from lingblame.core.scale import IDENTITY, Link
from lingblame.stats.clusters import Clusters
from lingblame.stats.kernels import Tokens, cluster_squares, cluster_sums
from lingblame.stats.resampling import ratio
from lingblame.support.arrays import Bools, Floats, Indices, Ints

NO_VARIANCE = 1e-9
SKEW_RELIEF = 2 / 3
"""A set with many errors has a larger robust variance than chance would give it, by the very effect that is
tested. Bernstein's inequality for a sum of right and wrong answers needs only a third of that rise."""
_SWAPS = 1000
_SWAPS_AT_ONCE = 200
_CALIBRATED_LEVEL = 0.03
# Below this many differing sentences, no swap reaches a z that could be the largest.
_MIN_SENTENCES = 5


@dataclass(frozen=True)
class Patterns:
    """Words that have the same features share a pattern."""

    of_word: Ints
    count: int

    @cached_property
    def order(self) -> Ints:
        """The words, pattern by pattern."""
        return np.argsort(self.of_word, kind="stable")

    def sums(self, values: Floats | Bools) -> Floats:
        """Sum a value of each word over each pattern."""
        return np.bincount(self.of_word, values, self.count).astype(np.float64)


@dataclass(frozen=True)
class Outcome:
    """A number for each gold word, such as its loss. Words that are not `labelled` take no part."""

    value: Floats
    labelled: Bools
    clusters: Clusters
    patterns: Patterns
    runs: Sequence[Floats] = ()
    """Where `value` is made of means over seeds: for each mean, its terms, of shape (seeds, words)."""
    given_weight: Floats | None = None
    link: Link = IDENTITY
    """Of the loss, where `value` is one less what is `expected`."""
    expected: Floats | float = 0.0

    @cached_property
    def weight(self) -> Floats:
        """A word with n tokens counts as n / (1 + (n - 1) rho), where rho is the correlation within words."""
        if self.given_weight is not None:
            return self.given_weight
        word = self.clusters.form
        between, within = variance_components(self.value[self.labelled], word[self.labelled])
        rho = between / (between + within) if between else 0.0
        sizes = np.bincount(word, self.labelled)[word]
        return np.asarray(self.labelled / (1 + np.maximum(sizes - 1, 0) * rho))

    @cached_property
    def tokens(self) -> Floats:
        """The labelled words of each pattern."""
        return self.patterns.sums(self.labelled)

    @cached_property
    def total(self) -> Floats:
        """The sum of their values."""
        return self.patterns.sums(self.value * self.labelled)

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
        return self._moments(self.weight**2 * self.expected)[:2]

    @cached_property
    def by_sentence(self) -> Tokens:
        """The weights and weighted values, pattern by pattern, with the sentence as the cluster."""
        patterns = self.patterns
        starts = np.append(0, np.bincount(patterns.of_word, minlength=patterns.count).cumsum())
        weight, value = self.weight[patterns.order], self.value[patterns.order]
        return Tokens(
            starts.astype(np.uint32), self._ordered(self.clusters.words.sentence), weight * value, weight
        )

    @cached_property
    def by_word(self) -> Tokens:
        return self.by_sentence._replace(cluster=self._ordered(self.clusters.form))

    @property
    def by_document(self) -> Tokens:
        return self.by_sentence._replace(cluster=self._ordered(np.asarray(self.clusters.document_of_word)))

    @cached_property
    def run_sums(self) -> list[tuple[Floats, Floats]]:
        """For each mean over several seeds, by pattern: each seed's weighted sum, and the tokens' noise."""
        by_pattern = self.patterns.sums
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

    def between_runs(self, members: csr_array) -> Floats:
        """For each set of patterns, what the differences between training runs add to its sum's variance."""
        parts = (seed_variance((members @ sums.T).T, members @ noise) for sums, noise in self.run_sums)
        return np.asarray(sum(parts, np.zeros(members.shape[0])))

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
        expected, products = self.moments_of_expected
        rise = self.link.variance_rise(centre, values - centre * weights, products - centre * expected)
        robust -= SKEW_RELIEF * max(0.0, float(side**2 @ rise))
        by_token = side**2 @ (squares - 2 * centre * values + centre**2 * weights)
        variance = max(model_variance, robust) + max(0.0, float(by_sentence @ by_sentence - by_token))
        if self.document_covariance:
            loading = side[self.patterns.of_word] * self.weight
            variance += self.document_covariance * max(0.0, self._across_sentences(loading))
        for by_seed, token_variance in self.run_sums:
            variance += float(seed_variance(by_seed @ side, token_variance @ side**2))
        return float(by_sentence.sum() / np.sqrt(variance))

    def _ordered(self, cluster: Ints) -> Indices:
        return cluster[self.patterns.order].astype(np.uint32)

    def _moments(self, weight: Floats) -> Floats:
        by_pattern, weighted = self.patterns.sums, weight * self.value
        return np.array([by_pattern(weight), by_pattern(weighted), by_pattern(weighted * self.value)])

    def _across_sentences(self, terms: Floats) -> float:
        """The sum of the products of two terms that share a document but no sentence."""
        document = np.asarray(self.clusters.document_of_word)
        return _sum_of_squares(document, terms) - _sum_of_squares(self.clusters.words.sentence, terms)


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


def model_z(moments: Floats, inner: Ints, outer: Ints) -> Floats:
    """z for independent tokens, from the moments of shape (3, sets). Clustering can only lessen it."""
    size, total, squares = moments
    mean = ratio(total, size)
    variance = size[inner] * (1 - ratio(size[inner], size[outer])) * (ratio(squares, size) - mean**2)[outer]
    return _standardised(total[inner] - size[inner] * mean[outer], variance, variance)


def against_all(outcome: Outcome, members: csr_array) -> Floats:
    """The z of each set of patterns against all other words."""
    count, patterns = members.shape
    sets = NestedSets(outcome, vstack([csr_array(np.ones((1, patterns))), members], format="csr"))
    return sets.above_rest(np.arange(count) + 1, np.zeros(count, dtype=np.int64))


@dataclass(frozen=True)
class NestedSets:
    """The tests of `Outcome` for many sets at once, each against a set that contains it.

    `Outcome.above_rest` and `above_zero` are the plain reference. Here a test costs as much as its smaller
    set has tokens, because the larger set's sums are shared.
    """

    outcome: Outcome
    members: csr_array
    """Shape (sets, patterns), of ones."""

    @cached_property
    def moments(self) -> Floats:
        return self._sums(self.outcome.moments)

    @cached_property
    def plain_means(self) -> Floats:
        return ratio(self.members @ self.outcome.total, self.members @ self.outcome.tokens)

    def above_rest(self, inner: Ints, outer: Ints) -> Floats:
        """The z of each set `inner[i]` against the rest of the set `outer[i]`."""
        size, total, squares = self.moments
        mean, share = np.nan_to_num(ratio(total, size)), np.nan_to_num(ratio(size[inner], size[outer]))
        variance = size[inner] * (1 - share) * (ratio(squares, size) - mean**2)[outer]
        return self._z(inner, outer, share, mean, variance)

    def above_zero(self, sets: Ints) -> Floats:
        return self._z(
            sets, sets, np.zeros(len(sets)), np.zeros(self.members.shape[0]), self.moments[2, sets]
        )

    def _z(self, inner: Ints, outer: Ints, share: Floats, centre: Floats, model_variance: Floats) -> Floats:
        """A token counts with `1 - share` in the inner set and `-share` in the rest of the outer one."""

        def squared_sides(sums: Floats) -> Floats:
            return np.asarray((1 - 2 * share) * sums[..., inner] + share**2 * sums[..., outer])

        outcome, middle = self.outcome, centre[outer]
        ones, values, squares = squared_sides(self._moments_of_squared_weights)
        by_token = squares - 2 * middle * values + middle**2 * ones
        by_word, by_sentence = (
            cluster_squares(self.members, each, inner, outer, share, centre)
            for each in (outcome.by_word, outcome.by_sentence)
        )
        expected, products = squared_sides(self._sums(outcome.moments_of_expected))
        rise = outcome.link.variance_rise(middle, values - middle * ones, products - middle * expected)
        by_word = by_word - SKEW_RELIEF * np.maximum(0, rise)
        variance = np.fmax(model_variance, by_word) + np.maximum(0, by_sentence - by_token)
        if outcome.document_covariance:
            within_documents, within_sentences = (
                cluster_squares(
                    self.members, each._replace(value=each.weight), inner, outer, share, 0 * centre
                )
                for each in (outcome.by_document, outcome.by_sentence)
            )
            variance += outcome.document_covariance * np.maximum(0, within_documents - within_sentences)
        for by_seed, token_variance in outcome.run_sums:
            sums = self._sums(by_seed)
            explained = squared_sides(self.members @ token_variance)
            variance += seed_variance(sums[:, inner] - share * sums[:, outer], explained)
        size, total, _ = self.moments
        return _standardised(total[inner] - size[inner] * middle, variance, model_variance)

    def _sums(self, by_pattern: Floats) -> Floats:
        return np.asarray(self.members @ by_pattern.T).T

    @cached_property
    def _moments_of_squared_weights(self) -> Floats:
        return self._sums(self.outcome.moments_of_squared_weights)


def _standardised(total: Floats, variance: Floats, model_variance: Floats) -> Floats:
    is_testable = model_variance >= NO_VARIANCE
    return np.where(is_testable, total / np.sqrt(np.where(is_testable, variance, 1)), 0)


def paired_sums(difference: Outcome, members: csr_array) -> tuple[Floats, Floats]:
    """For each set of patterns, the sum of the differences and its standard deviation by chance alone.

    That is the deviation under swapping the two sides on random sentences, plus what luck on single words
    and on documents adds. `difference` must weight its tokens alike.
    """
    clusters, patterns, labelled = difference.clusters, difference.patterns, difference.labelled

    def pairs_within(cluster: Ints) -> Floats:
        shape = patterns.count, int(cluster.max()) + 1
        return _row_squares(members @ csr_array((difference.weight, (patterns.of_word, cluster)), shape))

    by_sentence = _by_sentence(difference, members)
    luck_on_words, _ = variance_components(difference.value[labelled], clusters.form[labelled])
    variance = _row_squares(by_sentence)
    if luck_on_words:
        variance += luck_on_words * (pairs_within(clusters.form) - members @ difference.tokens)
    if clusters.document_of_word is not None and difference.document_covariance:
        pairs = pairs_within(clusters.document_of_word) - pairs_within(clusters.words.sentence)
        variance += difference.document_covariance * pairs
    return members @ difference.total, np.sqrt(np.maximum(variance, NO_VARIANCE))


def effective_tests(difference: Outcome, members: csr_array, seed: int) -> float:
    """The number for Bonferroni's correction that gives the sets' largest z its level under random swaps.

    It lies far below the number of sets, which overlap and are mostly small (Westfall and Young 1993).
    """
    sums = _by_sentence(difference, members)
    sums = sums[np.diff(sums.indptr) >= _MIN_SENTENCES]
    if not sums.shape[0]:
        return 1.0
    standardised = sums.multiply(_row_squares(sums)[:, np.newaxis] ** -0.5).astype(np.float32).tocsr()
    random, largest = np.random.default_rng(seed), []
    for _ in range(_SWAPS // _SWAPS_AT_ONCE):
        signs = random.choice(np.array([-1, 1], dtype=np.float32), (sums.shape[1], _SWAPS_AT_ONCE))
        z = standardised @ signs
        # Each swap has a mirror image.
        largest += [z.max(axis=0), -z.min(axis=0)]
    bar = float(np.quantile(np.concatenate(largest), 1 - _CALIBRATED_LEVEL))
    return max(1.0, _CALIBRATED_LEVEL / float(ndtr(-bar)))


def _by_sentence(difference: Outcome, members: csr_array) -> csr_array:
    patterns, values = difference.patterns, difference.value * difference.labelled
    sentence = difference.clusters.words.sentence
    differs = np.flatnonzero(values)
    shape = patterns.count, int(sentence.max()) + 1
    sums = members @ csr_array((values[differs], (patterns.of_word[differs], sentence[differs])), shape)
    sums.data[np.abs(sums.data) < NO_VARIANCE] = 0
    sums.eliminate_zeros()
    return sums


def _row_squares(matrix: csr_array) -> Floats:
    squares = csr_array((matrix.data**2, matrix.indices, matrix.indptr), matrix.shape)
    return np.asarray(squares @ np.ones(matrix.shape[1]))

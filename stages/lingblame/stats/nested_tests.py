"""The tests of `Outcome` for many sets at once, each against a set that contains it.

`Outcome.above_rest` and `above_zero` are the plain reference. Here a test costs as much as its smaller set
has tokens, because the larger set's sums are shared.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array, vstack

from lingblame.arrays import Floats, Ints
from lingblame.stats.clustered_tests import NO_VARIANCE, Outcome
from lingblame.stats.resampling import ratio

_DENSE_CELLS = 1_000_000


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
            each.squares(inner, outer, share, 1, -centre) for each in (self._by_word, self._by_sentence)
        )
        variance = np.fmax(model_variance, by_word) + np.maximum(0, by_sentence - by_token)
        if outcome.document_covariance:
            within_documents, within_sentences = (
                each.squares(inner, outer, share, 0, np.ones(len(centre)))
                for each in (self._by_document, self._by_sentence)
            )
            variance += outcome.document_covariance * np.maximum(0, within_documents - within_sentences)
        for by_seed, token_variance in outcome.run_sums:
            sums = self._sums(by_seed)
            spread = (sums[:, inner] - share * sums[:, outer]).var(axis=0, ddof=1)
            variance += np.maximum(0, spread - squared_sides(self.members @ token_variance)) / len(by_seed)
        size, total, _ = self.moments
        return _standardised(total[inner] - size[inner] * middle, variance, model_variance)

    def _sums(self, by_pattern: Floats) -> Floats:
        return np.asarray(self.members @ by_pattern.T).T

    @cached_property
    def _moments_of_squared_weights(self) -> Floats:
        return self._sums(self.outcome.moments_of_squared_weights)

    @cached_property
    def _by_word(self) -> "_ClusterSums":
        return self._by(self.outcome.clusters.word)

    @cached_property
    def _by_sentence(self) -> "_ClusterSums":
        return self._by(self.outcome.clusters.sentence)

    @cached_property
    def _by_document(self) -> "_ClusterSums":
        return self._by(np.asarray(self.outcome.clusters.document))

    def _by(self, cluster: Ints) -> "_ClusterSums":
        return _ClusterSums(self.members @ self.outcome.by_pattern_and(cluster))


@dataclass(frozen=True)
class _ClusterSums:
    sums: csr_array
    """Shape (sets, clusters), with the two parts of `Outcome.by_pattern_and`."""

    def squares(self, inner: Ints, outer: Ints, share: Floats, values: int, weights: Floats) -> Floats:
        """The sum over clusters of (x of the inner set - share * x of the outer set) squared.

        x is `values` times the real part, plus the outer set's entry of `weights` times the imaginary.
        """
        weight = weights[outer]
        real, mixed, imaginary = self._products

        def own(sets: Ints) -> Floats:
            return np.asarray(values * (real[sets] + 2 * weight * mixed[sets]) + weight**2 * imaginary[sets])

        cross = np.zeros(len(inner))
        larger, place = np.unique(outer, return_inverse=True)
        width = self.sums.shape[1]
        step = max(1, _DENSE_CELLS // width)
        for start in range(0, len(larger) if share.any() else 0, step):
            sets, tests = larger[start : start + step], np.flatnonzero(place // step == start // step)
            whole, parts = self.sums[sets], self.sums[inner[tests]]
            row = np.repeat(np.arange(len(sets)), np.diff(whole.indptr))
            dense = np.zeros(len(sets) * width)
            dense[row * width + whole.indices] = (
                values * whole.data.real + weights[sets][row] * whole.data.imag
            )
            cells = np.repeat((place[tests] - start) * width, np.diff(parts.indptr)) + parts.indices
            products = _row_sums(parts.data * dense[cells], parts.indptr)
            cross[tests] = values * products.real + weight[tests] * products.imag
        return np.asarray(own(inner) - 2 * share * cross + share**2 * own(outer))

    @cached_property
    def _products(self) -> list[Floats]:
        real, imaginary = self.sums.data.real, self.sums.data.imag
        return [_row_sums(each, self.sums.indptr) for each in (real**2, real * imaginary, imaginary**2)]


def _row_sums(data: Floats, starts: Ints) -> Floats:
    sums = np.zeros(len(starts) - 1, dtype=data.dtype)
    is_filled = starts[1:] > starts[:-1]
    sums[is_filled] = np.add.reduceat(data, starts[:-1][is_filled])
    return sums


def _standardised(total: Floats, variance: Floats, model_variance: Floats) -> Floats:
    is_testable = model_variance >= NO_VARIANCE
    return np.where(is_testable, total / np.sqrt(np.where(is_testable, variance, 1)), 0)

"""The tests of `Outcome` for many sets at once, each against a set that contains it.

`Outcome.above_rest` and `above_zero` are the plain reference. Here a test costs as much as its smaller set
has tokens, because the larger set's sums are shared.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array, vstack

from lingblame.stats.clustered_tests import NO_VARIANCE, SKEW_RELIEF, Outcome
from lingblame.stats.kernels import cluster_squares
from lingblame.stats.resampling import ratio
from lingblame.support.arrays import Floats, Ints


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
            cluster_squares(self.members, each, inner, outer, share, centre)
            for each in (outcome.by_word, outcome.by_sentence)
        )
        if outcome.expected is not None:
            expected, products = squared_sides(self._sums(outcome.moments_of_expected))
            rise = (values - middle * ones) * (1 - 2 * middle) - 2 * (products - middle * expected)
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
            spread = (sums[:, inner] - share * sums[:, outer]).var(axis=0, ddof=1)
            variance += np.maximum(0, spread - squared_sides(self.members @ token_variance)) / len(by_seed)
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

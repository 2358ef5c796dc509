"""What the budget's other causes lead one to expect of each word, and what a slice costs beyond that.

A logistic regression on the causes and controls other than morphology gives each word's residual. A slice
is then judged by the score test for adding it to that regression, so one fit serves all slices.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array
from scipy.special import expit, stdtrit

from lingblame.analysis.budget.causes import FLAGS, MORPHOLOGY, POS
from lingblame.analysis.budget.factors import Factor
from lingblame.analysis.slices.space import SliceSpace
from lingblame.stats.clustered_tests import Outcome
from lingblame.stats.kernels import weighted_gram
from lingblame.stats.nested_tests import NestedSets
from lingblame.stats.resampling import ALPHA, ratio
from lingblame.support.arrays import Floats, Ints

_PRIOR_PRECISION = 1 / 4
_TOLERANCE = 0.01
# A contrast that the causes reproduce this closely cannot be told from them.
_MIN_OWN_SHARE = 0.1
# Of units times slices, in each of several dense arrays.
_CHUNK_CELLS = 1_000_000


@dataclass(frozen=True)
class Adjustment:
    space: SliceSpace
    errors: Outcome
    design: csr_array
    """Shape (gold words, terms of the regression). The first term is the constant."""

    @classmethod
    def of(cls, space: SliceSpace, errors: Outcome, factors: Iterable[Factor]) -> "Adjustment":
        size = len(errors.value)
        rows, columns, width = [np.arange(size)], [np.zeros(size, dtype=np.int64)], 1
        for word, level in _levels(space, factors):
            rows.append(word)
            columns.append(width + level)
            width += int(level.max(initial=0)) + 1
        row, column = np.concatenate(rows, dtype=np.int32), np.concatenate(columns, dtype=np.int32)
        return cls(space, errors, csr_array((np.ones(len(row)), (row, column)), (size, width)))

    @cached_property
    def residuals(self) -> Outcome:
        errors, expected = self.errors, self._expected
        return replace(errors, value=errors.value - expected, given_weight=errors.weight, expected=expected)

    def sharpen(self, sets: NestedSets, inner: Ints, outer: Ints) -> Floats:
        """Residuals vary less along a contrast that resembles the causes. This factor on z allows for it."""
        weight = self.errors.weight * self._variance
        sums = (sets.members @ self._summed(self.errors.clusters.pattern, weight)).toarray()
        share = np.nan_to_num(ratio(sets.moments[0, inner], sets.moments[0, outer]))
        whitened = sums @ np.linalg.inv(np.linalg.cholesky(self._hessian(weight))).T
        explained = np.sum((whitened[inner] - share[:, np.newaxis] * whitened[outer]) ** 2, axis=1)
        own_share = 1 - ratio(explained, (1 - 2 * share) * sums[inner, 0] + share**2 * sums[outer, 0])
        return np.where(own_share >= _MIN_OWN_SHARE, np.fmax(own_share, _MIN_OWN_SHARE) ** -0.5, 0)

    def excess_errors(self, index: Ints) -> tuple[Floats, Floats]:
        """For each slice, its errors beyond those expected and the margin of their 95% interval.

        This is one Newton step for the regression with the slice as a further term. Every word counts
        fully here, since the cost is that in this text. A slice that the causes reproduce has next to none.
        """
        space, labelled = self.space, self.errors.labelled
        pattern, unit = space.clusters.pattern, space.unit
        variance, residual = self._variance * labelled, self.residuals.value * labelled
        hessian, by_pattern = self._hessian(variance), self._summed(pattern, variance)
        variances, residuals = (csr_array((each, (unit, pattern))) for each in (variance, residual))
        residuals_by_term = self._summed(unit, residual)

        def excess(members: csr_array) -> Floats:
            sums = (members @ by_pattern).toarray()
            fits = np.linalg.solve(hessian, sums.T)
            information = sums[:, 0] - np.sum(sums * fits.T, axis=1)
            # Shape (units, slices): the residuals times each slice's marks, less their fit by the causes.
            scores = (residuals @ members.T).toarray() - residuals_by_term @ fits
            scale = np.where(information >= _MIN_OWN_SHARE * sums[:, 0], ratio(sums[:, 0], information), 1)
            sizes = (variances @ members.T).toarray()
            deviations = scores - scores.sum(axis=0) * ratio(sizes, sums[:, 0])
            units = np.maximum(ratio(sums[:, 0] ** 2, np.sum(sizes**2, axis=0)), 2)
            spread = np.sqrt(np.sum(deviations**2, axis=0) * units / (units - 1))
            return np.asarray(scale * [scores.sum(axis=0), spread * stdtrit(units - 1, 1 - ALPHA / 2)])

        chunks = np.array_split(index, min(len(index), 1 + len(index) * variances.shape[0] // _CHUNK_CELLS))
        errors, margin = np.hstack([excess(space.slices.incidence[chunk]) for chunk in chunks])
        return errors, margin

    @cached_property
    def _expected(self) -> Floats:
        """By Newton's method with step halving, under the search's weights and the budget's prior."""
        weight, value = self.errors.weight, self.errors.value

        def loss(coefficients: Floats) -> float:
            odds = self.design @ coefficients
            penalty = _PRIOR_PRECISION * coefficients @ coefficients / 2
            return float(weight @ (np.logaddexp(0, odds) - value * odds) + penalty)

        coefficients = np.zeros(self.design.shape[1])
        coefficients[0] = np.log((weight @ value + 1) / (weight @ (1 - value) + 1))
        current = loss(coefficients)
        while True:
            expected = expit(self.design @ coefficients)
            gradient = (weight * (expected - value)) @ self.design + _PRIOR_PRECISION * coefficients
            step = np.linalg.solve(self._hessian(weight * expected * (1 - expected)), gradient)
            if gradient @ step < _TOLERANCE * current**0.5:
                return np.asarray(expit(self.design @ (coefficients - step)))
            while (lowered := loss(coefficients - step)) > current:
                step = step / 2
            coefficients, current = coefficients - step, lowered

    @cached_property
    def _variance(self) -> Floats:
        return np.asarray(self._expected * (1 - self._expected))

    def _hessian(self, weight: Floats) -> Floats:
        return weighted_gram(self.design, weight) + _PRIOR_PRECISION * np.eye(self.design.shape[1])

    def _summed(self, group: Ints, values: Floats) -> csr_array:
        """Shape (groups, terms): each term's sum of the values."""
        return csr_array((values, (group, np.arange(len(group))))) @ self.design


def _levels(space: SliceSpace, factors: Iterable[Factor]) -> Iterator[tuple[Ints, Ints]]:
    """Pairs of word and level: of the budget's factors, and of length, frequency and annotators' flags."""
    table = space.slices.table
    is_pos_judged = any(term.kind == "label" and term.is_tag for term in table.terms)
    for factor in factors:
        if factor.cause.name not in (MORPHOLOGY, FLAGS, *([POS] if is_pos_judged else [])):
            is_kept = factor.level != np.bincount(factor.level, minlength=1).argmax()
            yield factor.word[is_kept], factor.level[is_kept]
    columns = [each.kind == "flag" or (each.kind == "control" and not each.is_tag) for each in table.terms]
    word, level = np.nonzero(table.rows[:, columns][table.pattern])
    yield word, level

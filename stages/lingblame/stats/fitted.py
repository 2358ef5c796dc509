"""What a fitted regression implies, and how sure that is.

A `Statistic` says what is estimated. `Regression.estimates` gives any of them its interval, by the delta
method, so that a new kind of cost needs no new formula for its uncertainty.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from lingblame.core.estimate import Estimate
from lingblame.stats.clusters import Clusters, sums_by
from lingblame.stats.regression import NO_INTERCEPTS, PRIOR_SD, Fit, Hessian, Problem, fit
from lingblame.support.arrays import Bools, Floats, Ints, Sparse
from lingblame.support.compiling import njit

MIN_OWN_SHARE = 0.1
"""A contrast of which the terms leave less than this cannot be told from them."""
SETS_AT_ONCE = 16
"""Each set of words takes several arrays with an entry for every form or sentence."""
_MOST_PROBES = 40
"""So many terms stand for all in their mean design effect."""


@dataclass(frozen=True, eq=False)
class Statistic:
    """A function of a fit, with its gradient. It is a loss in the problem's `unit`, summed over words."""

    value: float
    by_coefficient: Floats
    by_intercept: Floats
    noise: float = 0.0
    """Its variance from other sources than the fit."""

    def __sub__(self, other: "Statistic") -> "Statistic":
        return Statistic(
            self.value - other.value,
            self.by_coefficient - other.by_coefficient,
            self.by_intercept - other.by_intercept,
        )


class _Influence(NamedTuple):
    """Sums of the words' influences. The last axis runs over the estimates."""

    by_segment: Floats
    by_group: Floats
    """Without what acts through the group's own intercept."""
    squares: Floats
    expected: Floats
    """What the model expects of `squares`."""

    def robust(self, variance: Floats) -> Floats:
        """The largest of a model's variance and the sandwich variances by word and by group.

        The one by group is that of generalised least squares (Liang and Zeger 1986). It holds where hard
        words, or their intercepts, vary more than others.
        """
        return np.maximum(np.maximum(variance, self.squares), _dots(self.by_group, self.by_group))


@dataclass(frozen=True, eq=False)
class Regression:
    problem: Problem
    fit: Fit
    clusters: Clusters
    words: Ints
    """The word of `clusters` in each row of the problem."""
    scale: float
    """The points that a loss of 1 on one word costs."""

    @cached_property
    def predictor(self) -> Floats:
        return self.fit.predictor(self.problem)

    @cached_property
    def mean(self) -> Floats:
        """Each word's expected loss, in the problem's `unit`."""
        return self.problem.link.mean(self.predictor)

    @cached_property
    def hessian(self) -> Hessian:
        return Hessian(
            self.problem, self.problem.curvature(self.mean, self.fit.dispersion), self.fit.variance
        )

    @property
    def points(self) -> float:
        """What a `Statistic` of 1 costs."""
        return self.scale * self.problem.unit

    def reweighted(self, weight: Floats) -> "Regression":
        """The same terms, with a weight on each word in place of the intercepts."""
        problem = replace(self.problem, weight=weight)
        start = replace(self.fit, intercepts=0 * self.fit.intercepts, variance=NO_INTERCEPTS)
        return replace(self, problem=problem, fit=fit(problem, start, fixed_variance=True))

    def with_term(self, column: Floats) -> "Regression":
        """Refitted with a last term, which must not be negative."""
        before, old, has = self.problem, self.problem.design, column != 0
        # `hstack` would copy the whole design twice.
        ends, (words, terms) = old.indptr[1:][has], old.shape
        starts = old.indptr + np.append(0, has.cumsum()).astype(old.indptr.dtype)
        entries, columns = np.insert(old.data, ends, column[has]), np.insert(old.indices, ends, terms)
        design = csr_array((entries, columns, starts), (words, terms + 1))
        problem = replace(before, design=design, prior_sd=np.append(before.precision**-0.5, PRIOR_SD))
        start = replace(self.fit, coefficients=np.append(self.fit.coefficients, 0))
        return replace(self, problem=problem, fit=fit(problem, start, fixed_variance=True))

    def statistic(
        self, value: float, by_predictor: Floats, by_coefficient: Floats | float = 0.0
    ) -> Statistic:
        """From its derivative by each word's predictor, and any that it has by the coefficients besides."""
        problem = self.problem
        return Statistic(
            value, problem.transposed @ by_predictor + by_coefficient, problem.by_group @ by_predictor
        )

    def loss_to_last_term(self) -> Statistic:
        """How far the expected loss of all words would fall, if that term had no effect."""
        problem, link, is_last = self.problem, self.problem.link, np.zeros(len(self.fit.coefficients))
        is_last[-1] = 1
        column = problem.design @ is_last
        mean = link.mean(self.predictor - self.fit.coefficients[-1] * column)
        by_predictor = link.slope(self.mean) - link.slope(mean)
        return self.statistic(
            float(np.sum(self.mean - mean)), by_predictor, is_last * (column @ link.slope(mean))
        )

    def estimates(self, statistics: Sequence[Statistic]) -> list[Estimate]:
        by_coefficient = np.column_stack([each.by_coefficient for each in statistics])
        by_intercept = np.column_stack([each.by_intercept for each in statistics])
        coefficients, intercepts = self.hessian.solve(by_coefficient, by_intercept)
        variance = _dots(by_coefficient, coefficients) + _dots(by_intercept, intercepts)
        influence = self._influence(coefficients, intercepts)
        if not self.problem.link.is_binary:
            variance = influence.robust(variance)
        values, noise = np.array([(each.value, each.noise) for each in statistics]).T
        return self._clustered(values, variance + noise, influence)

    def evidence(self, terms: Ints) -> tuple[Floats, Floats]:
        """The information and the score of these terms at zero, with all other terms integrated out.

        Their own prior is taken off, and both are divided by the mean design effect (Rao and Scott 1981).
        """
        chosen = np.eye(len(self.fit.coefficients))[terms]
        whitened = self.hessian.whitened(chosen)
        precision = np.linalg.inv(whitened @ whitened.T)
        probes = chosen.T @ precision[:, :: -(-len(terms) // _MOST_PROBES)]
        effect = self._design_effect(
            self._influence(*self.hessian.solve(probes, np.zeros((self.problem.groups, 1))))
        )
        information = precision - np.diag(self.problem.precision[terms])
        return information / effect, precision @ self.fit.coefficients[terms] / effect

    def added_terms(self, sets: Sequence[Ints]) -> Iterator[Estimate]:
        """For each set of rows, the loss that a term of its own would explain.

        This is the first step of Newton's method towards each larger regression, which all take from one
        Hessian. Under the identity link it arrives.
        """
        for start in range(0, len(sets), SETS_AT_ONCE):
            yield from self._added(sets[start : start + SETS_AT_ONCE])

    def _added(self, sets: Sequence[Ints]) -> list[Estimate]:
        problem, hessian, rows = self.problem, self.hessian, np.concatenate(sets)
        starts, marks = np.cumsum([0, *map(len, sets)]), np.zeros((len(self.words), len(sets)), np.bool_)
        marks[rows, np.repeat(np.arange(len(sets)), np.diff(starts))] = True
        weighted = csr_array(
            (hessian.weight[rows], rows.astype(np.int32), starts.astype(np.int32)), marks.T.shape
        )
        by_term = (weighted @ problem.design).toarray().T
        by_group: Floats = np.stack(
            [np.bincount(problem.group[each], hessian.weight[each], problem.groups) for each in sets],
            axis=1,
            dtype=np.float64,
        )
        coefficients, intercepts = hessian.solve(by_term, by_group)
        size, score = by_term[0], np.array([self._score[each].sum() for each in sets])
        information = size - _dots(by_term, coefficients) - _dots(by_group, intercepts)
        beyond_groups = size - 1 / hessian.diagonal @ by_group**2
        # A set that the terms reproduce keeps its summed residuals, which are next to nothing.
        precision = np.where(information >= MIN_OWN_SHARE * beyond_groups, information + PRIOR_SD**-2, size)
        effect, gain = score / precision, size * self.fit.dispersion
        influence = self._influence(-coefficients, -intercepts, marks, effect)
        # The Hessian is that from before the step, so it does not know the variance within the set.
        variance = influence.robust(information)
        return self._clustered(score, variance, influence, gain / precision)

    def _influence(
        self, coefficients: Floats, intercepts: Floats, marks: Bools | None = None, step: Floats | float = 0.0
    ) -> _Influence:
        """Each word's leverage, which is its predictor plus its mark, times its score after such a `step`."""
        problem, clusters, count = self.problem, self.clusters, coefficients.shape[1]
        sums = _Influence(
            np.zeros((clusters.segment.max() + 1, count)), np.zeros(intercepts.shape), *np.zeros((2, count))
        )
        words = problem.group, clusters.segment_of_word[self.words], self._score, self.hessian.weight
        marks = np.zeros((len(self.words), count), np.bool_) if marks is None else marks
        columns = (
            np.ascontiguousarray(coefficients),
            np.ascontiguousarray(intercepts),
            marks,
            np.zeros(count) + step,
        )
        _add_influences(sums, Sparse.of(problem.design), *words, *columns)
        return sums

    def _design_effect(self, influence: _Influence) -> float:
        """By how much the clusters, and words that vary more than the model expects, raise a variance."""
        clusters, by_word = self.clusters, influence.squares
        # A term that no word has, or that the others reproduce, says nothing.
        if not (is_informed := by_word > 1e-9).any():
            return 1.0
        segment, effects = clusters.segment, [1.0]
        present = np.flatnonzero(np.bincount(clusters.segment_of_word[self.words]))
        sentence = np.unique(segment, return_index=True)[1][present]
        for unit in (segment, clusters.run[segment], clusters.document):
            if unit is not None:
                sums = sums_by(unit[sentence], int(unit.max()) + 1, influence.by_segment[present])
                count, squares = len(np.unique(unit[sentence])), (sums**2).sum(axis=0)
                effects.append(
                    np.mean(squares[is_informed] / by_word[is_informed]) * count / max(count - 1, 1)
                )
        return float(
            max(effects) * max(1, float(np.mean(by_word[is_informed] / influence.expected[is_informed])))
        )

    def _clustered(
        self, values: Floats, variance: Floats, influence: _Influence, factor: Floats | float = 1.0
    ) -> list[Estimate]:
        points = self.points * factor
        sums = points * influence.by_segment, points**2 * influence.squares
        return self.clusters.modelled(points * values, points**2 * variance, self.words, *sums)

    @cached_property
    def _score(self) -> Floats:
        return self.problem.score(self.mean, self.fit.dispersion)


def _dots(one: Floats, other: Floats) -> Floats:
    """Of each pair of columns."""
    return np.asarray(np.einsum("ij,ij->j", one, other))


@njit()
def _add_influences(
    sums: _Influence,
    design: Sparse,
    group: Ints,
    segment: Ints,
    score: Floats,
    weight: Floats,
    coefficients: Floats,
    intercepts: Floats,
    marks: Bools,
    step: Floats,
) -> None:
    """A word at a time, since arrays of shape (words, estimates) would fill the memory."""
    count = len(step)
    leverage, left = np.empty(count), np.empty(count)
    for word in range(len(group)):
        form, sentence = np.uint64(group[word]), np.uint64(segment[word])
        own_score, own_weight = score[word], weight[word]
        for each in range(count):
            leverage[each] = intercepts[form, each] + marks[word, each]
        for place in range(design.starts[word], design.starts[word + 1]):
            term, entry = design.columns[place], design.entries[place]
            for each in range(count):
                leverage[each] += entry * coefficients[term, each]
        for each in range(count):
            left[each] = own_score - own_weight * leverage[each] * step[each]
            sums.expected[each] += own_weight * leverage[each] ** 2
        for each in range(count):
            sums.by_segment[sentence, each] += leverage[each] * left[each]
            sums.by_group[form, each] += (leverage[each] - intercepts[form, each]) * left[each]
            sums.squares[each] += (leverage[each] * left[each]) ** 2

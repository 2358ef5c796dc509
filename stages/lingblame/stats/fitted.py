"""What a fitted regression implies, and how sure that is.

A `Statistic` says what is estimated. `Regression.estimates` gives any of them its interval, by the delta
method, so that a new kind of cost needs no new formula for its uncertainty.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from lingblame.core.estimate import Estimate
from lingblame.stats.clusters import Clusters
from lingblame.stats.regression import NO_INTERCEPTS, PRIOR_SD, Fit, Hessian, Problem, fit
from lingblame.support.arrays import Bools, Floats, Ints

MIN_OWN_SHARE = 0.1
"""A contrast of which the terms leave less than this cannot be told from them."""
# Of words times sets, in each of several dense arrays.
_CHUNK_CELLS = 300_000


@dataclass(frozen=True, eq=False)
class Statistic:
    """A function of a fit, with its gradient. It is a loss in the problem's `unit`, summed over words."""

    value: float
    by_coefficient: Floats
    by_intercept: Floats

    def __sub__(self, other: "Statistic") -> "Statistic":
        return Statistic(
            self.value - other.value,
            self.by_coefficient - other.by_coefficient,
            self.by_intercept - other.by_intercept,
        )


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

    def loss_without(self, is_removed: Bools) -> Statistic:
        """The expected loss of all words, if the marked terms had no effect."""
        problem, link = self.problem, self.problem.link
        mean = link.mean(self.predictor - problem.design @ (self.fit.coefficients * is_removed))
        slope = link.slope(mean)
        return Statistic(
            float(mean.sum()), problem.transposed @ slope * ~is_removed, problem.by_group @ slope
        )

    def estimates(self, statistics: Sequence[Statistic]) -> list[Estimate]:
        by_coefficient = np.column_stack([each.by_coefficient for each in statistics])
        by_intercept = np.column_stack([each.by_intercept for each in statistics])
        coefficients, intercepts, leverage = self.hessian.solve(by_coefficient, by_intercept)
        variance = (by_coefficient * coefficients).sum(axis=0) + (by_intercept * intercepts).sum(axis=0)
        influence = leverage * self._score[:, np.newaxis]
        if not self.problem.link.is_binary:
            variance = self._robust(variance, influence, intercepts, self._score[:, np.newaxis])
        return self._clustered(np.array([each.value for each in statistics]), variance, influence)

    def added_terms(self, sets: Sequence[Ints]) -> list[Estimate]:
        """For each set of rows, the loss that a term of its own would explain.

        This is the first step of Newton's method towards each larger regression, which all take from one
        Hessian. Under the identity link it arrives.
        """
        step = max(1, _CHUNK_CELLS // len(self.words))
        return [each for at in range(0, len(sets), step) for each in self._added(sets[at : at + step])]

    def _added(self, sets: Sequence[Ints]) -> list[Estimate]:
        problem, hessian, score = self.problem, self.hessian, self._score
        marks = np.zeros((len(self.words), len(sets)))
        for column, rows in enumerate(sets):
            marks[rows, column] = 1
        weighted = hessian.weight * marks
        by_term, by_group = problem.transposed @ weighted, problem.by_group @ weighted
        coefficients, intercepts, explained = hessian.solve(by_term, by_group)
        size, own = by_term[0], marks - explained
        information = size - (by_term * coefficients).sum(axis=0) - (by_group * intercepts).sum(axis=0)
        beyond_groups = size - (by_group**2 / hessian.diagonal).sum(axis=0)
        # A set that the terms reproduce keeps its summed residuals, which are next to nothing.
        precision = np.where(information >= MIN_OWN_SHARE * beyond_groups, information + PRIOR_SD**-2, size)
        effect, gain = score @ marks / precision, size * self.fit.dispersion
        left = score[:, np.newaxis] - hessian.weight * own * effect
        influence = own * left
        # The Hessian is that from before the step, so it does not know the variance within the set.
        variance = self._robust(information, influence, -intercepts, left)
        factor = gain / precision
        return self._clustered(gain * effect, factor**2 * variance, factor * influence)

    def _robust(self, variance: Floats, influence: Floats, intercepts: Floats, score: Floats) -> Floats:
        """The largest of a model's variance and the sandwich variances by word and by group.

        The one by group is that of generalised least squares (Liang and Zeger 1986). It holds where hard
        words, or their intercepts, vary more than others.
        """
        by_group = self.problem.by_group @ influence - intercepts * (self.problem.by_group @ score)
        sandwiches = (np.einsum("ij,ij->j", each, each) for each in (influence, by_group))
        return np.asarray(np.max([variance, *sandwiches], axis=0))

    def _clustered(self, values: Floats, variance: Floats, influence: Floats) -> list[Estimate]:
        points = self.points
        return self.clusters.modelled(points * values, points**2 * variance, self.words, points * influence)

    @cached_property
    def _score(self) -> Floats:
        return self.problem.score(self.mean, self.fit.dispersion)

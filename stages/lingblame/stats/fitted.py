"""What a fitted regression implies, and how sure that is.

A `Statistic` says what is estimated. `Regression.estimates` gives any of them its interval, by the delta
method, so that a new kind of cost needs no new formula for its uncertainty.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array, hstack

from lingblame.core.estimate import Estimate
from lingblame.stats.clusters import BLOCKS, Clusters, sums_by
from lingblame.stats.regression import NO_INTERCEPTS, PRIOR_SD, Fit, Hessian, Problem, fit
from lingblame.support.arrays import Floats, Ints

MIN_OWN_SHARE = 0.1
"""A contrast of which the terms leave less than this cannot be told from them."""
# Of words times sets, in each of several dense arrays.
_CHUNK_CELLS = 300_000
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
        """Refitted with a last term, which must be positive."""
        before = self.problem
        design = hstack([before.design, csr_array(column[:, np.newaxis])], format="csr")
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
        coefficients, intercepts, leverage = self.hessian.solve(by_coefficient, by_intercept)
        variance = (by_coefficient * coefficients).sum(axis=0) + (by_intercept * intercepts).sum(axis=0)
        influence = leverage * self._score[:, np.newaxis]
        if not self.problem.link.is_binary:
            variance = self._robust(variance, influence, intercepts, self._score[:, np.newaxis])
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
        effect = self._design_effect(self.hessian.solve(probes, np.zeros((self.problem.groups, 1)))[2])
        information = precision - np.diag(self.problem.precision[terms])
        return information / effect, precision @ self.fit.coefficients[terms] / effect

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

    def _design_effect(self, leverage: Floats) -> float:
        """By how much the clusters, and words that vary more than the model expects, raise a variance."""
        influence, clusters = leverage * self._score[:, np.newaxis], self.clusters
        by_word, expected = (influence**2).sum(axis=0), self.hessian.weight.ravel() @ leverage**2
        # A term that no word has, or that the others reproduce, says nothing.
        if not (is_informed := by_word > 1e-9).any():
            return 1.0
        segment, effects = clusters.segment, [1.0]
        for unit in (segment, segment * BLOCKS // (segment.max() + 1), clusters.document):
            if unit is not None:
                own = unit[clusters.words.sentence[self.words]]
                count, squares = (
                    len(np.unique(own)),
                    (sums_by(own, int(own.max()) + 1, influence) ** 2).sum(axis=0),
                )
                effects.append(
                    np.mean(squares[is_informed] / by_word[is_informed]) * count / max(count - 1, 1)
                )
        return float(max(effects) * max(1, np.mean(by_word[is_informed] / expected[is_informed])))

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

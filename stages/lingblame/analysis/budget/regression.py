"""Logistic regression with a normal prior on the coefficients and a random intercept for each group.

The intercepts' block of the Hessian is diagonal, so each solve eliminates it (the Schur complement), and
the cost is linear in the words.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import cho_factor, cho_solve
from scipy.sparse import csc_array, csr_array
from scipy.special import expit

from lingblame.support.arrays import Floats, Ints
from lingblame.support.compiling import njit

Indices = NDArray[np.uint32]

PRIOR_SD = 2.0
_CONSTANT_SD = 100.0
_VARIANCE_RANGE = (0.01, 9.0)
_TOLERANCE = 2e-3
_STALE_AFTER = 0.5
_MAX_STEP = 3.0
_MAX_STEPS = 100


@dataclass(frozen=True, eq=False)
class Problem:
    design: csr_array
    """Shape (words, terms), of ones. The first term is the constant."""
    group: Ints
    groups: int
    outcome: Floats

    @cached_property
    def transposed(self) -> csc_array:
        return self.design.T

    @cached_property
    def by_group(self) -> csr_array:
        """Shape (groups, words), of ones."""
        size = len(self.group)
        return csc_array((np.ones(size), self.group, np.arange(size + 1)), (self.groups, size)).tocsr()

    @cached_property
    def precision(self) -> Floats:
        return np.array([_CONSTANT_SD, *[PRIOR_SD] * (self.design.shape[1] - 1)], dtype=np.float64) ** -2


@dataclass(frozen=True, eq=False)
class Fit:
    coefficients: Floats
    intercepts: Floats
    variance: float
    """Of the intercepts."""

    def log_odds(self, problem: Problem) -> Floats:
        return np.asarray(problem.design @ self.coefficients + self.intercepts[problem.group])


class Hessian:
    """Of the negative log-posterior, in the coefficients and the intercepts together."""

    def __init__(self, problem: Problem, probability: Floats, variance: float) -> None:
        self._problem, self._weight = problem, (probability * (1 - probability))[:, np.newaxis]
        self._diagonal = problem.by_group @ self._weight + 1 / variance
        design, groups, schur = problem.design, problem.by_group, np.diag(problem.precision)
        word_starts, terms, group_starts, words = (
            each.astype(np.uint32) for each in (design.indptr, design.indices, groups.indptr, groups.indices)
        )
        _add_schur(
            schur, word_starts, terms, group_starts, words, self._weight.ravel(), self._diagonal.ravel()
        )
        self._factor = cho_factor(schur, lower=True, check_finite=False)

    def solve(self, for_coefficients: Floats, for_intercepts: Floats) -> tuple[Floats, Floats, Floats]:
        """The coefficients, the intercepts and their log-odds, with a column for each right-hand side."""
        problem, alone = self._problem, for_intercepts / self._diagonal
        reduced = for_coefficients - problem.transposed @ (self._weight * alone.take(problem.group, axis=0))
        coefficients = cho_solve(self._factor, reduced, check_finite=False)
        fixed = problem.design @ coefficients
        intercepts = alone - problem.by_group @ (self._weight * fixed) / self._diagonal
        return coefficients, intercepts, fixed + intercepts.take(problem.group, axis=0)

    def leverage(self, for_coefficients: Floats, slopes: Floats) -> tuple[Floats, Floats]:
        """For each of several statistics, its variance by the delta method, and how each outcome moves it.

        `for_coefficients` is their gradient, and `slopes` their derivative by each word's intercept.
        """
        for_intercepts = self._problem.by_group @ slopes
        coefficients, intercepts, log_odds = self.solve(for_coefficients, for_intercepts)
        variance = (for_coefficients * coefficients).sum(axis=0) + (for_intercepts * intercepts).sum(axis=0)
        return variance, log_odds


@njit()
def _add_schur(
    schur: Floats,
    word_starts: Indices,
    terms: Indices,
    group_starts: Indices,
    words: Indices,
    weight: Floats,
    diagonal: Floats,
) -> None:
    """Add X'WX, less what the intercepts explain, to the lower triangle. Each word's terms must ascend."""
    sums, met = np.zeros(len(schur)), np.empty(len(schur), dtype=np.uint32)
    for group in range(len(diagonal)):
        count, is_alone = 0, group_starts[group + 1] - group_starts[group] == 1
        for word in words[group_starts[group] : group_starts[group + 1]]:
            own, share = terms[word_starts[word] : word_starts[word + 1]], weight[word]
            if is_alone:
                share -= share**2 / diagonal[group]
            for place in range(len(own)):
                for other in range(place + 1):
                    schur[own[place], own[other]] += share
                if share > 0 and not is_alone:
                    if sums[own[place]] == 0:
                        met[count] = own[place]
                        count += 1
                    sums[own[place]] += share
        for place in range(count):
            share = sums[met[place]] / diagonal[group]
            for other in range(place + 1):
                row, column = max(met[place], met[other]), min(met[place], met[other])
                schur[row, column] -= share * sums[met[other]]
        for place in range(count):
            sums[met[place]] = 0


def fit(problem: Problem, start: Fit | None = None, *, fixed_variance: bool = False) -> Fit:
    """The posterior mode, by Newton's method with a Hessian that is kept while the fit moves little.

    The variance is the penalised quasi-likelihood estimate (Breslow and Clayton 1993).
    """
    if start is None:
        rate = problem.outcome.mean()
        coefficients = np.append(np.log(rate / (1 - rate)), np.zeros(problem.design.shape[1] - 1))
        start = Fit(coefficients, np.zeros(problem.groups), 0.3)
    current, precision = start, problem.precision
    log_odds, drift = start.log_odds(problem), np.inf
    for step in range(_MAX_STEPS):
        probability = expit(log_odds)
        residual = problem.outcome - probability
        score = np.bincount(problem.group, residual, problem.groups)
        variance = current.variance
        if step and not fixed_variance:
            weight = problem.by_group @ (probability * (1 - probability))
            variance = _next_variance(variance, score + weight * current.intercepts, weight)
        change = abs(np.log(variance / current.variance))
        drift += 2 * change
        if drift > _STALE_AFTER:
            hessian, drift = Hessian(problem, probability, variance), 0.0
        steps = hessian.solve(
            (problem.transposed @ residual - precision * current.coefficients)[:, np.newaxis],
            (score - current.intercepts / variance)[:, np.newaxis],
        )
        coefficients, intercepts, shift = (each[:, 0] for each in steps)
        largest = float(np.abs(shift).max())
        # A full step from far away can overshoot on a small level.
        size = _MAX_STEP / max(largest, _MAX_STEP)
        current = Fit(
            current.coefficients + size * coefficients,
            current.intercepts + size * intercepts,
            variance,
        )
        log_odds, drift = log_odds + size * shift, drift + size * largest
        if max(largest, change) < _TOLERANCE and (step or fixed_variance):
            break
    return current


def _next_variance(variance: float, signal: Floats, weight: Floats) -> float:
    """One step of Fisher scoring, where `signal / weight` is a group's intercept as its own words give it."""
    shrunk = 1 + variance * weight
    step = np.sum((signal / shrunk) ** 2 - weight / shrunk) / np.sum((weight / shrunk) ** 2)
    return float(np.clip(variance + step, *_VARIANCE_RANGE))

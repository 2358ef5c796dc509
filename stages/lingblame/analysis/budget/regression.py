"""Logistic regression with a normal prior on the coefficients and a random intercept for each group.

The intercepts' block of the Hessian is diagonal, so each solve eliminates it (the Schur complement), and
the cost is linear in the words.
"""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import cho_factor, cho_solve
from scipy.sparse import csr_array
from scipy.special import expit

from lingblame.arrays import Floats, Ints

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

    @property
    def precision(self) -> Floats:
        return np.append(_CONSTANT_SD, np.full(self.design.shape[1] - 1, PRIOR_SD)) ** -2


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
        design, weight = problem.design, probability * (1 - probability)
        words = len(weight)
        weighted = csr_array(
            (weight.repeat(np.diff(design.indptr)), design.indices, design.indptr), design.shape
        )
        self._by_group = csr_array(
            (np.ones(words), (problem.group, np.arange(words))), (problem.groups, words)
        )
        self._problem, self._diagonal = problem, self._by_group @ weight + 1 / variance
        self._cross = self._by_group @ weighted
        scaled = self._cross.copy()
        scaled.data /= self._diagonal.repeat(np.diff(scaled.indptr))
        schur = (design.T @ weighted).toarray() - (self._cross.T @ scaled).toarray()
        self._factor = cho_factor(schur + np.diag(problem.precision), check_finite=False)

    def solve(self, for_coefficients: Floats, for_intercepts: Floats) -> tuple[Floats, Floats]:
        """Both have a column for each right-hand side."""
        alone = for_intercepts / self._diagonal[:, np.newaxis]
        coefficients = cho_solve(self._factor, for_coefficients - self._cross.T @ alone, check_finite=False)
        return coefficients, alone - self._cross @ coefficients / self._diagonal[:, np.newaxis]

    def leverage(self, for_coefficients: Floats, slopes: Floats) -> tuple[Floats, Floats]:
        """For each of several statistics, its variance by the delta method, and how each outcome moves it.

        `for_coefficients` is their gradient, and `slopes` their derivative by each word's intercept.
        """
        for_intercepts = self._by_group @ slopes
        coefficients, intercepts = self.solve(for_coefficients, for_intercepts)
        variance = (for_coefficients * coefficients).sum(axis=0) + (for_intercepts * intercepts).sum(axis=0)
        return variance, self._problem.design @ coefficients + intercepts[self._problem.group]


def fit(problem: Problem, start: Fit | None = None, *, fixed_variance: bool = False) -> Fit:
    """The posterior mode, by Newton's method with a Hessian that is kept while the fit moves little.

    The variance is the penalised quasi-likelihood estimate (Breslow and Clayton 1993).
    """
    if start is None:
        rate = problem.outcome.mean()
        coefficients = np.append(np.log(rate / (1 - rate)), np.zeros(problem.design.shape[1] - 1))
        start = Fit(coefficients, np.zeros(problem.groups), 0.3)
    current, precision, transposed = start, problem.precision, problem.design.T
    log_odds, drift = start.log_odds(problem), np.inf
    for step in range(_MAX_STEPS):
        probability = expit(log_odds)
        residual = problem.outcome - probability
        score = np.bincount(problem.group, residual, problem.groups)
        variance = current.variance
        if step and not fixed_variance:
            weight = np.bincount(problem.group, probability * (1 - probability), problem.groups)
            variance = _next_variance(variance, score + weight * current.intercepts, weight)
        change = abs(np.log(variance / current.variance))
        drift += 2 * change
        if drift > _STALE_AFTER:
            hessian, drift = Hessian(problem, probability, variance), 0.0
        steps = hessian.solve(
            (transposed @ residual - precision * current.coefficients)[:, np.newaxis],
            (score - current.intercepts / variance)[:, np.newaxis],
        )
        move = Fit(steps[0][:, 0], steps[1][:, 0], variance)
        shift = move.log_odds(problem)
        largest = float(np.abs(shift).max())
        # A full step from far away can overshoot on a small level.
        size = _MAX_STEP / max(largest, _MAX_STEP)
        current = Fit(
            current.coefficients + size * move.coefficients,
            current.intercepts + size * move.intercepts,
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

"""The one regression: a link, a normal prior on the coefficients, and a random intercept for each group.

The intercepts' block of the Hessian is diagonal, so each solve eliminates it (the Schur complement), and
the cost is linear in the words.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.linalg import cho_factor, cho_solve, solve_triangular
from scipy.sparse import csc_array, csr_array

from lingblame.core.scale import LOGIT, Link
from lingblame.support.arrays import Floats, Ints, Sparse
from lingblame.support.compiling import njit

PRIOR_SD = 2.0
"""Like all that is fitted, in the problem's `unit`."""
NO_INTERCEPTS = 1e-8
"""The variance that holds the intercepts at zero."""
_CONSTANT_SD = 100.0
_VARIANCE_RANGE = (0.01, 9.0)
_TOLERANCE = 2e-3
_STALE_AFTER = 0.5
_MAX_STEP = 3.0
_MAX_STEPS = 100


@dataclass(frozen=True, eq=False)
class Problem:
    design: csr_array
    """Shape (words, terms), with positive entries, mostly ones. The first term is the constant."""
    group: Ints
    groups: int
    loss: Floats
    link: Link = LOGIT
    weight: Floats | float = 1.0
    """How much each word counts."""
    prior_sd: Floats | float = PRIOR_SD
    """Of each term but the constant, whose entry is not used."""

    @cached_property
    def unit(self) -> float:
        return self.link.spread(self.loss)

    @cached_property
    def outcome(self) -> Floats:
        return self.loss / self.unit

    def score(self, mean: Floats, dispersion: float) -> Floats:
        """The derivative of the log-likelihood by each word's predictor."""
        return self.weight / dispersion * (self.outcome - mean)

    def curvature(self, mean: Floats, dispersion: float) -> Floats:
        """Its second derivative, negated."""
        return self.weight / dispersion * self.link.slope(mean)

    @cached_property
    def transposed(self) -> csc_array:
        return self.design.T

    @cached_property
    def by_group(self) -> csr_array:
        """Shape (groups, words), of ones."""
        size = len(self.group)
        return csc_array((np.ones(size), self.group, np.arange(size + 1)), (self.groups, size)).tocsr()

    @cached_property
    def group_sizes(self) -> Floats:
        return np.asarray(self.by_group @ np.broadcast_to(self.weight, len(self.group)))

    @cached_property
    def precision(self) -> Floats:
        return np.asarray(
            np.append(_CONSTANT_SD, np.broadcast_to(self.prior_sd, self.design.shape[1])[1:]) ** -2
        )


@dataclass(frozen=True, eq=False)
class Fit:
    coefficients: Floats
    intercepts: Floats
    variance: float
    """Of the intercepts."""
    dispersion: float = 1.0

    def predictor(self, problem: Problem) -> Floats:
        return np.asarray(problem.design @ self.coefficients + self.intercepts[problem.group])


class Hessian:
    """Of the negative log-posterior, in the coefficients and the intercepts together."""

    def __init__(self, problem: Problem, curvature: Floats, variance: float) -> None:
        design, schur = problem.design, np.diag(problem.precision)
        self.weight, self.diagonal = curvature, problem.by_group @ curvature + 1 / variance
        starts, terms = np.zeros(problem.groups + 1, np.int32), np.empty(design.nnz, np.int32)
        sums = np.empty(design.nnz)
        cross = Sparse(starts.view(np.uint32), terms.view(np.uint32), sums)
        _add_schur(schur, cross, Sparse.of(design), Sparse.of(problem.by_group), curvature, self.diagonal)
        self._cross = csr_array((sums, terms, starts), (problem.groups, len(schur)))
        self._factor = cho_factor(schur, lower=True, check_finite=False)

    def solve(self, for_coefficients: Floats, for_intercepts: Floats) -> tuple[Floats, Floats]:
        """The coefficients and the intercepts, with a column for each right-hand side."""
        diagonal = self.diagonal[:, np.newaxis]
        reduced = for_coefficients - self._cross.T @ (for_intercepts / diagonal)
        coefficients = cho_solve(self._factor, reduced, check_finite=False)
        return coefficients, (for_intercepts - self._cross @ coefficients) / diagonal

    def whitened(self, rows: Floats) -> Floats:
        """Rows over the terms, turned so that their squared length is their quadratic form in the inverse."""
        return np.asarray(solve_triangular(self._factor[0], rows.T, lower=True, check_finite=False).T)


@njit()
def _add_schur(
    schur: Floats, cross: Sparse, design: Sparse, groups: Sparse, weight: Floats, diagonal: Floats
) -> None:
    """Add X'WX, less what the intercepts explain, to the lower triangle. Each word's terms must ascend.

    Each row of `cross` gets the sum of a group's rows of WX.
    """
    sums, end = np.zeros(len(schur)), 0
    for group in range(len(diagonal)):
        start, words = end, groups.columns[groups.starts[group] : groups.starts[group + 1]]
        for word in words:
            first, last = design.starts[word], design.starts[word + 1]
            own, values = design.columns[first:last], design.entries[first:last]
            share = weight[word] - (len(words) == 1) * weight[word] ** 2 / diagonal[group]
            for place in range(len(own) * (weight[word] > 0)):
                row, weighted = own[place], share * values[place]
                for other in range(place + 1):
                    schur[row, own[other]] += weighted * values[other]
                cross.columns[end] = row
                end += sums[row] == 0
                sums[row] += weight[word] * values[place]
        met, cross.starts[group + 1] = cross.columns[start:end], end
        for place in range(len(met) * (len(words) > 1)):
            share = sums[met[place]] / diagonal[group]
            for other in range(place + 1):
                row, column = max(met[place], met[other]), min(met[place], met[other])
                schur[row, column] -= share * sums[met[other]]
        for place in range(len(met)):
            cross.entries[start + place], sums[met[place]] = sums[met[place]], 0


def fit(problem: Problem, start: Fit | None = None, *, fixed_variance: bool = False) -> Fit:
    """The posterior mode, by Newton's method with a Hessian that is kept while the fit moves little.

    The variance is the penalised quasi-likelihood estimate (Breslow and Clayton 1993).
    """
    link, precision = problem.link, problem.precision
    if start is None:
        constant = link.predictor(float(problem.outcome.mean()))
        start = Fit(np.append(constant, np.zeros(len(precision) - 1)), np.zeros(problem.groups), 0.3)
    current, predictor, drift = start, start.predictor(problem), np.inf
    for step in range(_MAX_STEPS):
        mean = link.mean(predictor)
        variance, dispersion = current.variance, _next_dispersion(problem, current, mean)
        residual, curvature = problem.score(mean, dispersion), problem.curvature(mean, dispersion)
        score = np.bincount(problem.group, residual, problem.groups)
        if step and not fixed_variance:
            weight = problem.by_group @ curvature
            variance = _next_variance(variance, score + weight * current.intercepts, weight)
        change = abs(np.log(variance / current.variance)) + abs(np.log(dispersion / current.dispersion))
        drift += 2 * change
        if drift > _STALE_AFTER:
            hessian, drift = Hessian(problem, curvature, variance), 0.0
        steps = hessian.solve(
            (problem.transposed @ residual - precision * current.coefficients)[:, np.newaxis],
            (score - current.intercepts / variance)[:, np.newaxis],
        )
        coefficients, intercepts = (each[:, 0] for each in steps)
        shift = problem.design @ coefficients + intercepts[problem.group]
        largest = float(np.abs(shift).max())
        # A full step from far away can overshoot on a small level.
        size = _MAX_STEP / max(largest, _MAX_STEP)
        current = Fit(
            current.coefficients + size * coefficients,
            current.intercepts + size * intercepts,
            variance,
            dispersion,
        )
        predictor, drift = predictor + size * shift, drift + size * largest
        if max(largest, change) < _TOLERANCE and (step or fixed_variance):
            break
    return current


def _next_dispersion(problem: Problem, current: Fit, mean: Floats) -> float:
    """An intercept takes a part of a degree of freedom, by how little it is shrunk (Schall 1991)."""
    residual, signal = problem.outcome - mean, current.variance / current.dispersion * problem.group_sizes
    freedom = problem.group_sizes.sum() - np.sum(signal / (1 + signal)) - len(current.coefficients)
    return problem.link.dispersion(float(problem.weight * residual @ residual), float(freedom))


def _next_variance(variance: float, signal: Floats, weight: Floats) -> float:
    """One step of Fisher scoring, where `signal / weight` is a group's intercept as its own words give it."""
    shrunk = 1 + variance * weight
    step = np.sum((signal / shrunk) ** 2 - weight / shrunk) / np.sum((weight / shrunk) ** 2)
    return float(np.clip(variance + step, *_VARIANCE_RANGE))

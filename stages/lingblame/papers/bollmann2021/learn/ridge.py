"""Ridge-penalised logistic regression on patterns: an additive learner, which cannot memorise them.

It is the model of scikit-learn's `LogisticRegression(class_weight="balanced")`, which the tests compare it
with. An output needs 45 fits, and tests/benchmarks/forest_speed.py shows what they would cost there.
"""

import math

import numpy as np
from numpy.typing import NDArray

from lingblame.papers.bollmann2021.learn.dataset import Dataset, balanced_weights
from lingblame.support.arrays import Bools, Floats, Ints, unpack_bits
from lingblame.support.compiling import njit

# scikit-learn's default, C = 1. The intercept is not penalised.
PENALTY = 1.0
_TOLERANCE = 1e-7

_Places = NDArray[np.uint32]


def ridge_scores(data: Dataset, subset: Bools, fold: Ints) -> dict[str, float]:
    """Held-out `f1` and `auc`, each the mean over the folds.

    F1 also rewards flagging many tokens, so it can fall when a learner finds a small group that holds
    many errors. The area under the ROC curve has no threshold, and rises.
    """
    _, counts, logits = _cross_validate(data, subset, fold)
    right, wrong, flagged = counts[:, 0], counts[:, 1], logits > 0
    f1 = 2 * (wrong * flagged).sum(axis=1) / ((right + wrong) * flagged + wrong).sum(axis=1)
    return {"f1": float(f1.mean()), "auc": float(np.mean(list(map(_auc, logits, right, wrong))))}


def held_out_logits(data: Dataset, subset: Bools, fold: Ints) -> Floats:
    """Predict each token from the other folds, with balanced class weights as in the forest."""
    pattern, _, logits = _cross_validate(data, subset, fold)
    return logits[fold, pattern]


def _cross_validate(data: Dataset, subset: Bools, fold: Ints) -> tuple[Ints, Ints, Floats]:
    """Each token's pattern; the tokens by fold, label and pattern; and the logits by fold and pattern."""
    patterns, merged = data.patterns.within(subset)
    pattern, size, folds = merged[data.pattern], patterns.shape[1], int(fold.max()) + 1
    cell = (2 * fold + data.is_error) * size + pattern
    counts = np.bincount(cell, minlength=2 * folds * size).reshape(folds, 2, size)
    design = np.ones((size, 1 + int(subset.sum())), dtype=np.bool_)
    design[:, 1:] = unpack_bits(patterns)[:, np.flatnonzero(subset)]
    rows, columns = np.divmod(np.flatnonzero(design), design.shape[1])
    sparse = np.searchsorted(rows, np.arange(size + 1)).astype(np.uint32), columns.astype(np.uint32)
    logits, coefficients = np.empty((folds, size)), np.zeros(design.shape[1])
    for held_out, train in enumerate(counts.sum(axis=0) - counts):
        weights = np.array(balanced_weights(data.is_error[fold != held_out]))
        # The optimum is unique, so starting from the last fold's saves steps and leaks nothing.
        coefficients = _fit(sparse, train * weights[:, np.newaxis], coefficients)
        logits[held_out] = np.bincount(rows, coefficients[columns])
    # Rounding keeps the last digits of a sum from breaking ties.
    return pattern, counts, logits.round(6)


def _auc(logit: Floats, right: Ints, wrong: Ints) -> float:
    """The chance that a wrong token outranks a correct one, with ties counted half."""
    present = right + wrong > 0
    _, level = np.unique(logit[present], return_inverse=True)
    right, wrong = np.bincount(level, right[present]), np.bincount(level, wrong[present])
    return float(wrong @ (np.cumsum(right) - right / 2) / (wrong.sum() * right.sum()))


def _fit(sparse: tuple[_Places, _Places], masses: Floats, coefficients: Floats) -> Floats:
    """Newton's method. A step is halved until it lowers the loss."""
    loss, gradient, hessian = _derivatives(*sparse, masses, coefficients)
    while True:
        step = np.linalg.solve(hessian, gradient)
        if gradient @ step < _TOLERANCE * loss:
            return np.asarray(coefficients - step)
        while (lowered := _derivatives(*sparse, masses, coefficients - step))[0] > loss:
            step = step / 2
        coefficients, (loss, gradient, hessian) = coefficients - step, lowered


@njit(error_model="numpy", nogil=True)
def _derivatives(
    starts: _Places, columns: _Places, masses: Floats, coefficients: Floats
) -> tuple[float, Floats, Floats]:
    """The penalised loss, its gradient and its Hessian.

    Pattern `p` has a 1 in the ascending `columns[starts[p] : starts[p + 1]]`, and the weights `masses[:, p]`
    of correct and of wrong tokens. Column 0 is the intercept.
    """
    size = len(coefficients)
    loss, gradient, hessian = 0.0, np.zeros(size), np.zeros((size, size))
    for pattern in range(len(starts) - 1):
        start, end = starts[pattern], starts[pattern + 1]
        wrong, total = masses[1, pattern], masses[0, pattern] + masses[1, pattern]
        if total == 0:
            continue
        logit = 0.0
        for entry in range(start, end):
            logit += coefficients[columns[entry]]
        odds = math.exp(-abs(logit))
        loss += total * (max(logit, 0.0) + math.log(1 + odds)) - wrong * logit
        slope = total * (1.0 if logit > 0 else odds) / (1 + odds) - wrong
        curvature = total * odds / (1 + odds) ** 2
        for entry in range(start, end):
            gradient[columns[entry]] += slope
            for other in range(entry, end):
                hessian[columns[entry], columns[other]] += curvature
    for column in range(1, size):
        loss += PENALTY * coefficients[column] ** 2 / 2
        gradient[column] += PENALTY * coefficients[column]
        hessian[column, column] += PENALTY
        for row in range(column):
            hessian[column, row] = hessian[row, column]
    return loss, gradient, hessian

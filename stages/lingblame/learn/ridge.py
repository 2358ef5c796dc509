"""Ridge-penalised logistic regression on patterns: an additive learner, which cannot memorise them."""

import numpy as np
from scipy.special import expit

from lingblame.arrays import Bools, Floats, Ints
from lingblame.learn.dataset import Dataset, balanced_weights, distinct_patterns, pack
from lingblame.learn.validation import Predictions

# scikit-learn's default, C = 1. The intercept is not penalised.
PENALTY = 1.0
_TOLERANCE = 1e-7


def ridge_scores(data: Dataset, subset: Bools, fold: Ints) -> dict[str, float]:
    """Held-out `f1` and `auc`, each the mean over the folds.

    F1 also rewards flagging many tokens, so it can fall when a learner finds a small group that holds
    many errors. The area under the ROC curve has no threshold, and rises.
    """
    logit = held_out_logits(data, subset, fold)
    areas = [_auc(logit[fold == each], data.is_error[fold == each]) for each in range(int(fold.max()) + 1)]
    f1 = Predictions((logit > 0)[np.newaxis], fold).f1(data.is_error)[0]
    return {"f1": float(f1), "auc": float(np.mean(areas))}


def held_out_logits(data: Dataset, subset: Bools, fold: Ints) -> Floats:
    """Predict each fold from the others, with balanced class weights as in the forest."""
    rows = data.rows[:, subset]
    first, pattern_of_row = distinct_patterns(pack(rows))
    design = np.column_stack([np.ones(len(first)), rows[first]])
    pattern = pattern_of_row[data.row]
    logit = np.empty(len(pattern))
    coefficients = np.zeros(design.shape[1])
    for held_out in range(int(fold.max()) + 1):
        train = fold != held_out
        labels = data.is_error[train]
        counts = np.bincount(2 * pattern[train] + labels, minlength=2 * len(first)).reshape(-1, 2)
        right, wrong = (counts * balanced_weights(labels)).T
        # The optimum is unique, so starting from the last fold's saves steps and leaks nothing.
        coefficients = _fit(design, right, wrong, coefficients)
        logit[~train] = (design @ coefficients)[pattern[~train]]
    # Rounding keeps the last digits of a sum from breaking ties.
    return logit.round(6)


def _auc(logit: Floats, is_error: Bools) -> float:
    """The chance that a wrong token outranks a correct one, with ties counted half."""
    _, level = np.unique(logit, return_inverse=True)
    wrong, right = np.bincount(level, is_error), np.bincount(level, ~is_error)
    return float(wrong @ (np.cumsum(right) - right / 2) / (wrong.sum() * right.sum()))


def _fit(design: Floats, right: Floats, wrong: Floats, coefficients: Floats) -> Floats:
    """Newton's method. A step is halved until it lowers the loss."""
    total = right + wrong
    penalty = np.append(0, np.full(design.shape[1] - 1, PENALTY))

    def loss(candidate: Floats) -> float:
        logit = design @ candidate
        return float(total @ np.logaddexp(0, logit) - wrong @ logit + penalty @ candidate**2 / 2)

    current = loss(coefficients)
    while True:
        probability = expit(design @ coefficients)
        gradient = (total * probability - wrong) @ design + penalty * coefficients
        scaled = design * np.sqrt(total * probability * (1 - probability))[:, np.newaxis]
        step = np.linalg.solve(scaled.T @ scaled + np.diag(penalty), gradient)
        if gradient @ step < _TOLERANCE * current:
            return np.asarray(coefficients - step)
        while (lowered := loss(coefficients - step)) > current:
            step = step / 2
        coefficients, current = coefficients - step, lowered

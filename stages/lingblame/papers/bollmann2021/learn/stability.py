"""Randomised logistic regression with stability selection (Meinshausen and Bühlmann 2010).

Bollmann and Søgaard (2021, section 4.3) name this learner but give no settings. Half-samples, the weakness
and the threshold follow Meinshausen and Bühlmann; the size of the penalty is our choice.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.linear_model import LogisticRegression

from lingblame.papers.bollmann2021.learn.validation import Dataset
from lingblame.papers.bollmann2021.settings import ClassifierSettings
from lingblame.support.arrays import Bools, Floats, Ints
from lingblame.support.errors import LingblameError

RESAMPLES = 100
THRESHOLD = 0.6
# In each resample, each feature has an even chance of its penalty being divided by this.
_WEAKNESS = 0.5
# The penalty in standard errors of a feature's score statistic. It thus means the same for every corpus
# size, error rate and feature frequency, whereas a fixed C lets more noise through as a corpus grows.
_PENALTY = 1.5
# liblinear penalises the intercept like a feature; a large constant column makes that negligible.
_INTERCEPT_SCALING = 1000.0
# Before scikit-learn 1.8, `l1_ratio` alone is ignored, and the penalty stays L2.
_L1 = {"penalty": "l1"} if LogisticRegression().get_params().get("penalty") == "l2" else {"l1_ratio": 1}


def selection_frequencies(x: Bools, y: Bools, seed: int, resamples: int = RESAMPLES) -> Floats:
    """For each feature, the share of half-samples in which a randomised lasso selects it.

    `x` is [tokens, features] and `y` [tokens]. Columns that are equal, or each other's negation, enter as one
    and share its frequency: apart, they would split the selections. With one class only, all are 0.
    """
    if resamples < 1:
        raise LingblameError(f"stability selection needs at least one resample, not {resamples}")
    if y.all() or not y.any() or not x.shape[1]:
        return np.zeros(x.shape[1])
    cells = _Cells.of(x, y)
    kept, column = _distinct_rows((cells.x ^ cells.x[0]).T)
    design = csr_matrix(cells.x[:, kept], dtype=np.float64)
    rng = np.random.default_rng(seed)
    selected = np.zeros(len(kept))
    for _ in range(resamples):
        selected += _select(design, cells.y, _half_sample(cells, rng), rng)
    return selected[column] / resamples


def fit_predict(
    x_train: Bools,
    y_train: Bools,
    x_test: Bools,
    seed: int,
    resamples: int = RESAMPLES,
    threshold: float = THRESHOLD,
) -> Bools:
    """Predict with a class-balanced logistic regression on the features that are stable in training.

    Where none is stable, no token is predicted to be an error, unless every training token is one.
    """
    if not 0 < threshold <= 1:
        raise LingblameError(f"the threshold of stability selection must lie in (0, 1], not {threshold}")
    stable = selection_frequencies(x_train, y_train, seed, resamples) >= threshold
    if not stable.any() or not len(x_test):
        return np.full(len(x_test), y_train.all())
    cells = _Cells.of(x_train[:, stable], y_train)
    class_size = np.bincount(y_train)[cells.y.astype(np.int64)]
    model = LogisticRegression(solver="newton-cholesky")
    model.fit(
        cells.x.astype(np.float64), cells.y, sample_weight=cells.count * len(y_train) / (2 * class_size)
    )
    return np.asarray(model.predict(x_test[:, stable]), dtype=np.bool_)


@dataclass(frozen=True)
class _Cells:
    """The distinct pairs of feature row and label, and how many tokens have each."""

    x: Bools
    y: Bools
    count: Ints

    @classmethod
    def of(cls, x: Bools, y: Bools) -> "_Cells":
        first, cell = _distinct_rows(np.column_stack([x, y]))
        return cls(x[first], y[first], np.bincount(cell))


def _distinct_rows(rows: Bools) -> tuple[Ints, Ints]:
    """The index of one row of each kind, and the kind of each row."""
    packed = np.ascontiguousarray(np.packbits(rows, axis=1))
    _, first, kind = np.unique(
        packed.view(f"V{packed.shape[1]}").ravel(), return_index=True, return_inverse=True
    )
    return first, kind


def _half_sample(cells: _Cells, rng: np.random.Generator) -> Ints:
    """Draw half of each class's tokens without replacement, as a count for each cell."""
    count = np.zeros_like(cells.count)
    for members in (cells.y, ~cells.y):
        available = cells.count[members]
        count[members] = rng.multivariate_hypergeometric(available, (available.sum() + 1) // 2)
    return count


def _select(design: csr_matrix, y: Bools, count: Ints, rng: np.random.Generator) -> Bools:
    """The features that one randomised L1 fit on standardised columns keeps."""
    size, errors = count.sum(), count[y].sum()
    share = design.T @ count / size
    deviation = np.sqrt(share * (1 - share))
    weight = rng.choice([_WEAKNESS, 1.0], len(share))
    scale = np.divide(weight, deviation, out=np.zeros_like(weight), where=deviation > 0)
    drawn = count > 0
    scaled = design[drawn]
    scaled.data *= scale[scaled.indices]
    model = LogisticRegression(
        C=1 / (_PENALTY * np.sqrt(errors * (size - errors) / size)),
        solver="liblinear",
        intercept_scaling=_INTERCEPT_SCALING,
        random_state=int(rng.integers(2**31)),
        **_L1,
    )
    model.fit(scaled, y[drawn], sample_weight=count[drawn])
    return np.asarray(model.coef_[0] != 0)


def predict(
    data: Dataset, train: Ints, test: Ints, subsets: Sequence[Bools], settings: ClassifierSettings, seed: int
) -> Bools:
    """`settings.trees` is the number of half-samples, which take the place of the forest's bags."""
    x_train, x_test, labels = data.rows[data.row[train]], data.rows[data.row[test]], data.is_error[train]
    return np.array(
        [
            fit_predict(x_train[:, subset], labels, x_test[:, subset], seed, settings.trees)
            for subset in subsets
        ]
    )

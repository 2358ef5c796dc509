"""The `stability` engine: the paper's alternative learner, behind the forest's interface."""

from collections.abc import Sequence

import numpy as np

from lingblame.papers.bollmann2021.learn.dataset import Dataset
from lingblame.papers.bollmann2021.learn.settings import ClassifierSettings
from lingblame.papers.bollmann2021.learn.stability import fit_predict
from lingblame.support.arrays import Bools, Ints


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

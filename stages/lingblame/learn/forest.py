"""The default engine: the paper's random forest on patterns, through `learn.kernel`."""

from collections.abc import Sequence

import numpy as np

from lingblame.arrays import Bools, Ints
from lingblame.learn import kernel
from lingblame.learn.dataset import Dataset, balanced_weights, distinct_patterns, pack
from lingblame.learn.settings import ClassifierSettings
from lingblame.seeds import derive_seed


def predict(
    data: Dataset, train: Ints, test: Ints, subsets: Sequence[Bools], settings: ClassifierSettings, seed: int
) -> Bools:
    """Fit one forest for each subset of features. All share their bootstrap samples."""
    full, pattern = data.patterns
    train_patterns, test_patterns = pattern[train], pattern[test]
    labels = data.is_error[train]
    tallies = kernel.bootstrap(
        train_patterns, labels, full.shape[1], settings.trees, derive_seed(seed, "bags")
    )
    weights, tree_seed = balanced_weights(labels), derive_seed(seed, "trees")
    predictions = np.empty((len(subsets), len(test)), dtype=np.bool_)
    for index, subset in enumerate(subsets):
        masked = full & pack(subset[np.newaxis])
        first, merged = distinct_patterns(masked)
        patterns, asked = np.ascontiguousarray(masked[:, first]), merged[test_patterns]
        wanted = np.zeros(len(first), dtype=np.bool_)
        wanted[asked] = True
        features = np.flatnonzero(subset)
        predictions[index] = kernel.vote(patterns, merged, tallies, wanted, features, weights, tree_seed)[
            asked
        ]
    return predictions

"""The default engine: the paper's random forest on patterns, through `learn.kernel`."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from lingblame.papers.bollmann2021.learn import kernel
from lingblame.papers.bollmann2021.learn.dataset import Dataset, balanced_weights
from lingblame.papers.bollmann2021.learn.settings import ClassifierSettings
from lingblame.support.arrays import Bools, Ints
from lingblame.support.hashes import derive_seed

# A bootstrap depends on nothing but the number of tokens, so permutations and systems share it.
_shared_bootstrap = lru_cache(maxsize=12)(kernel.bootstrap)
_MOST_SHARED_BYTES = 20_000_000


def predict(
    data: Dataset, train: Ints, test: Ints, subsets: Sequence[Bools], settings: ClassifierSettings, seed: int
) -> Bools:
    """Fit one forest for each subset of features. All share their bootstrap samples."""
    labels, test_patterns = data.is_error[train], data.pattern[test]
    bootstrap = _shared_bootstrap if len(train) * settings.trees <= _MOST_SHARED_BYTES else kernel.bootstrap
    drawn = bootstrap(len(train), settings.trees, derive_seed(seed, "bags"))
    counts = kernel.count_drawn(drawn, data.pattern[train], labels, len(data.patterns.first))
    weights, tree_seed = balanced_weights(labels), derive_seed(seed, "trees")
    predictions = np.empty((len(subsets), len(test)), dtype=np.bool_)
    for index, subset in enumerate(subsets):
        patterns, merged = data.patterns.within(subset)
        asked = merged[test_patterns]
        wanted = np.zeros(patterns.shape[1], dtype=np.bool_)
        wanted[asked] = True
        flagged = kernel.vote(patterns, merged, counts, wanted, np.flatnonzero(subset), weights, tree_seed)
        predictions[index] = flagged[asked]
    return predictions

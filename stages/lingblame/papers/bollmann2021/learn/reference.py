"""The `sklearn` engine: the paper's forest, bagged from scikit-learn's trees.

`RandomForestClassifier` itself would not do: scikit-learn 1.9 draws its bootstrap by class weight, where
the paper's 0.23 drew it uniformly and weighted the classes inside the trees.
"""

from collections.abc import Sequence

import numpy as np
from sklearn.tree import DecisionTreeClassifier

from lingblame.papers.bollmann2021.learn.forest import TIE
from lingblame.papers.bollmann2021.learn.validation import Dataset, balanced_weights
from lingblame.papers.bollmann2021.settings import ClassifierSettings
from lingblame.support.arrays import Bools, Ints, distinct_patterns, pack_bits


def predict(
    data: Dataset, train: Ints, test: Ints, subsets: Sequence[Bools], settings: ClassifierSettings, seed: int
) -> Bools:
    # Equal tokens become one weighted row, which gives the same tree sooner.
    first, pattern = distinct_patterns(pack_bits(data.rows))
    cells, cell = np.unique(2 * pattern[data.row[train]] + data.is_error[train], return_inverse=True)
    asked, answer = np.unique(pattern[data.row[test]], return_inverse=True)
    labels = cells % 2
    class_weight = np.array(balanced_weights(data.is_error[train]))[labels]
    shares = np.zeros((len(subsets), len(asked)))
    for index, subset in enumerate(subsets):
        # A constant column stands in for an empty subset, which scikit-learn refuses.
        rows = data.rows[first][:, subset] if subset.any() else np.zeros((len(first), 1))
        x_train, x_test = rows[cells // 2].astype(np.float32), rows[asked].astype(np.float32)
        random = np.random.default_rng(seed)
        for _ in range(settings.trees):
            drawn = np.bincount(random.choice(cell, len(cell)), minlength=len(cells))
            tree = DecisionTreeClassifier(max_features="sqrt", random_state=int(random.integers(2**31)))
            tree.fit(x_train, labels, sample_weight=drawn * class_weight, check_input=False)
            shares[index] += tree.predict_proba(x_test, check_input=False)[:, 1]
    return shares[:, answer] / settings.trees > 0.5 + TIE

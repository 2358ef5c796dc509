"""The classifier's data, and its cross-validation and fits on all tokens, with any engine."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from importlib import import_module

import numpy as np

from lingblame.papers.bollmann2021.settings import ClassifierSettings
from lingblame.support.arrays import Bits, Bools, Floats, Ints, distinct_patterns, pack_bits
from lingblame.support.files import derive_seed


class Patterns:
    """The distinct rows of a feature matrix, with all features and with subsets of them.

    Folds and permutations move tokens between the same rows, so they share this.
    """

    def __init__(self, packed: Bits) -> None:
        self.first, self.of_row = distinct_patterns(packed)
        self._packed = packed[:, self.first]
        self._subsets: dict[bytes, tuple[Bits, Ints]] = {}

    def within(self, subset: Bools) -> tuple[Bits, Ints]:
        """The patterns that stay distinct in a subset of features, and which each full one becomes."""
        if (key := subset.tobytes()) not in self._subsets:
            masked = self._packed & pack_bits(subset[np.newaxis])
            first, merged = distinct_patterns(masked)
            self._subsets[key] = np.ascontiguousarray(masked[:, first]), merged
        return self._subsets[key]


@lru_cache(maxsize=4)
def _shared_patterns(packed: bytes, words: int) -> Patterns:
    """The outputs of a corpus mostly keep the same features after pruning."""
    return Patterns(np.frombuffer(packed, np.uint64).reshape(words, -1))


@dataclass(frozen=True)
class Dataset:
    """Token `t` has the features `rows[row[t]]`."""

    rows: Bools
    """Shape (rows, features)."""
    row: Ints
    is_error: Bools
    sentence: Ints
    known_patterns: Patterns | None = None
    """Those of `rows`, where another dataset has worked them out."""

    @cached_property
    def patterns(self) -> Patterns:
        if self.known_patterns:
            return self.known_patterns
        packed = pack_bits(self.rows)
        return _shared_patterns(packed.tobytes(), len(packed))

    @cached_property
    def pattern(self) -> Ints:
        """The full pattern of each token."""
        return self.patterns.of_row[self.row]


def balanced_weights(is_error: Bools) -> tuple[float, float]:
    """The weights of a correct and of a wrong token that give both classes half of the total."""
    errors = int(is_error.sum())
    return len(is_error) / (2 * (len(is_error) - errors)), len(is_error) / (2 * errors)


# Each module has `predict(data, train, test, subsets, settings, seed)`, of shape (subsets, test tokens).
ENGINES = {
    "numba": "lingblame.papers.bollmann2021.learn.forest",
    "sklearn": "lingblame.papers.bollmann2021.learn.reference",
    "stability": "lingblame.papers.bollmann2021.learn.stability",
}


@dataclass(frozen=True)
class Predictions:
    """Which tokens the classifier takes for errors, with each subset of features."""

    flagged: Bools
    """Shape (subsets, tokens)."""
    fold: Ints
    """The fold in which each token was predicted; all 0 for a fit on all tokens."""

    def f1(self, is_error: Bools) -> Floats:
        """For each subset, the F1 of the error class: the mean over the folds."""
        per_fold = []
        for fold in range(int(self.fold.max()) + 1):
            inside = self.fold == fold
            truth = is_error & inside
            hits, flags = (
                np.array([np.count_nonzero(each) for each in self.flagged & marks])
                for marks in (truth, inside)
            )
            per_fold.append(2 * hits / (flags + np.count_nonzero(truth)))
        return np.asarray(np.mean(per_fold, axis=0))

    def has_silent_fold(self) -> bool:
        """Whether, with some subset, no token of some fold is taken for an error."""
        return not all(self.flagged[:, self.fold == fold].any(axis=1).all() for fold in np.unique(self.fold))


def assign_folds(data: Dataset, settings: ClassifierSettings) -> Ints:
    """Unshuffled folds, each with a like share of the errors.

    By token, each class is cut into consecutive runs, as scikit-learn's `StratifiedKFold` does. By
    sentence, the text is cut into runs of whole sentences that hold like numbers of errors.
    """
    if settings.fold_by == "sentence":
        errors = np.bincount(data.sentence, data.is_error)
        before = np.cumsum(errors) - errors
        runs: Ints = np.minimum(before * settings.folds // errors.sum(), settings.folds - 1).astype(np.int64)
        return runs[data.sentence]
    fold = np.empty(len(data.is_error), dtype=np.int64)
    dealt = 0
    for label in (data.is_error[0], not data.is_error[0]):
        tokens = np.flatnonzero(data.is_error == label)
        fold[tokens] = np.sort((dealt + np.arange(len(tokens))) % settings.folds)
        dealt += len(tokens)
    return fold


def why_unlearnable(data: Dataset, settings: ClassifierSettings) -> str | None:
    """The reason why no classifier can be judged on these tokens, if there is one."""
    errors, needed = int(data.is_error.sum()), 2 * settings.folds
    for count, kind in ((errors, "wrong"), (len(data.is_error) - errors, "correct")):
        if count < needed:
            return f"too few {kind} tokens: {count}, where {settings.folds} folds need {needed}"
    cells = np.bincount(2 * assign_folds(data, settings) + data.is_error, minlength=2 * settings.folds)
    if not cells.all():
        return f"too few sentences with wrong and with correct tokens for {settings.folds} folds"
    return None


def cross_validate(
    data: Dataset, subsets: Sequence[Bools], settings: ClassifierSettings, seed: int
) -> Predictions:
    engine = import_module(ENGINES[settings.engine])
    folds = assign_folds(data, settings)
    flagged = np.empty((len(subsets), len(folds)), dtype=np.bool_)
    for fold in range(settings.folds):
        train, test = np.flatnonzero(folds != fold), np.flatnonzero(folds == fold)
        flagged[:, test] = engine.predict(
            data, train, test, subsets, settings, derive_seed(seed, "fold", fold)
        )
    return Predictions(flagged, folds)


def fit_all(data: Dataset, subsets: Sequence[Bools], settings: ClassifierSettings, seed: int) -> Predictions:
    """Train on all tokens and predict the same tokens, as Eq. 2 of Bollmann and Søgaard (2021) does."""
    engine = import_module(ENGINES[settings.engine])
    tokens = np.arange(len(data.row))
    flagged = engine.predict(data, tokens, tokens, subsets, settings, derive_seed(seed, "all"))
    return Predictions(flagged, np.zeros_like(tokens))


def dummy_f1(error_rate: float) -> dict[str, float]:
    """The expected F1 of classifiers that see no feature."""
    always = 2 * error_rate / (1 + error_rate)
    return {
        "f1_always": always,
        "f1_majority": always if error_rate > 0.5 else 0.0,
        "f1_stratified": error_rate,
        "f1_uniform": error_rate / (error_rate + 0.5),
    }

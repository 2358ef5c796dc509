"""Labelled tokens, in the form that the learners take."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from lingblame.support.arrays import Bits, Bools, Ints, distinct_patterns, pack_bits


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

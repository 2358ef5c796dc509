"""Labelled tokens, in the form that the learners take."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from lingblame.arrays import Bits, Bools, Ints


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
            masked = self._packed & pack(subset[np.newaxis])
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
        packed = pack(self.rows)
        return _shared_patterns(packed.tobytes(), len(packed))

    @cached_property
    def pattern(self) -> Ints:
        """The full pattern of each token."""
        return self.patterns.of_row[self.row]


def pack(rows: Bools) -> Bits:
    """Shape (words, rows): feature `f` is bit `f % 64` of word `f // 64`."""
    padded = np.zeros((len(rows), max(-(-rows.shape[1] // 64), 1) * 64), dtype=np.bool_)
    padded[:, : rows.shape[1]] = rows
    return np.ascontiguousarray(np.packbits(padded, axis=1, bitorder="little").view("<u8").T)


def unpack(packed: Bits) -> Bools:
    """Shape (rows, 64 features for each word)."""
    as_bytes = np.ascontiguousarray(packed.T).view(np.uint8)
    return np.unpackbits(as_bytes, axis=1, bitorder="little").view(np.bool_)


def distinct_patterns(packed: Bits) -> tuple[Ints, Ints]:
    """Return one column of `packed` for each distinct pattern, and the pattern of each column."""
    order = np.lexsort(packed)
    ordered = packed[:, order]
    is_new = np.concatenate([[True], (ordered[:, 1:] != ordered[:, :-1]).any(axis=0)])
    pattern = np.empty(len(order), dtype=np.int64)
    pattern[order] = np.cumsum(is_new) - 1
    return order[is_new], pattern


def balanced_weights(is_error: Bools) -> tuple[float, float]:
    """The weights of a correct and of a wrong token that give both classes half of the total."""
    errors = int(is_error.sum())
    return len(is_error) / (2 * (len(is_error) - errors)), len(is_error) / (2 * errors)

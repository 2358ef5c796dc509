"""Labelled tokens, in the form that the learners take."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from lingblame.arrays import Bits, Bools, Ints


@dataclass(frozen=True)
class Dataset:
    """Token `t` has the features `rows[row[t]]`."""

    rows: Bools
    """Shape (rows, features)."""
    row: Ints
    is_error: Bools
    sentence: Ints

    @cached_property
    def patterns(self) -> tuple[Bits, Ints]:
        """The distinct rows, packed, and the pattern of each token. All folds share them."""
        packed = pack(self.rows)
        first, pattern_of_row = distinct_patterns(packed)
        return packed[:, first], pattern_of_row[self.row]


def pack(rows: Bools) -> Bits:
    """Shape (words, rows): feature `f` is bit `f % 64` of word `f // 64`."""
    padded = np.zeros((len(rows), max(-(-rows.shape[1] // 64), 1) * 64), dtype=np.bool_)
    padded[:, : rows.shape[1]] = rows
    return np.ascontiguousarray(np.packbits(padded, axis=1, bitorder="little").view("<u8").T)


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

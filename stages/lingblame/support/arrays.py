"""The array types that pass between modules, and the operations on them that NumPy lacks."""

import io
import unicodedata
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Bools = NDArray[np.bool_]
Ints = NDArray[np.int64]
Floats = NDArray[np.float64]
Bits = NDArray[np.uint64]
# Python strings in an object array: fixed-width arrays drop trailing NULs and pad to the longest word.
Strings = NDArray[Any]
# An unsigned index needs no check for counting from the end.
Indices = NDArray[np.uint32]


class Sparse(NamedTuple):
    """A CSR matrix, for compiled code. Row `r` lies from `starts[r]` to `starts[r + 1]`."""

    starts: Indices
    columns: Indices
    entries: Floats

    @classmethod
    def of(cls, matrix: Any) -> "Sparse":
        starts, columns = (
            np.asarray(each, np.int32).view(np.uint32) for each in (matrix.indptr, matrix.indices)
        )
        return cls(starts, columns, matrix.data)


def strings(values: Sequence[str | None]) -> Strings:
    return np.fromiter(values, object, len(values))


def map_distinct(function: Callable[[str], str], values: Strings) -> Strings:
    """Apply `function` to a column, once for each distinct value."""
    items = values.tolist()
    mapped = {value: function(value) for value in set(items)}
    return np.fromiter(map(mapped.__getitem__, items), object, len(items))


def composed_cells(values: Strings) -> Strings:
    """In Unicode's form NFC, in which canonically equivalent strings are equal."""
    if unicodedata.is_normalized("NFC", "\t".join(values.tolist())):
        return values
    return map_distinct(partial(unicodedata.normalize, "NFC"), values)


def is_among(values: Strings, choices: frozenset[str]) -> Bools:
    return np.fromiter(map(choices.__contains__, values.tolist()), dtype=np.bool_, count=len(values))


def pack_array(values: NDArray[Any]) -> bytes:
    """Numbers in NumPy's file format, with integers in the narrowest type that holds them."""
    if values.dtype.kind == "i" and values.size:
        values = values.astype(np.min_scalar_type(-int(np.abs(values).max()) - 1))
    file = io.BytesIO()
    np.save(file, np.ascontiguousarray(values), allow_pickle=False)
    return file.getvalue()


def unpack_array(data: bytes) -> NDArray[Any]:
    values = np.load(io.BytesIO(data), allow_pickle=False)
    return np.asarray(values, dtype=np.int64 if values.dtype.kind == "i" else None)


def pack_bits(rows: Bools) -> Bits:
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

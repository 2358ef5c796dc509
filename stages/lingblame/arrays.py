"""Names for the array types that pass between modules."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

Bools = NDArray[np.bool_]
Ints = NDArray[np.int64]
Floats = NDArray[np.float64]
Bits = NDArray[np.uint64]
# Python strings in an object array: fixed-width arrays drop trailing NULs and pad to the longest word.
Strings = NDArray[Any]


def strings(values: Sequence[str]) -> Strings:
    return np.array(values, dtype=object)


def map_distinct(function: Callable[[str], str], values: Strings) -> Strings:
    """Apply `function` to a column, once for each distinct value."""
    items = values.tolist()
    mapped = {value: function(value) for value in set(items)}
    return strings([mapped[value] for value in items])


def is_among(values: Strings, choices: frozenset[str]) -> Bools:
    return np.fromiter(map(choices.__contains__, values.tolist()), dtype=np.bool_, count=len(values))

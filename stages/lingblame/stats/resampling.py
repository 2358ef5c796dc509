"""Resamples of a corpus's sentences, drawn once and shared by all its systems and statistics."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from lingblame.arrays import Floats, Ints
from lingblame.seeds import derive_seed

ALPHA = 0.05
MIN_SENTENCES = 30
_CHUNK_CELLS = 100_000
_MIN_CHUNK_ROWS = 16


@dataclass(frozen=True, eq=False)
class Resamples:
    """Each method takes values of shape (sentences, columns) and returns shape (resamples, columns)."""

    sentences: int
    count: int
    seed: int
    unit: Ints | None = None
    """Where sentences are drawn together, as those of one segment are: the unit of each, from 0."""

    @cached_property
    def units(self) -> int:
        return self.sentences if self.unit is None else int(self.unit.max()) + 1

    def totals(self, values: Floats | Ints) -> Floats:
        """The column sums in each bootstrap sample."""
        return _product(self._multiplicities, self._by_unit(values))

    def totals_of(self, blocks: Sequence[Floats | Ints]) -> list[Floats]:
        """`totals` of several blocks of columns, in one pass."""
        ends = np.cumsum([block.shape[1] for block in blocks])
        return np.split(self.totals(np.hstack(blocks, dtype=np.float64)), ends[:-1], axis=1)

    def flipped(self, values: Floats) -> Floats:
        """The column sums after giving each unit a random sign."""
        return _product(self._signs, self._by_unit(values))

    def why_too_few(self) -> str | None:
        if self.units < MIN_SENTENCES:
            return f"too few sentences: {self.units}, where an interval needs {MIN_SENTENCES}"
        return None

    def _by_unit(self, values: Floats | Ints) -> Floats | Ints:
        if self.unit is None:
            return values
        sums = np.zeros((self.units, values.shape[1]))
        np.add.at(sums, self.unit, values)
        return sums

    @cached_property
    def _multiplicities(self) -> NDArray[np.int8]:
        random = np.random.default_rng(derive_seed(self.seed, "bootstrap"))
        drawn = np.empty((self.count, self.units), dtype=np.int8)
        for rows in _chunks(drawn):
            cells = random.integers(self.units, size=rows.shape)
            cells += self.units * np.arange(len(rows))[:, np.newaxis]
            rows[:] = np.bincount(cells.ravel(), minlength=rows.size).reshape(rows.shape)
        return drawn

    @cached_property
    def _signs(self) -> NDArray[np.int8]:
        random = np.random.default_rng(derive_seed(self.seed, "signs"))
        return 2 * random.integers(2, size=(self.count, self.units), dtype=np.int8) - np.int8(1)


def ratio(numerator: Floats | Ints, denominator: Floats | Ints) -> Floats:
    """NaN where there is nothing to divide by."""
    return np.asarray(numerator / np.where(denominator != 0, denominator, np.nan))


def percentile_interval(draws: Floats) -> tuple[Floats, Floats]:
    """The central 95% of each column; NaN for a column that is undefined in any resample."""
    low, high = np.quantile(np.ascontiguousarray(draws.T), [ALPHA / 2, 1 - ALPHA / 2], axis=-1)
    return low, high


def _product(weights: NDArray[np.int8], values: Floats | Ints) -> Floats:
    columns = np.asarray(values, dtype=np.float64)
    return np.concatenate([chunk.astype(np.float64) @ columns for chunk in _chunks(weights)])


def _chunks(weights: NDArray[np.int8]) -> list[NDArray[np.int8]]:
    """Views of a few resamples at a time, which stay in the cache when they are widened."""
    step = max(_MIN_CHUNK_ROWS, _CHUNK_CELLS // weights.shape[1])
    return [weights[start : start + step] for start in range(0, len(weights), step)]

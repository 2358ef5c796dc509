"""Resamples of a corpus's sentences, drawn once and shared by all its systems and statistics."""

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


@dataclass(frozen=True)
class Resamples:
    """Each method takes values of shape (sentences, columns) and returns shape (resamples, columns)."""

    sentences: int
    count: int
    seed: int

    def totals(self, values: Floats | Ints) -> Floats:
        """The column sums in each bootstrap sample."""
        return _product(self._multiplicities, values)

    def flipped(self, values: Floats) -> Floats:
        """The column sums after giving each sentence a random sign."""
        return _product(self._signs, values)

    def why_too_few(self) -> str | None:
        if self.sentences < MIN_SENTENCES:
            return f"too few sentences: {self.sentences}, where an interval needs {MIN_SENTENCES}"
        return None

    @cached_property
    def _multiplicities(self) -> NDArray[np.int8]:
        random = np.random.default_rng(derive_seed(self.seed, "bootstrap"))
        drawn = np.empty((self.count, self.sentences), dtype=np.int8)
        for rows in _chunks(drawn):
            cells = random.integers(self.sentences, size=rows.shape)
            cells += self.sentences * np.arange(len(rows))[:, np.newaxis]
            rows[:] = np.bincount(cells.ravel(), minlength=rows.size).reshape(rows.shape)
        return drawn

    @cached_property
    def _signs(self) -> NDArray[np.int8]:
        random = np.random.default_rng(derive_seed(self.seed, "signs"))
        return 2 * random.integers(2, size=(self.count, self.sentences), dtype=np.int8) - np.int8(1)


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

"""Resamples of a corpus's sentences or documents, drawn once and shared by all its systems and statistics."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from hashlib import sha256

import numpy as np
from numpy.typing import NDArray
from scipy.special import chdtri

from lingblame.support.arrays import Floats, Ints
from lingblame.support.files import derive_seed

ALPHA = 0.05
MIN_SENTENCES = 30
MIN_UNITS = 3
"""With fewer documents, Student's t makes an interval too wide to say anything."""
MAX_UNITS = 20_000
"""More are pooled with their neighbours, which bounds time and memory and leaves the intervals as valid."""
_CHUNK_CELLS = 100_000
_MIN_CHUNK_ROWS = 16


@dataclass(frozen=True, eq=False)
class Resamples:
    """Each method takes values of shape (sentences, columns) and returns shape (resamples, columns)."""

    sentences: int
    count: int
    seed: int
    unit: Ints | None = None
    """Where sentences are drawn together, as those of one document are: the unit of each, from 0."""
    _known: dict[bytes, Floats] = field(default_factory=dict, init=False, repr=False)

    @cached_property
    def units(self) -> int:
        return min(self.unpooled_units, MAX_UNITS)

    def totals(self, values: Floats | Ints) -> Floats:
        """The column sums in each bootstrap sample."""
        return _product(self._multiplicities, self.by_unit(values))

    def totals_of(self, blocks: Sequence[Floats | Ints]) -> list[Floats]:
        """`totals` of several blocks of columns. Scores and systems share many, so each is remembered."""
        columns = np.ascontiguousarray(np.hstack(blocks, dtype=np.float64).T)
        keys = [sha256(column.data).digest() for column in columns]
        if unknown := {key: place for place, key in enumerate(keys) if key not in self._known}:
            self._known.update(
                zip(unknown, self.totals(columns[list(unknown.values())].T).T.copy(), strict=True)
            )
        ends = np.cumsum([block.shape[1] for block in blocks])
        return np.split(np.array([self._known[key] for key in keys]).T, ends[:-1], axis=1)

    def flipped(self, values: Floats) -> Floats:
        """The column sums after giving each unit a random sign."""
        return _product(self._signs, self.by_unit(values))

    def student(self, spread: Floats, degrees: float) -> Floats:
        """Draws from the multivariate t whose scale matrix is `spread.T @ spread`. Its rows are the units."""
        random = np.random.default_rng(derive_seed(self.seed, "normal"))
        normal = random.standard_normal((self.count, len(spread)), dtype=np.float32)
        return np.asarray(self._stretch(degrees) * (normal @ spread))

    def interval(self, draws: Floats) -> tuple[Floats, Floats]:
        """The 95% interval of each column of bootstrap draws, for a statistic that has no gradient.

        The bootstrap of a few documents varies too little, so its draws are spread as Student's t is, for
        as many documents of equal size as would tell as much (Kish 1965).
        """
        if self.unit is None:
            return percentile_interval(draws)
        units, centre = max(len(self.unit) ** 2 / np.sum(np.bincount(self.unit) ** 2), 2), draws.mean(axis=0)
        stretch = self._stretch(units - 1) * np.sqrt(units / (units - 1))
        return percentile_interval(centre + stretch * (draws - centre))

    def by_unit(self, values: Floats | Ints) -> Floats | Ints:
        """Shape (units, columns): the sums over each unit's sentences."""
        if self.units == self.sentences and self.unit is None:
            return values
        unit = np.arange(self.sentences) if self.unit is None else self.unit
        sums = np.zeros((self.units, values.shape[1]))
        np.add.at(sums, unit * self.units // self.unpooled_units, values)
        return sums

    def why_too_few(self) -> str | None:
        if self.sentences < MIN_SENTENCES:
            return f"too few sentences: {self.sentences}, where an interval needs {MIN_SENTENCES}"
        if self.units < MIN_UNITS:
            return f"too few segments: {self.units}, where an interval needs {MIN_UNITS}"
        return None

    def _stretch(self, degrees: float) -> Floats:
        """A column of the factors that make normal draws Student's, at evenly spaced quantiles."""
        places = np.random.default_rng(derive_seed(self.seed, "stretch")).permutation(self.count)
        return np.asarray(np.sqrt(degrees / chdtri(degrees, (places + 0.5) / self.count)))[:, np.newaxis]

    @cached_property
    def unpooled_units(self) -> int:
        return self.sentences if self.unit is None else int(self.unit.max()) + 1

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
    # NumPy sorts with vector instructions, and then finds the quantiles several times sooner.
    low, high = np.quantile(np.sort(draws.T), [ALPHA / 2, 1 - ALPHA / 2], axis=-1, overwrite_input=True)
    return low, high


def _product(weights: NDArray[np.int8], values: Floats | Ints) -> Floats:
    """Single precision is twice as fast, and serves where it is exact: for small sums of whole numbers."""
    is_exact = np.abs(values).max(initial=0) * len(values) < 2**24 and (values == np.rint(values)).all()
    columns = np.asarray(values, dtype=np.float32 if is_exact else np.float64)
    return np.concatenate(
        [chunk.astype(columns.dtype) @ columns for chunk in _chunks(weights)], dtype=np.float64
    )


def _chunks(weights: NDArray[np.int8]) -> list[NDArray[np.int8]]:
    """Views of a few resamples at a time, which stay in the cache when they are widened."""
    step = max(_MIN_CHUNK_ROWS, _CHUNK_CELLS // weights.shape[1])
    return [weights[start : start + step] for start in range(0, len(weights), step)]

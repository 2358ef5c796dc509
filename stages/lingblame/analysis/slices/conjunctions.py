"""The slices worth testing in a corpus: features, and conjunctions of two or three.

They are chosen from the gold features alone, before any error is seen, and serve all its systems.
"""

from dataclasses import dataclass
from itertools import combinations

import numpy as np

from lingblame.arrays import Bools, Floats, Ints
from lingblame.features.table import FeatureTable
from lingblame.learn.dataset import distinct_patterns, pack

MIN_TOKENS = 20
# A slice must leave this many tokens of each parent outside, or there is nothing to compare it with.
MIN_OUTSIDE = 10
MAX_TERMS = 3
EVERYTHING = 0
_CHUNK_CELLS = 8_000_000

Terms = tuple[int, ...]


@dataclass(frozen=True)
class Conjunctions:
    """Slice 0, `EVERYTHING`, has no terms. Simpler slices come first."""

    features: tuple[str, ...]
    terms: list[Terms]
    parents: Ints
    """Shape (slices, 3): the slices with one term fewer, padded with `EVERYTHING`."""
    columns: Bools
    """Shape (features + 1, patterns). The last row is all true."""
    pattern: Ints
    """The pattern of each word."""
    incidence: tuple[Ints, Ints]
    """Each slice, paired with each pattern in it."""

    @classmethod
    def of(cls, table: FeatureTable) -> "Conjunctions":
        first, pattern_of_type = distinct_patterns(pack(table.matrix))
        rows, pattern = table.matrix[first], pattern_of_type[table.word_type]
        terms = _enumerate(rows, np.bincount(pattern, minlength=len(rows)))
        number = {each: index for index, each in enumerate(terms)}
        parents = [_padded([number[parent] for parent in _parents(each)], EVERYTHING) for each in terms]
        columns = np.vstack([rows.T, np.ones(len(rows), dtype=np.bool_)])
        incidence = _incidence(columns, np.array([_padded(list(each), -1) for each in terms]))
        return cls(table.names, terms, np.array(parents), columns, pattern, incidence)

    def name(self, index: int) -> str:
        return " & ".join(self.features[term] for term in self.terms[index])

    def members(self, index: int) -> Bools:
        """Mark the patterns in a slice."""
        return np.asarray(self.columns[[-1, *self.terms[index]]].all(axis=0))

    def sums(self, values: Floats) -> Floats:
        """Sum a value of each pattern over each slice."""
        slices, patterns = self.incidence
        return np.bincount(slices, values[patterns], len(self.terms)).astype(np.float64)


def _enumerate(rows: Bools, weights: Ints) -> list[Terms]:
    """Grow each slice by every later feature. All parents of a slice are slices themselves."""
    support: dict[Terms, int] = {(): int(weights.sum())}
    frontier: list[Terms] = [()]
    columns = np.ascontiguousarray(rows.T)
    for _ in range(MAX_TERMS):
        grown = {}
        for terms in frontier:
            inside, start = columns[list(terms)].all(axis=0), terms[-1] + 1 if terms else 0
            counts = weights[inside] @ rows[inside, start:]
            for offset in np.flatnonzero(counts >= MIN_TOKENS).tolist():
                child, count = (*terms, start + offset), int(counts[offset])
                if all(support.get(parent, 0) - count >= MIN_OUTSIDE for parent in _parents(child)):
                    grown[child] = count
        support |= grown
        frontier = list(grown)
    return list(support)


def _parents(terms: Terms) -> list[Terms]:
    return list(combinations(terms, len(terms) - 1)) if terms else []


def _padded(values: list[int], filler: int) -> list[int]:
    return values + [filler] * (MAX_TERMS - len(values))


def _incidence(columns: Bools, terms: Ints) -> tuple[Ints, Ints]:
    width = columns.shape[1]
    step = max(1, _CHUNK_CELLS // width)
    cells = [
        start * width + np.flatnonzero(columns[terms[start : start + step]].all(axis=1))
        for start in range(0, len(terms), step)
    ]
    return np.divmod(np.concatenate(cells), width)

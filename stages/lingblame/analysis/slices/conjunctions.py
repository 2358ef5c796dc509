"""The slices worth testing in a corpus: terms, and conjunctions of two or three.

They are chosen from gold alone, before any error is seen, and serve all its systems.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array, vstack

from lingblame.analysis.slices.terms import MIN_TOKENS, Term, TermTable
from lingblame.support.arrays import Bools, Floats, Ints

# A slice must leave this many tokens of each parent outside, or there is nothing to compare it with.
MIN_OUTSIDE = 10
MAX_TERMS = 3
EVERYTHING = 0
_NO_TERM = -1
_CHUNK_CELLS = 2_000_000


@dataclass(frozen=True)
class Conjunctions:
    """Slice 0, `EVERYTHING`, has no terms. Simpler slices come first."""

    table: TermTable
    terms: Ints
    """Shape (slices, 3), padded with -1."""
    parents: Ints
    """Shape (slices, 3): the slices with one term fewer, padded with `EVERYTHING`."""
    incidence: csr_array
    """Shape (slices, patterns), with a 1 for each pattern in a slice."""

    @classmethod
    def of(cls, table: TermTable) -> "Conjunctions":
        """All parents of a slice are slices themselves."""
        weights = np.bincount(table.pattern).astype(np.float64)
        everything = csr_array(np.ones((1, len(weights))))
        slices = cls(table, np.full((1, MAX_TERMS), _NO_TERM), np.zeros((1, MAX_TERMS), np.int64), everything)
        weighted = csr_array(table.rows).multiply(weights[:, np.newaxis]).tocsr()
        for size in range(MAX_TERMS):
            slices = slices._grown(size, weights, weighted)
        return slices

    def __len__(self) -> int:
        return len(self.terms)

    @cached_property
    def sizes(self) -> Ints:
        """The number of terms of each slice."""
        return np.asarray(np.sum(self.terms != _NO_TERM, axis=1))

    @cached_property
    def label(self) -> Ints:
        """Each slice's term for a gold label, or -1."""
        is_label = np.array(
            [*(each.kind == "label" and not each.is_of_type for each in self.table.terms), False]
        )
        return np.asarray(np.where(is_label[self.terms], self.terms, _NO_TERM).max(axis=1))

    @cached_property
    def is_crossing(self) -> Bools:
        """Mark the slices of one gold label and some of FEATS, such as nominative objects."""
        feats = self._count([each.kind == "morphology" and each.is_tag for each in self.table.terms])
        return np.asarray((self.label >= 0) & (feats > 0) & (feats == self.sizes - 1))

    @cached_property
    def is_part_of_speech(self) -> Bools:
        """Mark the slices of a POS alone, where that is not what is judged."""
        tags = self._count([each.kind == "control" and each.is_tag for each in self.table.terms])
        return np.asarray((self.sizes == 1) & (tags == 1))

    @cached_property
    def rivals(self) -> Ints:
        """Shape (slices, 4): the slices whose other words each must exceed: `EVERYTHING`, then its parents.

        Nominative objects must be harder than other objects, though not than other nominatives.
        """
        is_waived = self.is_crossing[:, np.newaxis] & (self.label[self.parents] < 0)
        return np.column_stack(
            [np.full(len(self), EVERYTHING), np.where(is_waived, EVERYTHING, self.parents)]
        )

    def single(self, term: int) -> int:
        """The slice of this term alone."""
        return int(np.argmax(self.terms[:, 0] == term))

    def terms_in(self, index: int) -> list[Term]:
        return [self.table.terms[term] for term in self.terms[index].tolist() if term != _NO_TERM]

    def name(self, index: int) -> str:
        return " & ".join(term.name for term in self.terms_in(index))

    def made_of(self, *kinds: str) -> Bools:
        """Mark the slices that have terms of these kinds only."""
        return np.asarray(self._count([each.kind in kinds for each in self.table.terms]) == self.sizes)

    def patterns(self, index: int) -> Ints:
        starts = self.incidence.indptr
        return np.asarray(self.incidence.indices[starts[index] : starts[index + 1]])

    def members(self, index: int) -> Bools:
        """Mark the patterns in a slice."""
        marks = np.zeros(self.incidence.shape[1], dtype=np.bool_)
        marks[self.patterns(index)] = True
        return marks

    def _count(self, marks: list[bool]) -> Ints:
        """How many marked terms each slice has."""
        return np.asarray(np.array([*marks, False])[self.terms].sum(axis=1))

    def _grown(self, size: int, weights: Floats, weighted: csr_array) -> "Conjunctions":
        """Add each later term to each slice of `size` terms."""
        frontier = np.flatnonzero(self.sizes == size)
        counts = (self.incidence[frontier] @ weighted).tocsr().sorted_indices().tocoo()
        last = self.terms[frontier[counts.row], max(size - 1, 0)]
        is_common = (counts.data >= MIN_TOKENS) & (counts.col > last)
        terms = self.terms[frontier[counts.row[is_common]]]
        terms[:, size] = counts.col[is_common]
        terms, support = terms[:, : size + 1], np.append(self.incidence @ weights, 0)
        parents = np.column_stack([self._find(np.delete(terms, place, axis=1)) for place in range(size + 1)])
        is_smaller = (support[parents] - counts.data[is_common, np.newaxis] >= MIN_OUTSIDE).all(axis=1)
        is_kept = is_smaller & _may_combine(self.table.terms, terms)
        terms, parents = terms[is_kept], parents[is_kept]
        place = np.arange(len(terms)), support[parents].argmin(axis=1)
        padding = (0, 0), (0, MAX_TERMS - size - 1)
        return Conjunctions(
            self.table,
            np.vstack([self.terms, np.pad(terms, padding, constant_values=_NO_TERM)]),
            np.vstack([self.parents, np.pad(parents, padding, constant_values=EVERYTHING)]),
            vstack([self.incidence, *self._narrowed(parents[place], terms[place])], format="csr"),
        )

    def _find(self, terms: Ints) -> Ints:
        """The slice with each row of terms, or -1. Slices of one size lie in the order of their terms."""
        size = terms.shape[1]
        digits = len(self.table.terms) ** np.arange(size)[::-1]
        slices = np.append(np.flatnonzero(self.sizes == size), -1)
        known, wanted = np.append(self.terms[slices[:-1], :size] @ digits, -1), terms @ digits
        place = np.searchsorted(known[:-1], wanted)
        return np.where(known[place] == wanted, slices[place], -1)

    def _narrowed(self, slices: Ints, terms: Ints) -> list[csr_array]:
        """The patterns of each slice that have the term beside it, in blocks of bounded size."""
        width, columns = len(self.table.rows), np.ascontiguousarray(self.table.rows.T).ravel()
        ends = np.cumsum(np.diff(self.incidence.indptr)[slices])
        blocks = []
        for chunk in np.split(np.arange(len(slices)), np.flatnonzero(np.diff(ends // _CHUNK_CELLS)) + 1):
            block = self.incidence[slices[chunk]]
            block.data *= columns[np.repeat(terms[chunk] * width, np.diff(block.indptr)) + block.indices]
            block.eliminate_zeros()
            blocks.append(block.copy())
        return blocks


def _may_combine(known: Sequence[Term], terms: Ints) -> Bools:
    """A flag stands alone. Of three terms, one may be of the token, and then the others are POS or FEATS."""
    kinds = [(each.kind == "flag", not each.is_of_type, each.is_tag) for each in known]
    flags, of_tokens, tags = np.array(kinds, dtype=np.int64).reshape(-1, 3)[terms].sum(axis=1).T
    size = terms.shape[1]
    return np.asarray(((flags == 0) | (size == 1)) & ((size < MAX_TERMS) | (of_tokens == 0) | (tags == 2)))

"""The groups of words whose losses go together, and the intervals that allow for them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.sparse import csr_array
from scipy.special import stdtrit

from lingblame.core.corpus import Corpus
from lingblame.core.estimate import Estimate
from lingblame.core.scale import GroupMoments, Link
from lingblame.stats.resampling import ALPHA, MIN_UNITS, ratio
from lingblame.support.arrays import Bools, Floats, Ints, Strings, map_distinct

BLOCKS = 30
"""So many runs of sentences stand in for documents where gold marks too few."""
MIN_SENTENCES = 10
"""With fewer sentences an estimate has no interval."""
MAX_DOCUMENT_SHARE = 0.9
"""A document with more of the sentences is the whole text, and the others are scraps."""


@dataclass(frozen=True, eq=False)
class Clusters:
    """The forms, sentences and documents of a corpus. Each is numbered from 0."""

    words: Corpus
    is_running_text: bool = True

    @property
    def form(self) -> Ints:
        """The lower-cased form of each word."""
        return self._forms[0]

    @property
    def spellings(self) -> Strings:
        """How each `form` is written."""
        return self._forms[1]

    @cached_property
    def document(self) -> Ints | None:
        """Of each sentence; None unless gold groups its sentences into two or more.

        A sentence outside any document is one of its own.
        """
        if "document" not in self.words.metadata:
            return None
        document, names = pd.factorize(self.words.metadata["document"])
        is_alone = document < 0
        document[is_alone] = len(names) + np.arange(is_alone.sum())
        return document if 1 < document.max() + 1 < len(document) else None

    @cached_property
    def document_of_word(self) -> Ints | None:
        return None if self.document is None else self.document[self.words.sentence]

    @cached_property
    def segment(self) -> Ints:
        """Of each sentence. Where systems have their own words, their versions of a text share a number."""
        if self._has_segments:
            return pd.factorize(self.words.metadata["segment"], use_na_sentinel=False)[0]
        return np.arange(self.words.sentence_count)

    @cached_property
    def unit_name(self) -> str:
        """What is independent: `document` where gold marks three or more, else `segment` or `sentence`."""
        sizes = np.bincount([0] if self.document is None else self.document)
        if len(sizes) >= MIN_UNITS and sizes.max() <= MAX_DOCUMENT_SHARE * sizes.sum():
            return "document"
        return "segment" if self._has_segments else "sentence"

    @property
    def unit(self) -> Ints | None:
        """The resampled unit of each sentence; None where each sentence is its own."""
        return {"document": self.document, "segment": self.segment}.get(self.unit_name)

    @cached_property
    def unit_of_word(self) -> Ints:
        return self.words.sentence if self.unit is None else self.unit[self.words.sentence]

    def by_sentence(self, values: Bools | Floats) -> Floats:
        """Sum a value of each word."""
        return np.bincount(self.words.sentence, values, self.words.sentence_count).astype(np.float64)

    def sentences_with(self, words: Ints) -> int:
        return int(np.count_nonzero(np.bincount(self.segment_of_word[words])))

    def modelled(
        self, points: Floats, variance: Floats, words: Ints, by_segment: Floats, by_word: Floats
    ) -> list[Estimate]:
        """Add to a model's variances what clustering adds to the squared influences, summed `by_word`."""
        return self._estimates(points, by_segment, words, variance - by_word, variance)

    def ratio(self, points: Floats, items: Floats) -> Estimate:
        """The points for each item, from the sums of both in each gold sentence."""
        points, items = sums_by(self.segment, len(self._block), np.column_stack([points, items])).T
        total = max(items.sum(), 1)
        mean = points.sum(keepdims=True) / total
        influence = ((points - mean * items) / total)[:, np.newaxis]
        words = np.flatnonzero(items[self.segment_of_word])
        (estimate,) = self._estimates(mean, influence, words, *np.zeros((2, 1)))
        return estimate

    def _estimates(
        self, points: Floats, by_segment: Floats, words: Ints, added: Floats, least: Floats
    ) -> list[Estimate]:
        """Clustered by segment or by block, whichever gives the wider interval."""
        sizes = np.bincount(self.segment_of_word[words], minlength=len(self._block))
        segments, squares = np.count_nonzero(sizes), (by_segment**2).sum(axis=0)
        narrow = np.maximum(added + squares * segments / max(segments - 1, 1), least)
        by_block = sums_by(self._block, int(self._block.max()) + 1, by_segment)
        by_block, block_degrees = cr3(by_block, np.bincount(self._block, sizes))
        between = (by_block**2).sum(axis=0)
        wide = added + between
        # What the model adds does not rest on the few blocks (Satterthwaite 1946).
        wide_degrees = np.minimum(block_degrees * np.fmax(ratio(wide, between), 1) ** 2, segments - 1)
        is_wider = (
            wide * stdtrit(wide_degrees, ALPHA / 2) ** 2 > narrow * stdtrit(segments - 1, ALPHA / 2) ** 2
        )
        variance, degrees = np.where(is_wider, wide, narrow), np.where(is_wider, wide_degrees, segments - 1.0)
        degrees *= 1 if segments >= MIN_SENTENCES else np.nan
        # What rounding leaves of a cause that no word has.
        points, variance = (
            np.where(np.abs(points) < 1e-12, 0.0, points),
            np.where(variance < 1e-24, 0.0, variance),
        )
        spread = by_segment * np.sqrt(variance / np.where(squares > 0, squares, 1))
        return [Estimate(*each) for each in zip(points.tolist(), spread.T, degrees.tolist(), strict=True)]

    @cached_property
    def _forms(self) -> tuple[Ints, Strings]:
        return pd.factorize(map_distinct(str.lower, self.words.form))

    @property
    def _has_segments(self) -> bool:
        return self.words.written_by is not None and "segment" in self.words.metadata

    @cached_property
    def segment_of_word(self) -> Ints:
        return self.segment[self.words.sentence]

    @cached_property
    def run(self) -> Ints:
        """The run of neighbours that each segment lies in. Outside running text, it has none."""
        count = int(self.segment.max()) + 1
        return np.arange(count) * (min(BLOCKS, count) if self.is_running_text else count) // count

    @cached_property
    def _block(self) -> Ints:
        """The document of each segment, or the run of segments that stands in for it."""
        block = self.run.copy()
        if self.unit_name == "document":
            block[self.segment] = np.asarray(self.document)
        return block


def cr3(influence: Floats, sizes: Floats | Ints) -> tuple[Floats, float]:
    """The `spread` and `degrees` of an `Estimate`, from influences of shape (clusters, figures).

    This is the jackknife's variance, CR3, with the degrees of freedom of Bell and McCaffrey (2002). It holds
    for few clusters of unequal `sizes`. With fewer than three that are not empty, the degrees are NaN.
    """
    if np.count_nonzero(sizes) < MIN_UNITS:
        return influence, np.nan
    share = sizes / sizes.sum()
    (degrees,) = _bell_mccaffrey(share, np.zeros(len(share), dtype=np.int64), 1)
    return influence / (1 - share)[:, np.newaxis], float(degrees)


def _bell_mccaffrey(share: Floats, group: Ints, groups: int) -> Floats:
    """The degrees of freedom of each group's mean, from each cluster's share of its group."""
    own = ratio(share**2, 1 - share)
    shares, owns, own_squares = (np.bincount(group, each, groups) for each in (share**2, own, own**2))
    return ratio(np.ones(groups), shares + owns**2 - own_squares)


def sums_by(group: Ints, groups: int, values: Floats) -> Floats:
    """Shape (groups, columns): the sums of each group's rows."""
    size = len(group)
    return np.asarray(csr_array((np.ones(size), group, np.arange(size + 1)), (size, groups)).T @ values)


def mean_intervals(group: Ints, groups: int, loss: Floats, unit: Ints, link: Link) -> tuple[Floats, Floats]:
    """The 95% interval of each group's mean loss, under clustering by `unit`, as `cr3` has it."""
    items = np.bincount(group, minlength=groups)
    mean = ratio(np.bincount(group, loss, groups), items)
    shape = groups, int(unit.max(initial=0)) + 1
    # One pass sums both: the items as real parts, and their residuals as imaginary ones.
    cells = csr_array((1 + 1j * (loss - mean[group]), (group, unit)), shape)
    units = np.diff(cells.indptr).astype(np.int64)
    owner = np.repeat(np.arange(groups), units)
    share = cells.data.real / items[owner]
    squares, cubes = (
        np.bincount(owner, ratio(cells.data.imag, 1 - share) ** power, groups) for power in (2, 3)
    )
    freedom = np.where(units >= MIN_UNITS, _bell_mccaffrey(share, owner, groups), np.nan)
    skewness = np.nan_to_num(ratio(cubes, squares * np.sqrt(squares)))
    moments = GroupMoments(mean, items, units, ratio(squares, items**2), skewness)
    return link.interval(moments, stdtrit(freedom, 1 - ALPHA / 2))

"""Sentences as padded arrays of codes, in batches of like length."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from lingblame.core.corpus import Corpus
from lingblame.support.arrays import Ints, Strings, map_distinct

END, ROOT, UNKNOWN = range(3)


class Vocabulary:
    """Codes for the values seen at least `minimum` times, after the three reserved codes."""

    def __init__(self, values: Strings, minimum: int = 1) -> None:
        kept = sorted(value for value, count in Counter(values.tolist()).items() if count >= minimum)
        self._codes = {value: code for code, value in enumerate(kept, UNKNOWN + 1)}

    def __len__(self) -> int:
        return UNKNOWN + 1 + len(self._codes)

    def encode(self, values: Strings) -> Ints:
        return np.array([self._codes.get(value, UNKNOWN) for value in values.tolist()], dtype=np.int64)


@dataclass(frozen=True)
class Batch:
    """Some sentences as rows: the root, the words, and at least one end mark."""

    index: Ints
    """[sentence, node]: the word's index in the corpus, or -1 for the root and end marks."""

    @classmethod
    def of(cls, corpus: Corpus, sentences: Ints) -> "Batch":
        starts, ends = corpus.starts[sentences, None], corpus.starts[sentences + 1, None]
        index = starts - 1 + np.arange((ends - starts).max() + 2)
        return cls(np.where((starts <= index) & (index < ends), index, -1))

    def rows(self, column: Ints, *, root: int = ROOT, end: int = END) -> Ints:
        rows = np.where(self.index >= 0, column[self.index], end)
        rows[:, 0] = root
        return rows


def lower_forms(corpus: Corpus) -> Strings:
    return map_distinct(str.lower, corpus.form)


def training_batches(corpus: Corpus, words: int, random: np.random.Generator) -> list[Batch]:
    """Shuffled batches of about `words` words. Like lengths keep padding small, so no packing is needed."""
    lengths = np.diff(corpus.starts)
    order = np.argsort(lengths + random.uniform(0, 2, len(lengths)), kind="stable")
    bucket = (np.cumsum(lengths[order]) - 1) // words
    groups = np.split(order, np.flatnonzero(np.diff(bucket)) + 1)
    return [Batch.of(corpus, groups[group]) for group in random.permutation(len(groups))]


def parsing_batches(corpus: Corpus, words: int) -> Iterator[Batch]:
    """Batches of one length each: padding would make a parse depend on the other sentences."""
    lengths = np.diff(corpus.starts)
    for length in np.unique(lengths).tolist():
        sentences = np.flatnonzero(lengths == length)
        size = max(1, words // length)
        for first in range(0, len(sentences), size):
            yield Batch.of(corpus, sentences[first : first + size])

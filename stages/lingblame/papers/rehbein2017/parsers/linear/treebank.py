"""Training trees and their labels, as numbers."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from lingblame.core.corpus import Corpus
from lingblame.formats.trees import require_trees
from lingblame.papers.rehbein2017.parsers.linear.words import sentence_tables
from lingblame.papers.rehbein2017.parsers.protocol import Progress
from lingblame.support.arrays import Bools, Ints, Strings, strings
from lingblame.support.errors import LingblameError

MAX_LABELS = 1_000
HEAD, LABEL = 0, 1
"""The rows of a tree, an array of shape (2, n + 1). Its column 0 stands for the root and holds zeros."""


@dataclass(frozen=True)
class Labels:
    names: Strings
    allowed: Bools
    """Row 0 marks the labels that an arc between words may take; row 1 those of the root's arc."""

    def annotate(self, corpus: Corpus, trees: Sequence[Ints]) -> Corpus:
        arcs = np.concatenate([np.zeros((2, 0), dtype=np.int64), *(tree[:, 1:] for tree in trees)], axis=1)
        return replace(corpus, head=arcs[HEAD], relation=self.names[arcs[LABEL]])


@dataclass(frozen=True)
class Treebank:
    sentences: list[Ints]
    trees: list[Ints]
    labels: Labels

    @classmethod
    def of(cls, corpus: Corpus) -> "Treebank":
        if not len(corpus):
            raise LingblameError(f"{corpus.name}: there is no sentence to train on")
        require_trees(corpus)
        sentences = sentence_tables(corpus)
        # Numbered by first appearance, so that renaming a relation changes nothing else.
        numbers = {name: index for index, name in enumerate(dict.fromkeys(corpus.relation.tolist()))}
        if len(numbers) > MAX_LABELS:
            raise LingblameError(
                f"{corpus.name}: has {len(numbers):,} different relations, "
                f"and this parser takes at most {MAX_LABELS:,}"
            )
        arcs = np.stack([corpus.head, [numbers[name] for name in corpus.relation.tolist()]])
        trees = [np.zeros((2, len(words) - 1), dtype=np.int64) for words in sentences]
        for tree, words in zip(trees, corpus.sentences(), strict=True):
            _keep_one_root(arcs[HEAD, words])
            tree[:, 1:] = arcs[:, words]
        allowed = np.zeros((2, len(numbers)), dtype=np.bool_)
        allowed[(arcs[HEAD] == 0).astype(np.int64), arcs[LABEL]] = True
        if not allowed[0].any():
            allowed[0] = True
        return cls(sentences, trees, Labels(strings(list(numbers)), allowed))

    def schedule(
        self, epochs: int, random: np.random.Generator, progress: Progress | None = None
    ) -> Iterator[tuple[int, float]]:
        """Each epoch's sentence numbers in a new order, with the share of training that has passed."""
        size = len(self.trees)
        for epoch in range(epochs):
            for done, index in enumerate(random.permutation(size).tolist(), epoch * size):
                yield index, done / (epochs * size)
            if progress:
                progress(epoch + 1, epochs)


def _keep_one_root(heads: Ints) -> None:
    """Hang all other roots from the one with the most words below it."""
    roots = np.flatnonzero(heads == 0)
    if len(roots) > 1:
        top = np.where(heads == 0, np.arange(len(heads)), heads - 1)
        for _ in range(len(heads).bit_length()):
            top = top[top]
        main = np.bincount(top).argmax()
        heads[roots[roots != main]] = main + 1

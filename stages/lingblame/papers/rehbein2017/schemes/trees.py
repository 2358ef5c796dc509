"""The trees of a corpus in a form that a conversion can edit."""

from bisect import insort
from dataclasses import replace

import numpy as np

from lingblame.core.corpus import Corpus
from lingblame.support.arrays import strings

ROOT = -1


class Trees:
    """Heads, labels and tags, and nothing else: a conversion cannot see forms or the other columns.

    A word is its index in the corpus, so comparing two words of a sentence compares their positions.
    """

    def __init__(self, corpus: Corpus) -> None:
        self.parent: list[int] = corpus.parent.tolist()
        self.label: list[str] = corpus.base_relation.tolist()
        """Relations without their subtypes."""
        self.tag: list[str] = corpus.upos.tolist()
        self.relation: list[str] = corpus.relation.tolist()
        # The spare last entry, which `ROOT` indexes, holds the roots.
        self._children: list[list[int]] = [[] for _ in range(len(corpus) + 1)]
        for word, parent in enumerate(self.parent):
            self._children[parent].append(word)

    def dependents(self, word: int, label: str | None = None) -> list[int]:
        """From left to right; all of them, or those with one label."""
        return [child for child in self._children[word] if label is None or self.label[child] == label]

    def heads_of(self, label: str) -> list[int]:
        """The words with a dependent of this label, each before those below it."""
        heads = {parent for parent, own in zip(self.parent, self.label, strict=True) if own == label}
        return [word for word in self.top_down() if word in heads]

    def top_down(self) -> list[int]:
        """Words that reach a root, each before those below it. What hangs in a cycle is left out."""
        order = self._children[ROOT].copy()
        for word in order:
            order.extend(self._children[word])
        return order

    def attach(self, word: int, head: int) -> None:
        self._children[self.parent[word]].remove(word)
        insort(self._children[head], word)
        self.parent[word] = head

    def lift(self, word: int) -> None:
        """Put a word in its head's place, with that head below it."""
        head = self.parent[word]
        self.attach(word, self.parent[head])
        self.attach(head, word)

    def swap_relations(self, one: int, other: int) -> None:
        for column in (self.label, self.relation):
            column[one], column[other] = column[other], column[one]

    def written_to(self, corpus: Corpus) -> Corpus:
        parent = np.array(self.parent, dtype=np.int64)
        head = np.where(parent == ROOT, 0, corpus.position[parent])
        return replace(corpus, head=head, relation=strings(self.relation))

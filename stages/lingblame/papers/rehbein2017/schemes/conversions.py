"""The three conversions to function heads with their ways back, and the editable trees that they work on."""

from bisect import insort
from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple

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


_NOMINAL_TAGS = frozenset({"NOUN", "PROPN"})


@dataclass(frozen=True)
class Swap:
    """A function word takes its head's place and relation, and gives that head its own relation."""

    label: str
    function_tag: str
    """The tag that such a function word typically has."""
    takes: Callable[[str], bool]
    """Whether a dependent with this label leaves the old head for the new one."""
    except_relations: frozenset[str] = frozenset()
    """Subtypes of `label` that are left alone."""

    def forth(self, trees: Trees, version: int) -> None:
        """Promote the outermost function word of each head.

        A word takes part in at most one swap, so the way back can pair words off from the top.
        """
        promoted = set()
        for content in trees.heads_of(self.label):
            candidates = self._candidates(trees, content)
            if candidates and content not in promoted:
                function = max(candidates, key=lambda word: abs(word - content))
                self._swap(trees, function, content)
                promoted.add(function)

    def back(self, trees: Trees, version: int) -> None:
        restored = set()
        for function in trees.heads_of(self.label):
            if function not in restored and (content := self._content_word(trees, function)) is not None:
                self._swap(trees, content, function)
                restored.add(content)

    def _candidates(self, trees: Trees, head: int) -> list[int]:
        words = trees.dependents(head, self.label)
        return [word for word in words if trees.relation[word] not in self.except_relations]

    def _content_word(self, trees: Trees, function: int) -> int | None:
        """The outermost candidate, where possible one that is no function word itself."""
        candidates = self._candidates(trees, function)
        content_words = [word for word in candidates if trees.tag[word] != self.function_tag]
        # A parser may leave the noun on top, as UD has it.
        if not content_words and trees.tag[function] in _NOMINAL_TAGS:
            return None
        return max(content_words or candidates, key=lambda word: abs(word - function), default=None)

    def _swap(self, trees: Trees, dependent: int, head: int) -> None:
        trees.lift(dependent)
        trees.swap_relations(dependent, head)
        for word in trees.dependents(head):
            if self.takes(trees.label[word]):
                trees.attach(word, dependent)


# Further copulas stay too: on the new head they could not be told from the predicate.
_PHRASE_LEVEL = frozenset(
    {
        *("acl", "amod", "appos", "case", "clf", "compound", "cop", "det", "nmod", "nummod"),
        *("fixed", "flat", "foreign", "goeswith", "mwe", "name"),
    }
)

COPULAS = Swap("cop", function_tag="AUX", takes=lambda label: label not in _PHRASE_LEVEL)
"""The outermost `cop` dependent swaps with the predicate, and takes over the clause."""


# The Chinese treebank has these for particles and the parts of derived words; `case:suff` is even the stem.
_NO_ADPOSITIONS = frozenset({"case:aspect", "case:dec", "case:pref", "case:suff"})

ADPOSITIONS = Swap("case", function_tag="ADP", takes=lambda label: False, except_relations=_NO_ADPOSITIONS)
"""The outermost `case` dependent swaps with its head, and nothing else moves."""


_SIDES = (1, -1)
# Such words have the label `conj` in "and/or", and in UD 1 Turkish at the start of a sentence.
_NO_CONJUNCT_TAGS = frozenset({"CONJ", "CCONJ", "PUNCT"})


class _Link(NamedTuple):
    """One step of a chain."""

    previous: int
    conjunction: int | None
    conjunct: int


class Chain:
    """Coordination as a chain: conjunct, conjunction, conjunct.

    The chain runs outwards from the head of the coordination, so conjuncts to its left mirror those to its
    right, and "previous" means nearer to that head.
    """

    def forth(self, trees: Trees, version: int) -> None:
        # Inner coordinations go first, while their heads have no conjuncts but their own.
        for head in reversed(trees.heads_of("conj")):
            for side in _SIDES:
                for previous, conjunct in pairwise([head, *_conjuncts(trees, head, side)]):
                    _chain(trees, head, previous, conjunct, version)

    def back(self, trees: Trees, version: int) -> None:
        heads = set(trees.heads_of("conj"))
        heads |= {trees.parent[word] for word in heads if trees.label[word] == "cc"}
        for head in [word for word in trees.top_down() if word in heads]:
            firsts = [link for side in _SIDES for link in _links(trees, head, side)]
            for chain in [_follow(trees, first, version) for first in firsts]:
                for link in chain:
                    _unchain(trees, head, link, version)


def _conjuncts(trees: Trees, head: int, side: int) -> list[int]:
    """The conjuncts that hang from a word on one side, the nearest first."""
    return [
        word
        for word in trees.dependents(head, "conj")[::side]
        if (word - head) * side > 0 and trees.tag[word] not in _NO_CONJUNCT_TAGS
    ]


def _between(trees: Trees, head: int, label: str, one: int, other: int) -> list[int]:
    """The `label` dependents of `head` between two words, from `one` towards `other`."""
    low, high = sorted((one, other))
    words = [word for word in trees.dependents(head, label) if low < word < high]
    return words if one < other else words[::-1]


def _chain(trees: Trees, head: int, previous: int, conjunct: int, version: int) -> None:
    owner = head if version == 1 else max(previous, conjunct)
    conjunctions = _between(trees, owner, "cc", previous, conjunct)
    for word in conjunctions:
        trees.attach(word, previous)
    trees.attach(conjunct, conjunctions[0] if conjunctions else previous)
    if version == 1:
        for word in _between(trees, head, "punct", previous, conjunct):
            trees.attach(word, previous)
    elif conjunctions and owner == conjunct:
        # Left on the conjunct, a comma before the conjunction would cross the chain.
        for word in _between(trees, conjunct, "punct", previous, conjunctions[0]):
            trees.attach(word, conjunctions[0])


def _links(trees: Trees, word: int, side: int) -> list[_Link]:
    """The links that leave a word on one side, the nearest first."""
    links = [_Link(word, None, conjunct) for conjunct in _conjuncts(trees, word, side)]
    for conjunction in trees.dependents(word, "cc"):
        if (conjunction - word) * side > 0:
            links += [_Link(word, conjunction, conjunct) for conjunct in _conjuncts(trees, conjunction, side)]
    return sorted(links, key=lambda link: link.conjunct * side)


def _follow(trees: Trees, first: _Link, version: int) -> list[_Link]:
    """The links of one coordination. Of several that leave a conjunct, only the last can belong to it."""
    chain = [first]
    side = 1 if first.conjunct > first.previous else -1
    while links := _links(trees, chain[-1].conjunct, side):
        link = links[-1]
        # Arcs seldom cross: a dependent of B beyond C puts C inside B's phrase, and one of A between
        # them keeps it out.
        if any((word - link.conjunct) * side > 0 for word in trees.dependents(link.previous)):
            break
        surely_flat = len(links) > 1 or any(
            (word - link.previous) * side > 0 > (word - link.conjunct) * side
            for word in trees.dependents(first.previous)
        )
        if not surely_flat and _looks_nested(trees, chain[-1], link, version):
            break
        chain.append(link)
    return chain


def _looks_nested(trees: Trees, last: _Link, link: _Link, version: int) -> bool:
    """Guess whether `link` (B to C) opens a coordination of its own after `last` (A to B).

    "A and (B and C)" gives the same chain as "A and B and C", so this is where a round trip loses.
    """
    previous, conjunction, conjunct = link
    has_comma = bool(_between(trees, previous, "punct", previous, conjunct))
    if conjunction is None:
        # UD 2 has separators on the following conjunct. Treebanks that have them on B are chains already.
        has_separator = has_comma or bool(_between(trees, previous, "cc", previous, conjunct))
        return version == 2 and previous < conjunct and has_separator
    if last.conjunction is None:
        return False
    shares_subject = bool(trees.dependents(previous, "nsubj")) and not trees.dependents(conjunct, "nsubj")
    is_close = abs(conjunct - previous) < 2 * abs(last.conjunct - last.previous) and not has_comma
    return shares_subject or (is_close and trees.tag[previous] != "VERB")


def _unchain(trees: Trees, head: int, link: _Link, version: int) -> None:
    previous, conjunction, conjunct = link
    trees.attach(conjunct, head)
    owner = head if version == 1 else max(previous, conjunct)
    if conjunction is not None:
        for word in _between(trees, previous, "cc", previous, conjunct):
            if (word - conjunction) * (conjunct - previous) >= 0:
                trees.attach(word, owner)
    if version == 1:
        for word in _between(trees, previous, "punct", previous, conjunct):
            trees.attach(word, head)
    elif conjunction is not None and owner == conjunct:
        for word in _between(trees, conjunction, "punct", previous, conjunction):
            trees.attach(word, conjunct)

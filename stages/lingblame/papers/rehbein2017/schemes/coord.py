"""Coordination as a chain: conjunct, conjunction, conjunct.

The chain runs outwards from the head of the coordination, so conjuncts to its left mirror those to its
right, and "previous" means nearer to that head.
"""

from itertools import pairwise
from typing import NamedTuple

from lingblame.papers.rehbein2017.schemes.trees import Trees

_SIDES = (1, -1)
# Such words have the label `conj` in "and/or", and in UD 1 Turkish at the start of a sentence.
_NO_CONJUNCT_TAGS = frozenset({"CONJ", "CCONJ", "PUNCT"})


class _Link(NamedTuple):
    """One step of a chain."""

    previous: int
    conjunction: int | None
    conjunct: int


def forth(trees: Trees, version: int) -> None:
    # Inner coordinations go first, while their heads have no conjuncts but their own.
    for head in reversed(trees.heads_of("conj")):
        for side in _SIDES:
            for previous, conjunct in pairwise([head, *_conjuncts(trees, head, side)]):
                _chain(trees, head, previous, conjunct, version)


def back(trees: Trees, version: int) -> None:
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

"""A tree's score: the sum over its arcs and families. A family is a word, its head and its dependents.

A tree is an array of *links*, of shape (3, n + 1), in which each head's dependents form a list in sentence
order.
"""

from typing import NamedTuple

import numpy as np

from lingblame.papers.rehbein2017.parsers.graph.features import (
    ARC_TEMPLATES,
    ATOMS,
    FRINGE,
    GRAND_SIBLING,
    GRANDPARENT,
    PART_TEMPLATES,
    SIBLING,
    describe_arc,
    describe_part,
)
from lingblame.papers.rehbein2017.parsers.linear import Indices, kernel, wide
from lingblame.papers.rehbein2017.parsers.linear.weights import Weights, adjust, feature_buffer, locate, total
from lingblame.papers.rehbein2017.parsers.linear.words import MAX_WORDS
from lingblame.support.arrays import Bools, Floats, Ints

PARENT, FIRST, FOLLOWING = range(3)
"""The rows: a word's head, its first dependent, and its next sibling. 0 ends a list."""


def linked(heads: Ints) -> Ints:
    links = np.zeros((3, len(heads)), dtype=np.int64)
    _link_all(links, heads)
    return links


@kernel
def reattach(links: Ints, word: int, head: int) -> None:
    old = links[PARENT, word]
    if links[FIRST, old] == word:
        links[FIRST, old] = links[FOLLOWING, word]
    else:
        before = links[FIRST, old]
        while links[FOLLOWING, before] != word:
            before = links[FOLLOWING, before]
        links[FOLLOWING, before] = links[FOLLOWING, word]
    before, after = 0, links[FIRST, head]
    while 0 < after < word:
        before, after = after, links[FOLLOWING, after]
    links[PARENT, word], links[FOLLOWING, word] = head, after
    if before:
        links[FOLLOWING, before] = word
    else:
        links[FIRST, head] = word


@kernel
def child_towards(links: Ints, ancestor: int, word: int) -> int:
    """The dependent of `ancestor` whose subtree holds `word`, or 0 if there is none."""
    while word and links[PARENT, word] != ancestor:
        word = links[PARENT, word]
    return word


@kernel
def _link_all(links: Ints, heads: Ints) -> None:
    for word in range(len(heads) - 1, 0, -1):
        links[PARENT, word], links[FOLLOWING, word] = heads[word], links[FIRST, heads[word]]
        links[FIRST, heads[word]] = word


PRUNED = -1e12
# A part is one integer: its kind and four positions.
_BITS = MAX_WORDS.bit_length()
_POSITION = (1 << _BITS) - 1
_MEMO_PER_WORD = 128
_SCATTER = 0x2545F4914F6CDD1D


class Scorer(NamedTuple):
    """A model applied to one sentence. Its memo is valid until the weights change."""

    weights: Weights
    arc_templates: Ints
    part_templates: tuple[Ints, ...]
    words: Ints
    atoms: Ints
    features: Indices
    parts: Ints
    memo_parts: Ints
    memo_scores: Floats


def new_scorer(
    weights: Weights, arc_templates: Ints, part_templates: tuple[Ints, ...], words: Ints
) -> Scorer:
    memo = 1 << (_MEMO_PER_WORD * len(words)).bit_length()
    return Scorer(
        weights,
        arc_templates,
        part_templates,
        words,
        atoms=ATOMS.vector(),
        features=feature_buffer(ARC_TEMPLATES, *PART_TEMPLATES),
        parts=np.zeros(3 * len(words), dtype=np.int64),
        memo_parts=np.zeros(memo, dtype=np.int64),
        memo_scores=np.empty(memo),
    )


def arc_scores(scorer: Scorer, candidates: Bools) -> Floats:
    """Indexed by `[dependent, head]`; `PRUNED` where the arc is no candidate."""
    scores = np.full(candidates.shape, PRUNED)
    _score_arcs(scorer, candidates, scores)
    return scores


@kernel
def family_score(scorer: Scorer, links: Ints, head: int) -> float:
    score = 0.0
    for index in range(_list_parts(links, head, scorer.parts)):
        part = scorer.parts[index]
        place = np.uint64(((part * _SCATTER) >> 40) & (len(scorer.memo_parts) - 1))
        if scorer.memo_parts[place] != part:
            scorer.memo_parts[place] = part
            scorer.memo_scores[place] = total(scorer.weights, scorer.features, _locate_part(scorer, part))
        score += scorer.memo_scores[place]
    return score


@kernel
def correct_arcs(scorer: Scorer, right: Ints, wrong: Ints, time: float) -> None:
    """Where two lists of heads differ, reward the right arc and punish the wrong one."""
    for word in range(1, len(right)):
        if right[word] != wrong[word]:
            for head, change in ((right[word], 1.0), (wrong[word], -1.0)):
                count = _locate_arc(scorer, head, word)
                adjust(scorer.weights, scorer.features, count, wide(0), change, time)


@kernel
def reinforce_families(scorer: Scorer, links: Ints, other: Ints, change: float, time: float) -> None:
    """Add `change` to the weights of those families of one tree that the other tree lacks."""
    for word in range(1, links.shape[1]):
        child, other_child = links[FIRST, word], other[FIRST, word]
        while child and child == other_child:
            child, other_child = links[FOLLOWING, child], other[FOLLOWING, child]
        if child != other_child or links[PARENT, word] != other[PARENT, word]:
            for index in range(_list_parts(links, word, scorer.parts)):
                count = _locate_part(scorer, scorer.parts[index])
                adjust(scorer.weights, scorer.features, count, wide(0), change, time)


@kernel
def _score_arcs(scorer: Scorer, candidates: Bools, scores: Floats) -> None:
    for dependent in range(1, len(scores)):
        for head in range(len(scores)):
            if candidates[dependent, head]:
                count = _locate_arc(scorer, head, dependent)
                scores[dependent, head] = total(scorer.weights, scorer.features, count)


@kernel
def _list_parts(links: Ints, head: int, parts: Ints) -> int:
    """Write the parts of a word's family, none of which is 0, and return their number."""
    above = links[PARENT, head] << _BITS
    count, before, child = 0, 0, links[FIRST, head]
    while child:
        after = links[FOLLOWING, child]
        inward = after if child < head else before
        sibling = inward if (inward < head) == (child < head) else 0
        parts[count] = _pack(SIBLING, head, sibling, child)
        parts[count + 1] = _pack(GRANDPARENT, above | head, 0, child)
        parts[count + 2] = _pack(GRAND_SIBLING, above | head, sibling, child)
        count += 3 if sibling else 2
        before, child = child, after
    parts[count] = _pack(FRINGE, above | head, links[FIRST, head], before)
    return count + 1


@kernel
def _pack(kind: int, heads: int, sibling: int, dependent: int) -> int:
    return kind << 4 * _BITS | heads << 2 * _BITS | sibling << _BITS | dependent


@kernel
def _locate_arc(scorer: Scorer, head: int, dependent: int) -> int:
    describe_arc(scorer.atoms, scorer.words, head, dependent)
    return locate(scorer.arc_templates, scorer.atoms, scorer.words, scorer.weights, scorer.features)


@kernel
def _locate_part(scorer: Scorer, part: int) -> int:
    kind, grandparent, head = part >> 4 * _BITS, part >> 3 * _BITS & _POSITION, part >> 2 * _BITS & _POSITION
    describe_part(
        scorer.atoms, scorer.words, kind, grandparent, head, part >> _BITS & _POSITION, part & _POSITION
    )
    return locate(scorer.part_templates[kind], scorer.atoms, scorer.words, scorer.weights, scorer.features)

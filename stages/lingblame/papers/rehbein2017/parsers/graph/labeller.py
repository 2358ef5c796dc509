"""Label a finished tree from the leaves up, so that each word sees the labels of its dependents.

Slots are named as in `features`; `first`, `second` and `last` are dependents of `d`, and `before` and `after`
its siblings. `below` and `beside` are the sets of labels given so far to its dependents and its siblings.
"""

from typing import NamedTuple

import numpy as np

from lingblame.papers.rehbein2017.parsers.graph.scoring import FIRST, FOLLOWING, PARENT
from lingblame.papers.rehbein2017.parsers.linear import Indices, Singles, kernel, wide
from lingblame.papers.rehbein2017.parsers.linear.weights import (
    SLOT_SIZE,
    AtomNames,
    Weights,
    adjust,
    feature_buffer,
    load_pair,
    load_word,
    locate,
    padded,
    totals,
)
from lingblame.support.arrays import Bools, Ints

_ATOMS = AtomNames(
    slots=("d", "h", "g", "dprev", "dnext", "hprev", "hnext", "first", "second", "last", "before", "after"),
    numbers=("distance", "between", "shared", "side", "below", "beside", "latest", "sibling"),
)
_PAIR = SLOT_SIZE * len(_ATOMS.slots)

TEMPLATES = _ATOMS.compile(
    "labeller",
    """
    d.fine d.form d.lemma+d.tag side+d.fine side+d.feats side+d.form+d.tag side+d.suffix+d.tag side+h.fine
    side+h.feats side+h.lemma+h.tag side+h.suffix+h.tag+d.tag side+h.tag+d.tag side+h.fine+d.fine
    side+h.lemma+d.fine side+h.form+d.tag side+h.tag+d.form side+h.fine+d.lemma side+h.lemma+d.lemma
    side+h.feats+d.fine side+h.tag+d.feats side+d.each+d.tag+h.tag side+h.each+h.tag+d.fine
    side+shared+h.tag+d.fine distance+h.tag+d.tag distance+d.fine side+between+h.tag+d.tag
    side+h.shape+d.shape+h.tag+d.tag side+g.tag+h.tag+d.tag side+g.lemma+d.tag side+d.tag+h.tag+d.ahead
    side+d.tag+dprev.tag+dnext.tag side+d.tag+dprev.form side+d.tag+dnext.form side+h.tag+d.tag+dprev.tag
    side+h.tag+d.tag+dnext.tag side+h.tag+d.tag+hprev.tag side+h.tag+d.tag+hnext.tag
    side+d.tag+hprev.form side+d.tag+hnext.form
    side+d.tag+first.form side+d.tag+second.form side+d.tag+last.form side+h.tag+d.tag+first.tag
    side+h.tag+d.tag+last.tag side+h.tag+d.tag+first.tag+second.tag side+h.lemma+first.form
    side+h.tag+d.tag+before.fine side+h.tag+d.tag+after.fine side+d.tag+before.form side+d.tag+after.form
    side+d.tag+before.tag+after.tag side+d.tag+below side+h.tag+d.fine+below side+d.tag+latest
    side+h.tag+d.tag+latest side+d.fine+beside side+h.tag+d.fine+sibling
    """,
)


class Labeller(NamedTuple):
    weights: Weights
    templates: Ints
    allowed: Bools


def label_tree(labeller: Labeller, words: Ints, links: Ints) -> Ints:
    return learn_labels(labeller, words, links, np.zeros(0, dtype=np.int64), 0.0, 0.0)


def learn_labels(
    labeller: Labeller, words: Ints, links: Ints, gold: Ints, margin: float, time: float
) -> Ints:
    """Return the predicted labels, and update wherever a `gold` label does not lead by the margin."""
    labels = np.zeros(links.shape[1], dtype=np.int64)
    scores = np.zeros(padded(labeller.allowed.shape[1]), dtype=np.float32)
    _label(
        labeller,
        words,
        links,
        gold,
        margin,
        time,
        labels,
        _ATOMS.vector(),
        feature_buffer(TEMPLATES),
        scores,
    )
    return labels


@kernel
def _label(
    labeller: Labeller,
    words: Ints,
    links: Ints,
    gold: Ints,
    margin: float,
    time: float,
    labels: Ints,
    atoms: Ints,
    features: Indices,
    scores: Singles,
) -> None:
    """Walk the tree in post-order: a word comes after its dependents and its earlier siblings."""
    word = _first_leaf(links, wide(0))
    while word:
        _describe(atoms, words, links, labels, word)
        count = locate(labeller.templates, atoms, words, labeller.weights, features)
        totals(labeller.weights, features, count, scores)
        allowed = labeller.allowed[wide(links[PARENT, word] == 0)]
        labels[word] = _best(scores, allowed)
        if len(gold):
            scores[gold[word]] -= margin
            rival = _best(scores, allowed)
            if rival != gold[word]:
                adjust(labeller.weights, features, count, gold[word], np.float64(1), time)
                adjust(labeller.weights, features, count, rival, np.float64(-1), time)
        word = _first_leaf(links, links[FOLLOWING, word]) if links[FOLLOWING, word] else links[PARENT, word]


@kernel
def _first_leaf(links: Ints, word: int) -> int:
    while links[FIRST, word]:
        word = links[FIRST, word]
    return word


@kernel
def _best(scores: Singles, allowed: Bools) -> int:
    best = -1
    for label in range(len(allowed)):
        if allowed[label] and (best < 0 or scores[label] > scores[best]):
            best = label
    return best


@kernel
def _describe(atoms: Ints, words: Ints, links: Ints, labels: Ints, word: int) -> None:
    head, first = links[PARENT, word], links[FIRST, word]
    last, below = _scan_labels(links, labels, first, wide(0))
    before, beside = _scan_labels(links, labels, links[FIRST, head], word)
    around = (word - 1, word + 1, max(head - 1, 0), head + 1 if head else 0)
    relatives = (first, links[FOLLOWING, first], last, before, links[FOLLOWING, word])
    for slot, position in enumerate((word, head, links[PARENT, head], *around, *relatives)):
        load_word(atoms, slot, words, position)
    load_pair(atoms, _PAIR, words, head, word)
    atoms[_PAIR + 3], atoms[_PAIR + 4], atoms[_PAIR + 5] = head < word, below, beside
    atoms[_PAIR + 6] = labels[first] + 1 if first else 0
    atoms[_PAIR + 7] = labels[before] + 1 if before else 0


@kernel
def _scan_labels(links: Ints, labels: Ints, word: int, stop: int) -> tuple[int, int]:
    """The last sibling from `word` up to, but without, `stop`; and the labels of all of them as a set."""
    last = found = 0
    while word != stop:
        found |= 1 << labels[word] % 63
        last, word = word, links[FOLLOWING, word]
    return last, found

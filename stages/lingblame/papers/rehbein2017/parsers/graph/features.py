"""What the graph parser sees of arcs and of larger parts of a tree, and the pruner of arcs.

`d` is a dependent, `h` its head, `g` the head's head, and `s` the sibling next to `d` on the way to `h`.
`prev` and `next` mean a word's neighbours in the sentence. The templates extend those of McDonald and
Pereira (2006) and of Koo and Collins (2010).

The pruner is a small log-linear model of each word's head. It rules out most arcs before trees are searched.
"""

import numpy as np

from lingblame.papers.rehbein2017.parsers.linear import Indices, kernel, wide
from lingblame.papers.rehbein2017.parsers.linear.weights import (
    SLOT_SIZE,
    AtomNames,
    Weights,
    adjust,
    feature_buffer,
    load_pair,
    load_word,
    locate,
    total,
)
from lingblame.papers.rehbein2017.parsers.linear.words import HEAD, TAG
from lingblame.support.arrays import Bools, Floats, Ints

ATOMS = AtomNames(
    slots=("h", "hprev", "hnext", "d", "dprev", "dnext", "hprev2", "hnext2", "dprev2", "dnext2", "g", "s"),
    numbers=("distance", "between", "shared", "side", "rivals", "outer"),
)
_G, _S = ATOMS.slots.index("g"), ATOMS.slots.index("s")
_PAIR = SLOT_SIZE * len(ATOMS.slots)
_SIDE, _RIVALS, _OUTER = _PAIR + 3, _PAIR + 4, _PAIR + 5
_RIVAL_WINDOW = 40

PRUNER_TEMPLATES = ATOMS.compile(
    "pruner",
    """
    distance distance+h.tag distance+h.tag+d.tag distance+h.fine+d.fine side+h.fine+d.fine
    side+h.lemma+d.tag side+h.tag+d.form distance+d.form side+h.feats+d.tag side+h.tag+d.feats
    side+between+h.tag+d.tag side+rivals+h.tag+d.tag side+rivals+h.tag+d.form side+shared+h.tag+d.tag
    side+h.tag+d.tag+hprev.tag side+h.tag+d.tag+hnext.tag side+h.tag+d.tag+dprev.tag
    side+h.tag+d.tag+dnext.tag
    side+h.tag+d.tag+hnext.tag+dprev.tag side+h.tag+d.tag+hprev.tag+dnext.tag side+h.tag+d.tag+h.ahead
    side+h.tag+d.tag+dprev.form side+h.tag+d.tag+dnext.form side+h.tag+d.tag+hnext.form
    """,
)

ARC_TEMPLATES = ATOMS.compile(
    "arc",
    """
    distance distance+h.tag distance+d.tag distance+h.tag+d.tag distance+h.fine+d.fine
    distance+h.form distance+d.form distance+h.lemma+d.tag distance+h.tag+d.lemma distance+h.tag+d.feats
    h.tag+d.tag h.lemma+d.lemma h.lemma+d.fine h.fine+d.lemma
    side+h.form side+h.lemma+h.tag side+h.feats side+h.tag+d.tag side+h.fine+d.fine side+h.feats+d.feats
    side+h.form+d.form side+h.lemma+d.lemma side+h.form+d.tag side+h.tag+d.form side+h.lemma+d.fine
    side+h.fine+d.lemma side+h.feats+d.fine side+h.fine+d.feats side+h.suffix+h.tag+d.tag
    side+h.tag+d.suffix+d.tag side+h.suffix+d.suffix side+h.shape+d.shape+h.tag+d.tag
    side+h.each+h.tag+d.fine side+d.each+d.tag+h.fine side+shared+h.tag+d.tag distance+shared+h.tag+d.tag

    side+between+h.tag+d.tag side+between+h.fine+d.fine side+between+h.tag+d.form side+between+h.form+d.tag
    side+rivals+h.tag+d.tag side+rivals+h.fine+d.fine side+rivals+h.tag+d.form side+rivals+h.form+d.tag
    side+rivals+between+h.tag+d.tag distance+between+h.tag+d.tag
    side+h.tag+d.tag+h.ahead side+h.tag+d.tag+d.ahead side+h.tag+d.tag+h.ahead+d.ahead

    side+h.tag+d.tag+hprev.tag side+h.tag+d.tag+hnext.tag side+h.tag+d.tag+dprev.tag
    side+h.tag+d.tag+dnext.tag
    side+h.fine+d.fine+hprev.fine side+h.fine+d.fine+hnext.fine side+h.fine+d.fine+dprev.fine
    side+h.fine+d.fine+dnext.fine distance+h.tag+d.tag+hprev.tag distance+h.tag+d.tag+hnext.tag
    distance+h.tag+d.tag+dprev.tag distance+h.tag+d.tag+dnext.tag
    side+h.tag+d.tag+hnext.tag+dprev.tag side+h.tag+d.tag+hprev.tag+dnext.tag
    side+h.tag+d.tag+hprev.tag+dprev.tag side+h.tag+d.tag+hnext.tag+dnext.tag
    side+h.tag+d.tag+hprev.tag+hnext.tag side+h.tag+d.tag+dprev.tag+dnext.tag
    side+h.tag+d.tag+hprev.tag+hprev2.tag side+h.tag+d.tag+hnext.tag+hnext2.tag
    side+h.tag+d.tag+dprev.tag+dprev2.tag side+h.tag+d.tag+dnext.tag+dnext2.tag
    side+h.tag+d.tag+hprev.form side+h.tag+d.tag+hnext.form side+h.tag+d.tag+dprev.form
    side+h.tag+d.tag+dnext.form side+h.tag+d.form+dprev.tag side+h.tag+d.form+dnext.tag
    side+h.tag+d.form+hprev.tag side+h.tag+d.form+hnext.tag side+h.lemma+d.tag+hprev.tag
    side+h.lemma+d.tag+hnext.tag side+h.lemma+d.tag+dprev.tag side+h.lemma+d.tag+dnext.tag
    """,
)

SIBLING, GRANDPARENT, GRAND_SIBLING, FRINGE = range(4)
"""The kinds of larger parts. In a fringe, `s` and `d` are the first and last dependents of `h`, if any."""

PART_TEMPLATES = tuple(
    ATOMS.compile(f"part {kind}", text)
    for kind, text in enumerate(
        (
            """
            side+h.tag+s.tag+d.tag side+h.fine+s.fine+d.fine side+s.tag+d.tag side+s.fine+d.fine
            side+h.lemma+s.tag+d.tag side+h.tag+s.form+d.tag side+h.tag+s.tag+d.form side+s.form+d.form
            side+s.form+d.fine side+s.fine+d.form side+h.lemma+s.form+d.tag side+h.lemma+s.tag+d.form
            side+h.feats+s.tag+d.tag side+h.tag+s.feats+d.tag side+h.tag+s.tag+d.feats
            distance+h.tag+s.tag+d.tag side+between+h.tag+s.tag+d.tag side+shared+s.tag+d.tag
            side+h.tag+s.tag+d.tag+dprev.tag side+h.tag+s.tag+d.tag+dnext.tag side+h.tag+s.tag+d.tag+hprev.tag
            side+h.tag+s.tag+d.tag+hnext.tag
            """,
            """
            outer side+outer+g.tag+h.tag+d.tag side+outer+g.fine+h.fine+d.fine side+outer+g.tag+d.tag
            side+outer+g.lemma+h.tag+d.tag side+outer+g.tag+h.lemma+d.tag side+outer+g.tag+h.tag+d.form
            side+outer+g.lemma+d.form side+outer+g.fine+d.form side+outer+g.lemma+d.fine g.lemma+d.lemma
            outer+g.tag+h.lemma+d.form outer+g.lemma+h.lemma+d.tag outer+g.lemma+h.tag+d.form
            side+outer+g.feats+h.tag+d.tag side+outer+g.tag+h.feats+d.tag side+outer+g.tag+h.tag+d.feats
            distance+g.tag+h.tag+d.form side+between+g.tag+h.tag+d.tag distance+side+g.tag+h.tag+d.tag
            side+shared+g.tag+h.tag+d.tag outer+g.tag+h.tag+d.tag+dprev.tag outer+g.tag+h.tag+d.tag+dnext.tag
            outer+g.suffix+h.suffix+d.form
            """,
            """
            outer+g.tag+h.tag+s.tag+d.tag outer+g.fine+h.fine+s.fine+d.fine outer+g.tag+h.tag+s.form+d.tag
            outer+g.tag+h.tag+s.tag+d.form
            """,
            """
            outer+h.fine outer+h.form outer+h.feats outer+h.tag+s.tag+d.tag outer+h.fine+s.fine+d.fine
            outer+h.tag+s.form+d.form outer+h.tag+s.form outer+h.tag+d.form outer+h.lemma+s.tag
            outer+h.lemma+d.tag outer+g.tag+h.tag+s.tag outer+g.tag+h.tag+d.tag outer+g.tag+h.tag+s.form
            outer+g.tag+h.tag+d.form outer+g.tag+h.form outer+h.tag+hprev.tag+hnext.tag
            outer+h.tag+d.tag+dnext.tag outer+h.tag+s.tag+hprev.tag outer+g.tag+h.tag+s.tag+d.tag
            """,
        )
    )
)


@kernel
def describe_arc(atoms: Ints, words: Ints, head: int, dependent: int) -> None:
    """`rivals` counts the words in between that have the head's tag, and those with the dependent's."""
    _load_neighbourhoods(atoms, words, head, dependent)
    end = len(words) - 1
    for index, word in enumerate((head, dependent)):
        load_word(atoms, 6 + 2 * index, words, max(word - 2, 0))
        load_word(atoms, 7 + 2 * index, words, min(word + 2, end) if word else 0)
    load_pair(atoms, _PAIR, words, head, dependent)
    low, high = min(head, dependent), max(head, dependent)
    like_head = like_dependent = 0
    for word in range(low + 1, min(high, low + _RIVAL_WINDOW)):
        like_head += words[word, TAG] == words[head, TAG]
        like_dependent += words[word, TAG] == words[dependent, TAG]
    atoms[_RIVALS] = min(like_head, 3) + 4 * min(like_dependent, 2)


@kernel
def describe_part(
    atoms: Ints, words: Ints, kind: int, grandparent: int, head: int, sibling: int, dependent: int
) -> None:
    """Words that the kind of part lacks are 0. `outer` codes the order of the words."""
    _load_neighbourhoods(atoms, words, head, dependent)
    load_word(atoms, wide(_G), words, grandparent)
    load_word(atoms, wide(_S), words, sibling)
    atoms[_OUTER] = (grandparent < head) + 2 * (head < dependent)
    if kind == SIBLING:
        load_pair(atoms, _PAIR, words, sibling or head, dependent)
    elif kind == GRANDPARENT:
        load_pair(atoms, _PAIR, words, grandparent, head)
        atoms[_OUTER] += 4 * (grandparent < dependent)
    elif kind == FRINGE:
        atoms[_OUTER] += 4 * (head < sibling) + 8 * (sibling == dependent) + 16 * (dependent == 0)


@kernel
def _load_neighbourhoods(atoms: Ints, words: Ints, head: int, dependent: int) -> None:
    for index, word in enumerate((head, dependent)):
        load_word(atoms, 3 * index, words, word)
        load_word(atoms, 3 * index + 1, words, max(word - 1, 0))
        load_word(atoms, 3 * index + 2, words, word + 1 if word else 0)
    atoms[_SIDE] = head < dependent


_KEPT_HEADS = 15
_LOG_ODDS = 6.0
_RATE = 0.1
_SMALL_GRADIENT = 0.002


def candidate_arcs(weights: Weights, words: Ints) -> Bools:
    """Mark the likely `[dependent, head]` arcs. They include a chain through all words, so a tree exists."""
    size = len(words) - 1
    scores = np.full((size, size), -np.inf)
    _score_arcs(weights, PRUNER_TEMPLATES, words, ATOMS.vector(), feature_buffer(PRUNER_TEMPLATES), scores)
    candidates = np.eye(size, k=-1, dtype=np.bool_)
    best = np.argsort(-scores, axis=1, kind="stable")[:, :_KEPT_HEADS]
    rows = np.arange(size)[:, None]
    candidates[rows, best] |= scores[rows, best] > scores[rows, best[:, :1]] - _LOG_ODDS
    return candidates


def learn_heads(weights: Weights, words: Ints, tree: Ints, time: float) -> None:
    """One step of stochastic gradient ascent on the log-probability of the gold heads."""
    size = len(words) - 1
    atoms, features = ATOMS.vector(), feature_buffer(PRUNER_TEMPLATES)
    scores = np.full((size, size), -np.inf)
    _score_arcs(weights, PRUNER_TEMPLATES, words, atoms, features, scores)
    _follow_gradient(weights, PRUNER_TEMPLATES, words, atoms, features, scores, tree[HEAD], time)


@kernel
def _score_arcs(
    weights: Weights, templates: Ints, words: Ints, atoms: Ints, features: Indices, scores: Floats
) -> None:
    for dependent in range(1, len(scores)):
        for head in range(len(scores)):
            if head != dependent:
                describe_arc(atoms, words, head, dependent)
                count = locate(templates, atoms, words, weights, features)
                scores[dependent, head] = total(weights, features, count)


@kernel
def _follow_gradient(
    weights: Weights,
    templates: Ints,
    words: Ints,
    atoms: Ints,
    features: Indices,
    scores: Floats,
    heads: Ints,
    time: float,
) -> None:
    for dependent in range(1, len(scores)):
        best, mass = -np.inf, 0.0
        for head in range(len(scores)):
            best = max(best, scores[dependent, head])
        for head in range(len(scores)):
            scores[dependent, head] = np.exp(scores[dependent, head] - best)
            mass += scores[dependent, head]
        for head in range(len(scores)):
            gradient = (head == heads[dependent]) - scores[dependent, head] / mass
            if abs(gradient) > _SMALL_GRADIENT:
                describe_arc(atoms, words, head, dependent)
                count = locate(templates, atoms, words, weights, features)
                adjust(weights, features, count, wide(0), _RATE * gradient, time)

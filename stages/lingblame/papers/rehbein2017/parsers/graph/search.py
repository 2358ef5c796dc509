"""Search for the best tree by hill climbing (McDonald and Pereira 2006; Zhang et al. 2014).

With parts larger than arcs, exact non-projective search is NP-hard. Each climb starts from the best tree
under the arc scores alone, which all climbs but the first disturb with noise.
"""

import numpy as np

from lingblame.papers.rehbein2017.parsers.graph.links import FIRST, PARENT, child_towards, linked, reattach
from lingblame.papers.rehbein2017.parsers.graph.scoring import PRUNED, Scorer, family_score
from lingblame.papers.rehbein2017.parsers.linear.compiled import kernel
from lingblame.papers.rehbein2017.parsers.spanning import spanning_heads
from lingblame.support.arrays import Floats, Ints

_CLIMBS = 8
_NOISE = 300.0
# Rounding must never pass for progress, or a climb could go round in circles.
_PROGRESS = 1e-6


def search(scorer: Scorer, arcs: Floats, random: np.random.Generator) -> Ints:
    """Return the links of the best tree found. `arcs[dependent, head]` must admit a tree with one root."""
    starts = [spanning_heads(arcs.copy())]
    starts += [spanning_heads(arcs + _NOISE * random.random(arcs.shape)) for _ in range(_CLIMBS - 1)]
    trees = [linked(heads) for heads in {heads.tobytes(): heads for heads in starts}.values()]
    scores = [climb(scorer, arcs, links) for links in trees]
    return trees[scores.index(max(scores))]


def climb(scorer: Scorer, arcs: Floats, links: Ints) -> float:
    """Change the tree in place until no step improves it, and return its score."""
    return _climb(scorer, arcs, links, np.zeros(len(arcs)))


@kernel
def _climb(scorer: Scorer, arcs: Floats, links: Ints, families: Floats) -> float:
    """Between steps, `links` is a tree with one root and `families` holds the scores of its families.

    A step gives a word a new head. If that alone would make a second root, the old root moves under the
    word; if it would close a cycle, the word's dependent on that cycle takes over the word's old head.
    """
    for word in range(1, len(arcs)):
        families[word] = family_score(scorer, links, word)
    improved = True
    while improved:
        improved = False
        for word in range(1, len(arcs)):
            for head in range(len(arcs)):
                if arcs[word, head] == PRUNED or head == links[PARENT, word]:
                    continue
                other = child_towards(links, word, head) if head else links[FIRST, 0]
                other_head = links[PARENT, word] if head else word
                if other == 0 or arcs[other, other_head] != PRUNED:
                    improved |= _try_step(scorer, arcs, links, families, word, head, other, other_head)
    score = 0.0
    for word in range(1, len(arcs)):
        score += arcs[word, links[PARENT, word]] + families[word]
    return score


@kernel
def _try_step(
    scorer: Scorer,
    arcs: Floats,
    links: Ints,
    families: Floats,
    word: int,
    head: int,
    other: int,
    other_head: int,
) -> bool:
    """Reattach `word`, and `other` unless it is 0; keep the change if it raises the score.

    The old and new heads of `other` are the root, `word` or its old head, so at most four families change.
    """
    old, other_old = links[PARENT, word], links[PARENT, other]
    gain = arcs[word, head] - arcs[word, old]
    reattach(links, word, head)
    if other:
        gain += arcs[other, other_head] - arcs[other, other_old]
        reattach(links, other, other_head)
    changed = (word, old, head, other if other != old and other != head else 0)
    for member in changed:
        if member:
            gain += family_score(scorer, links, member) - families[member]
    if gain > _PROGRESS:
        for member in changed:
            if member:
                families[member] = family_score(scorer, links, member)
        return True
    reattach(links, word, old)
    if other:
        reattach(links, other, other_old)
    return False

"""Properties of gold arcs by which parsing errors are broken down."""

import numpy as np

from lingblame.core.corpus import Corpus
from lingblame.support.arrays import Bools, Ints


def depth_and_projectivity(corpus: Corpus) -> tuple[Ints, Bools]:
    """Each word's distance from the root (a root word has 1), and whether its arc is projective.

    An arc is projective if its head dominates every word between its two ends (Nivre 2006).
    """
    depth, visit, size = _walk(corpus.parent)
    word = np.arange(len(corpus))
    head = np.where(corpus.parent >= 0, corpus.parent, word)
    spans = np.column_stack([np.minimum(word, head), np.maximum(word, head) + 1]).ravel()
    padded = np.append(visit, 0)
    first, last = (extreme.reduceat(padded, spans)[::2] for extreme in (np.minimum, np.maximum))
    return depth, (first >= visit[head]) & (last < visit[head] + size[head])


def _walk(parent: Ints) -> tuple[Ints, Ints, Ints]:
    """Depth, place in pre-order and size of subtree. A subtree is a run in pre-order."""
    parents = parent.tolist()
    # The spare last entry stands above all roots.
    children: list[list[int]] = [[] for _ in range(len(parents) + 1)]
    for word, head in enumerate(parents):
        children[head].append(word)
    depth, size = [0] * len(children), [1] * len(children)
    order, stack = [], children[-1]
    while stack:
        word = stack.pop()
        order.append(word)
        depth[word] = depth[parents[word]] + 1
        stack += children[word]
    for word in reversed(order):
        size[parents[word]] += size[word]
    return np.array(depth[:-1]), np.argsort(order), np.array(size[:-1])

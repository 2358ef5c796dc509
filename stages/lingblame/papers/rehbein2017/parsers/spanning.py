"""The best dependency tree under arc scores (Chu and Liu 1965; Edmonds 1967), with one root."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from lingblame.support.arrays import Ints
from lingblame.support.compiling import njit

Scores = NDArray[np.float64]


def best_tree(scores: NDArray[np.floating[Any]]) -> Ints:
    """Return the heads of nodes 1..n in the best tree in which node 0 has exactly one dependent.

    `scores[head, dependent]` has shape (n + 1, n + 1); its diagonal and first column are not read. An arc
    that scores minus infinity is used only where no tree does without. Time and memory are quadratic.
    """
    arcs = np.array(scores, dtype=np.float64)
    if arcs.ndim != 2 or arcs.shape[0] != arcs.shape[1] or len(arcs) < 2:
        raise ValueError(f"scores must be square, with at least one word; their shape is {arcs.shape}")
    arcs[:, 0] = 0
    np.fill_diagonal(arcs, 0)
    if not np.all(arcs < np.inf):
        raise ValueError("an arc score is NaN or plus infinity")
    allowed = np.isfinite(arcs)
    if not allowed.all():
        low, high = arcs[allowed].min(), arcs[allowed].max()
        arcs[~allowed] = low - len(arcs) * (high - low) - 1
    heads: Ints = spanning_heads(np.ascontiguousarray(arcs.T))
    return heads[1:]


@njit()
def spanning_heads(incoming: Scores) -> Ints:
    """`best_tree` without checks. Overwrites the finite `incoming[dependent, head]`; the result starts at 0.

    Root arcs count as infinitely bad, so the best tree has just one. Each group of words therefore picks a
    head outside itself, and cycles are contracted until one group is left, which takes the root.
    """
    size = len(incoming)
    # A group is a node of the contraction forest. Its arcs are in the row of one of its words.
    group = np.arange(size)
    row = np.arange(2 * size)
    merged_into = np.zeros(2 * size, np.int64)
    chosen_head = np.zeros(2 * size, np.int64)
    chosen_word = np.zeros(2 * size, np.int64)
    target = np.empty((size, size), np.int64)
    for word in range(size):
        for head in range(size):
            target[word, head] = word
    path = np.zeros(size, np.int64)
    on_path = np.zeros(2 * size, np.int64)
    depth, current, fresh = 0, 1, size
    while True:
        scores = incoming[row[current]]
        best = 0
        for head in range(1, size):
            if group[head] != current and (best == 0 or scores[head] > scores[best]):
                best = head
        chosen_head[current], chosen_word[current] = best, target[row[current], best]
        if best == 0:
            break
        gain = scores[best]
        for head in range(size):
            scores[head] -= gain
        path[depth] = current
        on_path[current] = 1
        depth += 1
        current = group[best]
        if on_path[current]:
            row[fresh] = row[current]
            while merged_into[current] == 0:
                depth -= 1
                merged_into[path[depth]] = fresh
                _merge_rows(incoming, target, row[path[depth]], row[fresh])
            for word in range(1, size):
                if merged_into[group[word]]:
                    group[word] = fresh
            current = fresh
            fresh += 1
    heads: Ints = _expand(size, current, merged_into, chosen_head, chosen_word)
    return heads


@njit()
def _merge_rows(incoming: Scores, target: Ints, source: int, kept: int) -> None:
    """Keep, for each head, the better of two groups' arcs, and the word at which it ends."""
    for head in range(len(incoming)):
        if incoming[source, head] > incoming[kept, head]:
            incoming[kept, head] = incoming[source, head]
            target[kept, head] = target[source, head]


@njit()
def _expand(size: int, top: int, merged_into: Ints, chosen_head: Ints, chosen_word: Ints) -> Ints:
    """From the outermost group inwards: a group's arc overrides those of the inner groups that it enters."""
    heads = np.zeros(size, np.int64)
    overridden = np.zeros(2 * size, np.int64)
    for node in range(top, 0, -1):
        if not overridden[node]:
            inner = chosen_word[node]
            heads[inner] = chosen_head[node]
            while inner != node:
                overridden[inner] = 1
                inner = merged_into[inner]
    return heads

"""The lazy swap oracle (Nivre, Kuhlmann and Hall 2009)."""

from collections import Counter

import numpy as np

from lingblame.papers.rehbein2017.parsers.linear.treebank import HEAD, LABEL
from lingblame.papers.rehbein2017.parsers.transition.system import LEFT, RIGHT, SHIFT, SWAP
from lingblame.support.arrays import Ints


def oracle(tree: Ints) -> Ints:
    """The (move, label) pairs that build a tree with one root. Moves that add no arc have label 0.

    A swap waits until the word on top of the stack has gathered its maximal projective component.
    """
    heads, labels = tree[HEAD].tolist(), tree[LABEL].tolist()
    rank = _projective_ranks(heads)
    component = _projective_components(heads)
    missing = Counter(heads[1:])
    stack, buffer = [0], list(range(len(heads) - 1, 0, -1))
    moves = []
    while buffer or len(stack) > 1:
        top = stack[-1]
        if arc := _reduce(stack, heads, missing):
            moves.append((RIGHT if arc == top else LEFT, labels[arc]))
        elif top and rank[top] < rank[stack[-2]] and not (buffer and component[top] == component[buffer[-1]]):
            buffer.append(stack.pop(-2))
            moves.append((SWAP, 0))
        else:
            stack.append(buffer.pop())
            moves.append((SHIFT, 0))
    return np.array(moves, dtype=np.int64)


def _reduce(stack: list[int], heads: list[int], missing: Counter[int]) -> int:
    """Pop and return one of the two top words if the other is its head and it lacks no dependent; else 0."""
    if len(stack) > 1:
        for place, other in ((-2, -1), (-1, -2)):
            word = stack[place]
            if word and heads[word] == stack[other] and not missing[word]:
                missing[heads[word]] -= 1
                return stack.pop(place)
    return 0


def _projective_ranks(heads: list[int]) -> list[int]:
    """Each word's place in the in-order walk of the tree: in that order no arcs cross."""
    family: list[list[int]] = [[] for _ in heads]
    for word, head in enumerate(heads):
        family[word].append(~word)
        if word:
            family[head].append(word)
    ranks = [0] * len(heads)
    pending, rank = [0], 0
    while pending:
        item = pending.pop()
        if item < 0:
            ranks[~item] = rank
            rank += 1
        else:
            pending.extend(reversed(family[item]))
    return ranks


def _projective_components(heads: list[int]) -> list[int]:
    """For each word, the top of the subtree that it ends up in when parsing without swaps."""
    missing = Counter(heads[1:])
    stack, attached = [0], []
    for word in range(1, len(heads)):
        stack.append(word)
        while dependent := _reduce(stack, heads, missing):
            attached.append(dependent)
    component = list(range(len(heads)))
    for word in reversed(attached):
        component[word] = component[heads[word]]
    return component

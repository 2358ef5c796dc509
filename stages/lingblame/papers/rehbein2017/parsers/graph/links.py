"""A tree as an array of shape (3, n + 1), in which each head's dependents form a list in sentence order."""

import numpy as np

from lingblame.papers.rehbein2017.parsers.linear.compiled import kernel
from lingblame.support.arrays import Ints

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

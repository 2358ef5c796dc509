"""Coordination as a chain: conjunct, conjunction, conjunct.

The chain runs outwards from the head of the coordination, so conjuncts to its left mirror those to its
right, and "previous" means nearer to that head.
"""

from typing import NamedTuple

from lingblame.schemes.trees import Trees

_SIDES = (1, -1)
_CONJUNCTION_TAGS = frozenset({"CONJ", "CCONJ"})


class _Link(NamedTuple):
    """One step of a chain."""

    previous: int
    conjunction: int | None
    conjunct: int


def forth(trees: Trees, version: int) -> None:
    # Inner coordinations go first, while their heads have no conjuncts but their own.
    for head in reversed(trees.heads_of("conj")):
        conjuncts = trees.dependents(head, "conj")
        for side in _SIDES:
            previous = head
            for conjunct in conjuncts[::side]:
                if (conjunct - head) * side > 0:
                    _chain(trees, head, previous, conjunct, version)
                    previous = conjunct


def back(trees: Trees, version: int) -> None:
    heads = set(trees.heads_of("conj"))
    heads |= {trees.parent[word] for word in heads if trees.label[word] == "cc"}
    for head in [word for word in trees.top_down() if word in heads]:
        for chain in [_follow(trees, link, side) for side in _SIDES for link in _links(trees, head, side)]:
            for link in chain:
                _unchain(trees, head, link, version)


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
    links = []
    for child in trees.dependents(word)[::side]:
        if (child - word) * side < 0:
            continue
        if trees.label[child] == "conj":
            links.append(_Link(word, None, child))
        elif trees.label[child] == "cc":
            beyond = [
                other for other in trees.dependents(child, "conj")[::side] if (other - child) * side > 0
            ]
            # In "and/or", the conjunction has a conjunct of its own.
            conjuncts = [other for other in beyond if trees.tag[other] not in _CONJUNCTION_TAGS]
            links += [_Link(word, child, conjunct) for conjunct in conjuncts]
    return links


def _follow(trees: Trees, first: _Link, side: int) -> list[_Link]:
    """The links of one coordination. Of several that leave a conjunct, only the last can belong to it."""
    chain = [first]
    while (links := _links(trees, chain[-1].conjunct, side)) and not _is_nested(trees, chain, links, side):
        chain.append(links[-1])
    return chain


def _is_nested(trees: Trees, chain: list[_Link], links: list[_Link], side: int) -> bool:
    """Whether the last link opens a coordination of its own, as in "A and (B or C)"."""
    link = links[-1]
    return any((word - link.conjunct) * side > 0 for word in trees.dependents(link.previous))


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

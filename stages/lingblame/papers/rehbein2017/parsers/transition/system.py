"""The arc-standard transition system with swap (Nivre 2009), and its oracle.

States never change, so the analyses in a beam share them. Stack and buffer are linked lists of *cells*; a
cell sums up a word and the dependents that it has so far. Cell 0 ends each list and stands for the root,
which takes one dependent, in the last transition.
"""

from collections import Counter

import numpy as np
from numpy.typing import NDArray

from lingblame.papers.rehbein2017.parsers.linear import kernel, wide
from lingblame.papers.rehbein2017.parsers.linear.words import HEAD, LABEL
from lingblame.support.arrays import Ints

Records = NDArray[np.int32]

SHIFT, SWAP, LEFT, RIGHT = range(4)

STACK, BUFFER, SWAPS, PREVIOUS, MOVE, ARC_LABEL = range(6)
STATE_SIZE = 6

# A cell has two sides, left and right, with these fields each: the dependent attached last and the one
# before it, their labels (from 1), the number of dependents, their labels as a set, the outermost word.
CHILD, CHILD_LABEL, SECOND, SECOND_LABEL, VALENCY, LABEL_SET, EDGE = range(7)
ON_LEFT, ON_RIGHT, WORD, NEXT = 0, 7, 14, 15
CELL_SIZE = 16


@kernel
def swap_limit(length: int) -> int:
    """Keeps the search linear in the length; without it a sentence could take length**2 / 2 swaps."""
    return 2 * length + 20


@kernel
def start(states: Records, cells: Records, length: int) -> None:
    """Make state 0, with all words in the buffer. Cells `0..length` are then in use."""
    for word in range(length + 1):
        for field in range(CELL_SIZE):
            cells[word, field] = 0
        cells[word, WORD] = cells[word, ON_LEFT + EDGE] = cells[word, ON_RIGHT + EDGE] = word
        cells[word, NEXT] = word + 1 if 0 < word < length else 0
    for field in range(STATE_SIZE):
        states[0, field] = 0
    states[0, BUFFER] = 1


@kernel
def is_final(states: Records, state: int) -> bool:
    return bool(states[state, STACK] == 0 and states[state, BUFFER] == 0)


@kernel
def is_legal(states: Records, cells: Records, state: int, move: int, length: int) -> bool:
    """Each state but the final one has a legal move, and legal moves always end in a tree with one root."""
    top, buffer = states[state, STACK], states[state, BUFFER]
    below = cells[top, NEXT]
    if move == SHIFT:
        return bool(buffer != 0)
    if move == SWAP:
        return bool(0 < cells[below, WORD] < cells[top, WORD] and states[state, SWAPS] < swap_limit(length))
    return bool(below != 0 or (move == RIGHT and top != 0 and buffer == 0))


@kernel
def advance(states: Records, cells: Records, old: int, new: int, move: int, label: int, length: int) -> None:
    """Write the state after a move to row `new`, which owns the cells `length + 2 * new` and the next."""
    top, buffer = states[old, STACK], states[old, BUFFER]
    below = cells[top, NEXT]
    cell = length + 2 * new
    states[new, STACK], states[new, BUFFER] = cell, buffer
    states[new, SWAPS] = states[old, SWAPS] + (move == SWAP)
    states[new, PREVIOUS], states[new, MOVE], states[new, ARC_LABEL] = old, move, label
    if move == SHIFT:
        _copy(cells, buffer, cell, top)
        states[new, BUFFER] = cells[buffer, NEXT]
    elif move == SWAP:
        _copy(cells, top, cell, cells[below, NEXT])
        _copy(cells, below, cell + 1, buffer)
        states[new, BUFFER] = cell + 1
    elif below == 0:
        states[new, STACK] = 0
    else:
        _copy(cells, top if move == LEFT else below, cell, cells[below, NEXT])
        _attach(cells, cell, below if move == LEFT else top, label)


@kernel
def arc_of(states: Records, cells: Records, state: int, move: int) -> tuple[int, int]:
    """The head and the dependent that LEFT or RIGHT would join."""
    top = states[state, STACK]
    upper, lower = cells[top, WORD], cells[cells[top, NEXT], WORD]
    return (upper, lower) if move == LEFT else (lower, upper)


@kernel
def read_tree(states: Records, cells: Records, state: int, tree: Ints) -> None:
    while state:
        move, previous = states[state, MOVE], wide(states[state, PREVIOUS])
        if move >= LEFT:
            head, dependent = arc_of(states, cells, previous, wide(move))
            tree[HEAD, dependent], tree[LABEL, dependent] = head, states[state, ARC_LABEL]
        state = previous


@kernel
def _copy(cells: Records, source: int, target: int, following: int) -> None:
    for field in range(NEXT):
        cells[target, field] = cells[source, field]
    cells[target, NEXT] = following


@kernel
def _attach(cells: Records, head: int, dependent: int, label: int) -> None:
    side = ON_LEFT if cells[dependent, WORD] < cells[head, WORD] else ON_RIGHT
    cells[head, side + SECOND] = cells[head, side + CHILD]
    cells[head, side + SECOND_LABEL] = cells[head, side + CHILD_LABEL]
    cells[head, side + CHILD], cells[head, side + CHILD_LABEL] = cells[dependent, WORD], label + 1
    cells[head, side + VALENCY] += 1
    # Past 31 labels, each takes two bits, as in a Bloom filter.
    cells[head, side + LABEL_SET] |= 1 << label % 31 | 1 << (label + 7 * (label // 31)) % 31
    cells[head, ON_LEFT + EDGE] = min(cells[head, ON_LEFT + EDGE], cells[dependent, ON_LEFT + EDGE])
    cells[head, ON_RIGHT + EDGE] = max(cells[head, ON_RIGHT + EDGE], cells[dependent, ON_RIGHT + EDGE])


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

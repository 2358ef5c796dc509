import numpy as np
import pytest

from lingblame.papers.rehbein2017.parsers.transition import new_chart, system
from lingblame.papers.rehbein2017.parsers.transition.system import LEFT, RIGHT, SHIFT, SWAP, oracle


def random_tree(random, length):
    order = np.concatenate([[0], random.permutation(length) + 1])
    tree = np.zeros((2, length + 1), dtype=np.int64)
    tree[0, order[2:]] = order[random.integers(1, np.arange(2, length + 1))]
    tree[1, 1:] = random.integers(70, size=length)
    return tree


def is_projective(heads):
    arcs = [sorted(arc) for arc in enumerate(heads)][1:]
    return not any(a < c < b < d for a, b in arcs for c, d in arcs)


def replay(moves, length):
    """The transition system on plain lists."""
    stack, buffer = [0], list(range(1, length + 1))
    tree = np.zeros((2, length + 1), dtype=np.int64)
    for move, label in moves:
        if move == SHIFT:
            stack.append(buffer.pop(0))
        elif move == SWAP:
            assert 0 < stack[-2] < stack[-1]
            buffer.insert(0, stack.pop(-2))
        else:
            dependent = stack.pop(-2 if move == LEFT else -1)
            tree[:, dependent] = stack[-1], label
    assert (stack, buffer) == ([0], [])
    return tree


def test_the_oracle_rebuilds_any_tree_and_swaps_only_where_arcs_cross():
    random = np.random.default_rng(0)
    for _ in range(1500):
        length = int(random.integers(1, 8 if random.random() < 0.7 else 40))
        tree = random_tree(random, length)
        moves = oracle(tree)
        assert np.array_equal(replay(moves, length), tree)
        assert (SWAP in moves[:, 0]) != is_projective(tree[0].tolist())


def test_the_oracle_swaps_whole_phrases():
    # "A hearing is scheduled on the issue today ." takes 6 swaps with the eager oracle.
    tree = np.array([[0, 2, 3, 0, 3, 2, 7, 5, 4, 3], [0] * 10])
    assert np.sum(oracle(tree)[:, 0] == SWAP) == 2


@pytest.mark.parametrize("swap_weight", [1, 1000])
def test_any_legal_moves_build_the_same_single_rooted_tree_as_on_plain_lists(swap_weight):
    random = np.random.default_rng(1)
    for length in [*range(1, 20), 60]:
        chart = new_chart(length, beam=0, labels=1)
        states, cells, state, moves = chart.states, chart.cells, 0, []
        system.start(states, cells, length)
        while not system.is_final(states, state):
            legal = [system.is_legal(states, cells, state, move, length) for move in range(4)]
            odds = np.array([swap_weight, swap_weight, 1, 1]) * legal
            move = int(random.choice([SHIFT, SWAP, LEFT, RIGHT], p=odds / odds.sum()))
            moves.append((move, state % 5))
            assert state + 1 < len(states)
            system.advance(states, cells, state, state + 1, move, state % 5, length)
            state += 1
        tree = np.zeros((2, length + 1), dtype=np.int64)
        system.read_tree(states, cells, state, tree)
        assert np.array_equal(tree, replay(moves, length))
        assert np.sum(tree[0, 1:] == 0) == 1

from itertools import product

import numpy as np
import pytest

from lingblame.papers.rehbein2017.parsers.spanning import best_tree


def has_one_root_and_no_cycle(heads):
    ancestor = np.array([0, *heads])
    for _ in range(len(heads).bit_length()):
        ancestor = ancestor[ancestor]
    return list(heads).count(0) == 1 and not ancestor.any()


@pytest.mark.parametrize("words", [1, 2, 3, 4, 5])
def test_the_tree_is_the_best_of_all_trees(words):
    trees = np.array([t for t in product(range(words + 1), repeat=words) if has_one_root_and_no_cycle(t)])
    dependents = np.arange(1, words + 1)
    random = np.random.default_rng(words)
    for trial in range(300):
        scores = random.normal(size=(words + 1, words + 1))
        if trial % 2:
            scores = scores.round()
        if trial % 3 == 0:
            scores[0] += 5
        if trial % 5 == 0:
            scores[random.random(scores.shape) < 0.4] = -np.inf
        heads = best_tree(scores)
        assert has_one_root_and_no_cycle(heads)
        assert scores[heads, dependents].sum() == pytest.approx(scores[trees, dependents].sum(axis=1).max())


def test_a_planted_tree_of_many_words_is_found_and_the_scores_are_left_alone():
    random = np.random.default_rng(0)
    order = np.concatenate([[0], random.permutation(1000) + 1])
    heads = np.zeros(1001, dtype=int)
    heads[order[2:]] = order[random.integers(1, np.arange(2, 1001))]
    scores = random.random((1001, 1001), dtype=np.float32)
    scores[heads, np.arange(1001)] += 1
    before = scores.copy()
    assert best_tree(scores).tolist() == heads[1:].tolist()
    assert np.array_equal(scores, before)


@pytest.mark.parametrize("scores", [np.full((3, 3), np.nan), np.zeros((2, 3)), np.zeros((1, 1))])
def test_scores_that_define_no_tree_are_refused(scores):
    with pytest.raises(ValueError, match="score"):
        best_tree(scores)

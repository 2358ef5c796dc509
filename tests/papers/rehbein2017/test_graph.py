import numpy as np
import pytest

from lingblame.papers.rehbein2017.parsers.graph import climb, features
from lingblame.papers.rehbein2017.parsers.graph.scoring import PARENT, arc_scores, linked, new_scorer
from lingblame.papers.rehbein2017.parsers.linear.weights import locate, new_weights
from lingblame.papers.rehbein2017.parsers.linear.words import sentence_tables
from lingblame.papers.rehbein2017.parsers.spanning import best_tree
from support.samples import corpus_of


def is_tree(heads):
    ancestor = heads
    for _ in range(len(heads).bit_length()):
        ancestor = ancestor[ancestor]
    return np.sum(heads[1:] == 0) == 1 and not ancestor.any()


def plain_parts(heads):
    for head in range(1, len(heads)):
        above, dependents = heads[head], [word for word in range(1, len(heads)) if heads[word] == head]
        left = [word for word in reversed(dependents) if word < head]
        right = [word for word in dependents if word > head]
        for side in (left, right):
            for sibling, word in zip([0, *side], side, strict=False):
                yield features.SIBLING, 0, head, sibling, word
                yield features.GRANDPARENT, above, head, 0, word
                if sibling:
                    yield features.GRAND_SIBLING, above, head, sibling, word
        yield features.FRINGE, above, head, min(dependents, default=0), max(dependents, default=0)


def plain_score(scorer, arcs, heads):
    """Each part scored from fresh atoms, with no memo."""
    score = arcs[np.arange(1, len(heads)), heads[1:]].sum()
    for kind, *positions in plain_parts(heads.tolist()):
        atoms = features.ATOMS.vector()
        features.describe_part(atoms, scorer.words, kind, *positions)
        count = locate(features.PART_TEMPLATES[kind], atoms, scorer.words, scorer.weights, scorer.features)
        score += scorer.weights.values[scorer.features[:count]].sum()
    return score


@pytest.mark.parametrize("length", [1, 2, 3, 5, 8, 12])
def test_a_climb_ends_on_a_tree_that_no_change_of_one_head_improves(length):
    random = np.random.default_rng(length)
    tags = random.choice(["NOUN", "VERB", "PUNCT"], length)
    (words,) = sentence_tables(corpus_of(" ".join(f"w{i}/{tag}/_/_/N={i % 2}" for i, tag in enumerate(tags))))
    weights = new_weights(0, 1)
    for _ in range(5):
        weights.values[:] = random.integers(-50, 50, len(weights.values))
        scorer = new_scorer(weights, features.ARC_TEMPLATES, features.PART_TEMPLATES, words)
        arcs = arc_scores(scorer, ~np.eye(length + 1, dtype=np.bool_))
        start = np.array([0, *best_tree(random.random(arcs.shape))])
        links = linked(start)
        score = climb(scorer, arcs, links)
        heads = links[PARENT]
        assert is_tree(heads)
        assert np.array_equal(links, linked(heads))
        assert score == plain_score(scorer, arcs, heads) >= plain_score(scorer, arcs, start)
        for word, head in np.ndindex(length, length + 1):
            changed = heads.copy()
            changed[word + 1] = head
            assert not is_tree(changed) or plain_score(scorer, arcs, changed) <= score

"""The graph parser: pruned arcs, a perceptron over arcs and families of a tree, and a labeller.

With parts larger than arcs, exact non-projective search is NP-hard, so it climbs hills (McDonald and Pereira
2006; Zhang et al. 2014). Each climb starts from the best tree under the arc scores alone, which all climbs
but the first disturb with noise.
"""

from dataclasses import dataclass

import numpy as np

from lingblame.core.corpus import Corpus
from lingblame.papers.rehbein2017.parsers.graph.features import (
    ARC_TEMPLATES,
    PART_TEMPLATES,
    candidate_arcs,
    learn_heads,
)
from lingblame.papers.rehbein2017.parsers.graph.labeller import TEMPLATES, Labeller, label_tree, learn_labels
from lingblame.papers.rehbein2017.parsers.graph.scoring import (
    FIRST,
    PARENT,
    PRUNED,
    Scorer,
    arc_scores,
    child_towards,
    correct_arcs,
    family_score,
    linked,
    new_scorer,
    reattach,
    reinforce_families,
)
from lingblame.papers.rehbein2017.parsers.linear import kernel
from lingblame.papers.rehbein2017.parsers.linear.weights import Weights, averaged, drop_some, new_weights
from lingblame.papers.rehbein2017.parsers.linear.words import HEAD, LABEL, Labels, Treebank, sentence_tables
from lingblame.papers.rehbein2017.parsers.settings import GraphSettings, Progress
from lingblame.papers.rehbein2017.parsers.spanning import spanning_heads
from lingblame.support.arrays import Bools, Floats, Ints
from lingblame.support.files import derive_seed

_PRUNER_EPOCHS = 2
_MARGIN = 100.0
_LABEL_MARGIN = 30.0
_DROPOUT = 0.2
_WEIGHTS_PER_WORD = 64


@dataclass(frozen=True)
class GraphParser:
    pruner: Weights
    weights: Weights
    labeller: Labeller
    labels: Labels
    seed: int

    def parse(self, corpus: Corpus) -> Corpus:
        return self.labels.annotate(corpus, [self._parse(words) for words in sentence_tables(corpus)])

    def _parse(self, words: Ints) -> Ints:
        scorer = new_scorer(self.weights, ARC_TEMPLATES, PART_TEMPLATES, words)
        arcs = arc_scores(scorer, candidate_arcs(self.pruner, words))
        # A fresh generator, so that a sentence's tree does not depend on the sentences before it.
        links = search(scorer, arcs, np.random.default_rng(self.seed))
        return np.stack([links[PARENT], label_tree(self.labeller, words, links)])


def train(
    settings: GraphSettings, train: Corpus, dev: Corpus, seed: int, progress: Progress | None = None
) -> GraphParser:
    """Train for a fixed number of epochs; `dev` is not read."""
    treebank = Treebank.of(train)
    labels = treebank.labels
    seed = derive_seed(seed, settings.kind)
    random = np.random.default_rng(seed)
    pruner = _train_pruner(treebank, len(train), random)
    candidates = [candidate_arcs(pruner, words) for words in treebank.sentences]
    weights = new_weights(_WEIGHTS_PER_WORD * len(train), 1)
    label_weights = new_weights(_WEIGHTS_PER_WORD * len(train) // 4, len(labels.names))
    for index, time in treebank.schedule(settings.epochs, random, progress):
        words, tree = treebank.sentences[index], treebank.trees[index]
        gold = linked(tree[HEAD])
        _learn_tree(weights, words, candidates[index], gold, time, random)
        labeller = Labeller(label_weights, drop_some(TEMPLATES, _DROPOUT, random), labels.allowed)
        learn_labels(labeller, words, gold, tree[LABEL], _LABEL_MARGIN, time)
    labeller = Labeller(averaged(label_weights), TEMPLATES, labels.allowed)
    return GraphParser(pruner, averaged(weights), labeller, labels, seed)


def _train_pruner(treebank: Treebank, word_count: int, random: np.random.Generator) -> Weights:
    weights = new_weights(_WEIGHTS_PER_WORD * word_count // 8, 1)
    for index, time in treebank.schedule(_PRUNER_EPOCHS, random):
        learn_heads(weights, treebank.sentences[index], treebank.trees[index], time)
    return averaged(weights)


def _learn_tree(
    weights: Weights, words: Ints, candidates: Bools, gold: Ints, time: float, random: np.random.Generator
) -> None:
    """A perceptron update against the best tree found when each wrong arc earns the margin.

    The arcs are also corrected against the tree that the climb starts from. Otherwise they would leave too
    much to the families, and climbs would start far from the best tree.
    """
    arc_templates, *part_templates = (
        drop_some(full, _DROPOUT, random) for full in (ARC_TEMPLATES, *PART_TEMPLATES)
    )
    scorer = new_scorer(weights, arc_templates, tuple(part_templates), words)
    gold_arcs = np.arange(1, len(candidates)), gold[PARENT, 1:]
    candidates[gold_arcs] = True
    arcs = arc_scores(scorer, candidates)
    arcs[gold_arcs] -= _MARGIN
    start = spanning_heads(arcs.copy())
    found = linked(start)
    climb(scorer, arcs, found)
    reinforce_families(scorer, gold, found, 1.0, time)
    reinforce_families(scorer, found, gold, -1.0, time)
    correct_arcs(scorer, gold[PARENT], found[PARENT], time)
    correct_arcs(scorer, gold[PARENT], start, time)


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

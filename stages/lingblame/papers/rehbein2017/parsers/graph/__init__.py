"""The graph parser: pruned arcs, a perceptron over arcs and families of a tree, and a labeller."""

from dataclasses import dataclass

import numpy as np

from lingblame.core.corpus import Corpus
from lingblame.papers.rehbein2017.parsers.graph.features import ARC_TEMPLATES, PART_TEMPLATES
from lingblame.papers.rehbein2017.parsers.graph.labeller import TEMPLATES, Labeller, label_tree, learn_labels
from lingblame.papers.rehbein2017.parsers.graph.links import PARENT, linked
from lingblame.papers.rehbein2017.parsers.graph.pruner import candidate_arcs, learn_heads
from lingblame.papers.rehbein2017.parsers.graph.scoring import (
    arc_scores,
    correct_arcs,
    new_scorer,
    reinforce_families,
)
from lingblame.papers.rehbein2017.parsers.graph.search import climb, search
from lingblame.papers.rehbein2017.parsers.linear.templates import drop_some
from lingblame.papers.rehbein2017.parsers.linear.treebank import HEAD, LABEL, Labels, Treebank
from lingblame.papers.rehbein2017.parsers.linear.weights import Weights, averaged, new_weights
from lingblame.papers.rehbein2017.parsers.linear.words import sentence_tables
from lingblame.papers.rehbein2017.parsers.protocol import Progress
from lingblame.papers.rehbein2017.parsers.settings import GraphSettings
from lingblame.papers.rehbein2017.parsers.spanning import spanning_heads
from lingblame.support.arrays import Bools, Ints
from lingblame.support.hashes import derive_seed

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

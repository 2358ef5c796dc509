"""The transition parser: arc-standard with swap, beam search and an averaged perceptron."""

from dataclasses import dataclass

import numpy as np

from lingblame.core.corpus import Corpus
from lingblame.papers.rehbein2017.parsers.linear.templates import drop_some
from lingblame.papers.rehbein2017.parsers.linear.treebank import Labels, Treebank
from lingblame.papers.rehbein2017.parsers.linear.weights import averaged, new_weights
from lingblame.papers.rehbein2017.parsers.linear.words import sentence_tables
from lingblame.papers.rehbein2017.parsers.protocol import Progress
from lingblame.papers.rehbein2017.parsers.settings import TransitionSettings
from lingblame.papers.rehbein2017.parsers.transition.features import LABEL_TEMPLATES, MOVE_TEMPLATES
from lingblame.papers.rehbein2017.parsers.transition.oracle import oracle
from lingblame.papers.rehbein2017.parsers.transition.search import (
    Model,
    learn_sentence,
    new_chart,
    parse_sentence,
)
from lingblame.support.hashes import derive_seed

_MARGIN = 100.0
_DROPOUT = 0.2
_WEIGHTS_PER_WORD = 128


@dataclass(frozen=True)
class TransitionParser:
    model: Model
    labels: Labels
    beam: int

    def parse(self, corpus: Corpus) -> Corpus:
        sentences = sentence_tables(corpus)
        chart = new_chart(max(map(len, sentences), default=0), self.beam, len(self.labels.names))
        return self.labels.annotate(corpus, [parse_sentence(self.model, chart, words) for words in sentences])


def train(
    settings: TransitionSettings, train: Corpus, dev: Corpus, seed: int, progress: Progress | None = None
) -> TransitionParser:
    """Train for a fixed number of epochs; `dev` is not read."""
    treebank = Treebank.of(train)
    labels = treebank.labels
    moves = [oracle(tree) for tree in treebank.trees]
    weights = new_weights(_WEIGHTS_PER_WORD * len(train), 2 * len(labels.names))
    chart = new_chart(max(map(len, treebank.sentences)), settings.beam, len(labels.names))
    random = np.random.default_rng(derive_seed(seed, settings.kind))
    for index, time in treebank.schedule(settings.epochs, random, progress):
        templates = (drop_some(full, _DROPOUT, random) for full in (MOVE_TEMPLATES, LABEL_TEMPLATES))
        model = Model(weights, next(templates), next(templates), labels.allowed)
        words, tree = treebank.sentences[index], treebank.trees[index]
        learn_sentence(model, chart, words, tree, moves[index], _MARGIN, time)
    model = Model(averaged(weights), MOVE_TEMPLATES, LABEL_TEMPLATES, labels.allowed)
    return TransitionParser(model, labels, settings.beam)

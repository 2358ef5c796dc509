"""Dependency parsing as head selection (Zhang et al. 2017), from words and UPOS tags only."""

from collections.abc import Iterator
from contextlib import contextmanager
from copy import deepcopy
from dataclasses import dataclass, replace

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from lingblame.core.corpus import Corpus
from lingblame.formats.trees import require_trees
from lingblame.papers.rehbein2017.parsers.head_selection_batches import (
    UNKNOWN,
    Batch,
    Vocabulary,
    lower_forms,
    parsing_batches,
    training_batches,
)
from lingblame.papers.rehbein2017.parsers.head_selection_network import Network
from lingblame.papers.rehbein2017.parsers.protocol import Progress
from lingblame.papers.rehbein2017.parsers.settings import HeadSelectionSettings
from lingblame.papers.rehbein2017.parsers.spanning import best_tree
from lingblame.support.arrays import Floats, Ints, Strings

_LEARNING_RATE = 4e-3
_WARM_UP = 0.03
_WEIGHT_DECAY = 0.05
_WORD_DROPOUT = 0.15
_RARE_WORD_DROPOUT = 1.0
_AVERAGING = 0.99
_BATCH_WORDS = 500
# A small treebank gets smaller batches, so that an epoch still has this many updates.
_LEAST_BATCHES = 100
_PARSING_BATCH_WORDS = 2000
_NO_TARGET = -100


@dataclass(frozen=True)
class HeadSelectionParser:
    network: Network
    words: Vocabulary
    tags: Vocabulary
    relations: Strings
    relation_bar: Floats
    """[head is the root, relation]: minus infinity where training never had the relation in that place."""

    def parse(self, corpus: Corpus) -> Corpus:
        words, tags = self.words.encode(lower_forms(corpus)), self.tags.encode(corpus.upos)
        head, relation = np.zeros((2, len(corpus)), dtype=np.int64)
        self.network.eval()
        with _one_thread(), torch.inference_mode():
            for batch in parsing_batches(corpus, _PARSING_BATCH_WORDS):
                states = self.network.encode(_tensor(batch.rows(words)), _tensor(batch.rows(tags)))[:, :-1]
                arcs = self.network.head_scores(states).cpu().numpy()
                heads = np.array([[0, *best_tree(scores.T)] for scores in arcs])
                labels = self.network.relation_scores(states, _tensor(heads)).cpu().numpy()
                labels = labels + self.relation_bar[(heads == 0).astype(np.int64)]
                head[batch.index[:, 1:-1]] = heads[:, 1:]
                relation[batch.index[:, 1:-1]] = labels.argmax(axis=2)[:, 1:]
        return replace(corpus, head=head, relation=self.relations[relation])


def train(
    settings: HeadSelectionSettings, train: Corpus, dev: Corpus, seed: int, progress: Progress | None = None
) -> HeadSelectionParser:
    """Return the averaged weights of the epoch, among the later half, with the best LAS on `dev`."""
    require_trees(train)
    require_trees(dev)
    with _one_thread(), torch.random.fork_rng(range(torch.cuda.device_count())):
        torch.manual_seed(seed)
        parser = _untrained(settings, train)
        best, best_correct = parser, -1
        for epoch in _epochs(parser, train, settings.epochs, np.random.default_rng(seed)):
            if 2 * epoch > settings.epochs:
                parsed = parser.parse(dev)
                correct = int(np.sum((parsed.head == dev.head) & (parsed.base_relation == dev.base_relation)))
                if correct >= best_correct:
                    best, best_correct = replace(parser, network=deepcopy(parser.network)), correct
            if progress:
                progress(epoch, settings.epochs)
    return best


def _untrained(settings: HeadSelectionSettings, train: Corpus) -> HeadSelectionParser:
    words, tags = Vocabulary(lower_forms(train), minimum=2), Vocabulary(train.upos)
    relations, codes = np.unique(train.relation, return_inverse=True)
    bar = np.full((2, len(relations)), -np.inf)
    bar[(train.head == 0).astype(np.int64), codes] = 0
    network = Network(len(words), len(tags), len(relations), settings.hidden, settings.layers)
    return HeadSelectionParser(network.to(_device()), words, tags, relations, bar)


def _epochs(
    parser: HeadSelectionParser, train: Corpus, epochs: int, random: np.random.Generator
) -> Iterator[int]:
    """Train a copy of the parser's network, keep the parser's as its moving average, and yield each epoch."""
    network = deepcopy(parser.network).train()
    words, tags = parser.words.encode(lower_forms(train)), parser.tags.encode(train.upos)
    relations = np.searchsorted(parser.relations, train.relation)
    # Hiding words, rare ones most, trains the embedding of unknown words (Kiperwasser and Goldberg 2016).
    counts = np.bincount(words)[words]
    kept_share = (1 - _WORD_DROPOUT) * counts / (counts + _RARE_WORD_DROPOUT)
    optimiser = torch.optim.AdamW(
        network.parameters(), betas=(0.9, 0.95), weight_decay=_WEIGHT_DECAY, fused=True
    )
    batch_words = max(1, min(_BATCH_WORDS, len(train) // _LEAST_BATCHES))
    steps = 0
    for epoch in range(epochs):
        seen = np.where(random.random(len(words)) < kept_share, words, UNKNOWN)
        batches = training_batches(train, batch_words, random)
        for number, batch in enumerate(batches):
            done = (epoch + (number + 0.5) / len(batches)) / epochs
            optimiser.param_groups[0]["lr"] = _LEARNING_RATE * min(done / _WARM_UP, 1 - done)
            optimiser.zero_grad()
            torch.autograd.backward(_loss(network, batch, seen, tags, train.head, relations) / batch_words)
            torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0, foreach=True)
            optimiser.step()
            steps += 1
            _average(parser.network, network, max(1 - _AVERAGING, 10 / (steps + 9)))
        yield epoch + 1


def _loss(network: Network, batch: Batch, words: Ints, tags: Ints, head: Ints, relation: Ints) -> Tensor:
    """The summed cross-entropy of each word's head, and of its relation given the gold head."""
    states = network.encode(_tensor(batch.rows(words)), _tensor(batch.rows(tags)))
    heads, relations = (
        _tensor(batch.rows(gold, root=_NO_TARGET, end=_NO_TARGET)) for gold in (head, relation)
    )
    is_end = batch.index < 0
    is_end[:, 0] = False
    barred = is_end[:, None, :] | np.eye(is_end.shape[1], dtype=np.bool_)
    arcs = network.head_scores(states).masked_fill(torch.from_numpy(barred).to(states.device), -1e9)
    labels = network.relation_scores(states, heads.clamp(min=0))
    return _cross_entropy(arcs, heads) + _cross_entropy(labels, relations)


def _cross_entropy(scores: Tensor, gold: Tensor) -> Tensor:
    return functional.cross_entropy(
        scores.flatten(0, 1), gold.flatten(), ignore_index=_NO_TARGET, reduction="sum"
    )


def _average(average: Network, current: Network, weight: float) -> None:
    with torch.no_grad():
        for old, new in zip(average.parameters(), current.parameters(), strict=True):
            old.lerp_(new, weight)


def _device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def _tensor(array: Ints) -> Tensor:
    return torch.from_numpy(array).to(_device())


@contextmanager
def _one_thread() -> Iterator[None]:
    """The order of a threaded sum, and so the result, would depend on the number of threads."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(threads)

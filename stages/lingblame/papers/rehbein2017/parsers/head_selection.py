"""Dependency parsing as head selection (Zhang et al. 2017), from words and UPOS tags only."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from copy import deepcopy
from dataclasses import dataclass, replace

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from lingblame.core.corpus import Corpus
from lingblame.formats.trees import require_trees
from lingblame.papers.rehbein2017.parsers.settings import HeadSelectionSettings, Progress
from lingblame.papers.rehbein2017.parsers.spanning import best_tree
from lingblame.support.arrays import Floats, Ints, Strings, map_distinct

END, ROOT, UNKNOWN = range(3)


class Vocabulary:
    """Codes for the values seen at least `minimum` times, after the three reserved codes."""

    def __init__(self, values: Strings, minimum: int = 1) -> None:
        kept = sorted(value for value, count in Counter(values.tolist()).items() if count >= minimum)
        self._codes = {value: code for code, value in enumerate(kept, UNKNOWN + 1)}

    def __len__(self) -> int:
        return UNKNOWN + 1 + len(self._codes)

    def encode(self, values: Strings) -> Ints:
        return np.array([self._codes.get(value, UNKNOWN) for value in values.tolist()], dtype=np.int64)


@dataclass(frozen=True)
class Batch:
    """Some sentences as rows: the root, the words, and at least one end mark."""

    index: Ints
    """[sentence, node]: the word's index in the corpus, or -1 for the root and end marks."""

    @classmethod
    def of(cls, corpus: Corpus, sentences: Ints) -> "Batch":
        starts, ends = corpus.starts[sentences, None], corpus.starts[sentences + 1, None]
        index = starts - 1 + np.arange((ends - starts).max() + 2)
        return cls(np.where((starts <= index) & (index < ends), index, -1))

    def rows(self, column: Ints, *, root: int = ROOT, end: int = END) -> Ints:
        rows = np.where(self.index >= 0, column[self.index], end)
        rows[:, 0] = root
        return rows


def lower_forms(corpus: Corpus) -> Strings:
    return map_distinct(str.lower, corpus.form)


def training_batches(corpus: Corpus, words: int, random: np.random.Generator) -> list[Batch]:
    """Shuffled batches of about `words` words. Like lengths keep padding small, so no packing is needed."""
    lengths = np.diff(corpus.starts)
    order = np.argsort(lengths + random.uniform(0, 2, len(lengths)), kind="stable")
    bucket = (np.cumsum(lengths[order]) - 1) // words
    groups = np.split(order, np.flatnonzero(np.diff(bucket)) + 1)
    return [Batch.of(corpus, groups[group]) for group in random.permutation(len(groups))]


def parsing_batches(corpus: Corpus, words: int) -> Iterator[Batch]:
    """Batches of one length each: padding would make a parse depend on the other sentences."""
    lengths = np.diff(corpus.starts)
    for length in np.unique(lengths).tolist():
        sentences = np.flatnonzero(lengths == length)
        size = max(1, words // length)
        for first in range(0, len(sentences), size):
            yield Batch.of(corpus, sentences[first : first + size])


_WORD_SIZE = 64
_TAG_SIZE = 32
_ARC_SIZE = 128
_LABEL_SIZE = 128
_DROPOUT = 0.2


class Network(nn.Module):
    """Zhang et al. (2017), with a bilinear scorer of heads, which costs far less than their additive one.

    Tensors are indexed [sentence, node, ...]. Node 0 is the root, and end marks follow the last word.
    """

    def __init__(self, words: int, tags: int, relations: int, hidden: int, layers: int) -> None:
        super().__init__()
        self.words = nn.Embedding(words, _WORD_SIZE)
        self.tags = nn.Embedding(tags, _TAG_SIZE)
        # A rare word gets few updates, so its start must not drown them.
        nn.init.normal_(self.words.weight, std=0.1)
        self.layers = nn.ModuleList(
            nn.LSTM(size, hidden, batch_first=True, bidirectional=True)
            for size in [_WORD_SIZE + _TAG_SIZE] + [2 * hidden] * (layers - 1)
        )
        self.as_dependent = nn.Linear(2 * hidden, _ARC_SIZE)
        self.as_head = nn.Linear(2 * hidden, _ARC_SIZE)
        self.bilinear = nn.Linear(_ARC_SIZE, _ARC_SIZE)
        self.label_hidden = nn.Linear(4 * hidden, _LABEL_SIZE)
        self.label_output = nn.Linear(_LABEL_SIZE, relations)

    def encode(self, words: Tensor, tags: Tensor) -> Tensor:
        states = torch.cat([self.words(words), self.tags(tags)], dim=2)
        for layer in self.layers:
            states, _ = layer(self._drop(states))
        return self._drop(states)

    def head_scores(self, states: Tensor) -> Tensor:
        """[sentence, dependent, head]."""
        dependents: Tensor = self.bilinear(self._drop(functional.leaky_relu(self.as_dependent(states), 0.1)))
        heads = functional.leaky_relu(self.as_head(states), 0.1)
        return dependents @ heads.transpose(1, 2)

    def relation_scores(self, states: Tensor, heads: Tensor) -> Tensor:
        """[sentence, dependent, relation], given each node's head."""
        head_states = states.gather(1, heads.unsqueeze(2).expand_as(states))
        hidden = functional.relu(self.label_hidden(torch.cat([states, head_states], dim=2)))
        scores: Tensor = self.label_output(hidden)
        return scores

    def _drop(self, states: Tensor) -> Tensor:
        """One dropout mask for a whole sentence; a mask for each word is slow to draw on a CPU."""
        if not self.training:
            return states
        return states * functional.dropout(states.new_ones(len(states), 1, states.shape[2]), _DROPOUT)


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

"""Predicted UPOS and FEATS for the study's parsers: a greedy averaged perceptron, and jack-knifing.

A word gets one of the analyses that occur in training. An analysis scores the sum of its parts, which are
its UPOS and each pair of its FEATS, so that rare analyses learn from common ones.
"""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from lingblame.core.corpus import Corpus, concatenate, split_feats
from lingblame.papers.rehbein2017.parsers.linear import Indices, Singles, kernel
from lingblame.papers.rehbein2017.parsers.linear.weights import (
    Weights,
    add_feature,
    adjust,
    averaged,
    new_weights,
    padded,
    totals,
)
from lingblame.papers.rehbein2017.parsers.linear.words import stable_hash, word_shape
from lingblame.support.arrays import Ints, Strings, map_distinct, strings
from lingblame.support.errors import LingblameError

FOLDS = 5
MAX_PARTS = 1_000
_EPOCHS = 5
_MARGIN = 20.0
_WEIGHTS_PER_WORD = 128
_HISTORY = 4
"""The features that read the analyses of the preceding words."""
_MIX = 0x2545F4914F6CDD1D


class _Model(NamedTuple):
    weights: Weights
    parts: Ints
    """A row for each analysis: the number of its parts, and then the parts, with its UPOS first."""
    features: Indices
    scores: Singles


@dataclass(frozen=True)
class Tagger:
    model: _Model
    upos: Strings
    feats: Strings
    lemmas: dict[str, str]
    """The commonest lemma of each lower-cased form."""

    def tag(self, corpus: Corpus) -> Corpus:
        """Reads the forms alone. XPOS is left empty, and an unknown word is its own lemma.

        Only a proper noun keeps its capitals there.
        """
        keys, chosen = _keys(corpus), np.zeros(len(corpus), dtype=np.int64)
        for words in corpus.sentences():
            _tag_sentence(self.model, keys[words], chosen[words], False, 0.0)
        upos, xpos = self.upos[chosen], strings(["_"] * len(corpus))
        spelt = np.where(upos == "PROPN", corpus.form, map_distinct(str.lower, corpus.form))
        lemma = map_distinct(lambda form: self.lemmas.get(form.lower(), form), spelt)
        return replace(corpus, lemma=lemma, upos=upos, xpos=xpos, feats=self.feats[chosen])


def tag_parts(parts: Mapping[str, Corpus], seed: int) -> dict[str, Corpus]:
    """Tag `train`, `dev` and `test`, so that no sentence is tagged by a tagger that has seen it."""
    tagged = {"train": jackknife(parts["train"], seed)}
    tagger = train_tagger(parts["train"], seed)
    return tagged | {part: tagger.tag(parts[part]) for part in ("dev", "test")}


def train_tagger(train: Corpus, seed: int) -> Tagger:
    numbers: dict[tuple[str, str], int] = {}
    gold = np.array(
        [numbers.setdefault(each, len(numbers)) for each in zip(train.upos, train.feats, strict=True)]
    )
    parts, keys = _parts(list(numbers), train.name), _keys(train)
    outcomes = int(parts[:, 1:].max()) + 1
    model = _Model(
        new_weights(_WEIGHTS_PER_WORD * len(train), outcomes),
        parts,
        np.zeros(keys.shape[1] + _HISTORY, dtype=np.uint32),
        np.zeros(padded(outcomes), dtype=np.float32),
    )
    sentences, random = list(train.sentences()), np.random.default_rng(seed)
    order = np.concatenate([random.permutation(len(sentences)) for _ in range(_EPOCHS)]).tolist()
    for done, index in enumerate(order):
        _tag_sentence(model, keys[sentences[index]], gold[sentences[index]], True, done / len(order))
    upos, feats = map(strings, zip(*numbers, strict=True))
    pairs = Counter(zip(map_distinct(str.lower, train.form), train.lemma, strict=True))
    lemmas = dict(pair for pair, _ in reversed(pairs.most_common()))
    return Tagger(model._replace(weights=averaged(model.weights)), upos, feats, lemmas)


def jackknife(train: Corpus, seed: int) -> Corpus:
    """Tag each run of sentences with a tagger that has seen only the others.

    The tags are then about as wrong as those of new text. Runs keep most of a document together.
    """
    if train.sentence_count < FOLDS:
        raise LingblameError(f"{train.name}: predicted tags need at least {FOLDS} training sentences")
    if (train.upos == "_").all():
        raise LingblameError(f"{train.name}: has no UPOS tags to train a tagger on; set tags: gold")
    fold = np.arange(train.sentence_count) * FOLDS // train.sentence_count
    tagged = [
        train_tagger(train.select(np.flatnonzero(fold != each)), seed).tag(
            train.select(np.flatnonzero(fold == each))
        )
        for each in range(FOLDS)
    ]
    return replace(concatenate(tagged), name=train.name)


def _parts(analyses: list[tuple[str, str]], name: str) -> Ints:
    numbers: dict[str, int] = {}
    rows = [
        [numbers.setdefault(part, len(numbers)) for part in (upos, *split_feats(feats))]
        for upos, feats in analyses
    ]
    if len(numbers) > MAX_PARTS:
        raise LingblameError(
            f"{name}: has {len(numbers):,} different tags and feature values, "
            f"and the tagger takes at most {MAX_PARTS:,}; set tags: gold"
        )
    width = max(map(len, rows))
    return np.array([[len(row), *row, *[0] * (width - len(row))] for row in rows], dtype=np.int64)


def _keys(corpus: Corpus) -> Ints:
    """A row of hashed features for each word. The first is its form."""
    lower = map_distinct(str.lower, corpus.form)
    numbers: dict[str, int] = {}
    type_of = np.array([numbers.setdefault(form, len(numbers)) for form in lower.tolist()], dtype=np.int64)

    def hashed(cut: Callable[[str], str]) -> Ints:
        return np.array([stable_hash(cut(form)) for form in numbers], dtype=np.int64)[type_of]

    def neighbour(column: Ints, offset: int) -> Ints:
        place = corpus.position + offset
        is_inside = (place >= 1) & (place <= np.diff(corpus.starts)[corpus.sentence])
        return np.where(is_inside, np.roll(column, -offset), 0)

    form = hashed(str)
    ends = [hashed(lambda form, size=size: form[-size:]) for size in range(1, 6)]  # type: ignore[misc]
    starts = [hashed(lambda form, size=size: form[:size]) for size in range(1, 5)]  # type: ignore[misc]
    shape = np.array([stable_hash(each) for each in map_distinct(word_shape, corpus.form)], dtype=np.int64)
    columns = [form, np.zeros_like(form), *ends, *starts, shape + (corpus.position == 1), neighbour(shape, 1)]
    columns += [neighbour(form, offset) for offset in (-2, -1, 1, 2)]
    columns += [neighbour(end, offset) for end in ends[1:3] for offset in (-1, 1)]
    columns += [form * _MIX + neighbour(form, offset) for offset in (-1, 1)]
    return np.column_stack([column + stable_hash(f"tagger {n}") for n, column in enumerate(columns)])


@kernel
def _tag_sentence(model: _Model, keys: Ints, analyses: Ints, is_training: bool, time: float) -> None:
    """Write each word's analysis to `analyses` or, in training, learn from those that it holds.

    The history is always the tagger's own, so that it learns to go on after its mistakes.
    """
    last, tag, earlier_tag = -1, -1, -1
    for word in range(len(keys)):
        count = 0
        for column in range(keys.shape[1]):
            count = add_feature(keys[word, column], model.weights, model.features, count)
        pair = tag + (MAX_PARTS + 1) * earlier_tag
        for history in (4 * last, 4 * tag + 1, 4 * pair + 2, 4 * tag + 3 + keys[word, 0]):
            count = add_feature(history * _MIX + 1, model.weights, model.features, count)
        totals(model.weights, model.features, count, model.scores)
        gold = analyses[word] if is_training else -1
        last, rival = _best_analyses(model, gold)
        if not is_training:
            analyses[word] = last
        elif rival != gold:
            for analysis, change in ((gold, 1.0), (rival, -1.0)):
                for index in range(1, model.parts[analysis, 0] + 1):
                    adjust(model.weights, model.features, count, model.parts[analysis, index], change, time)
        tag, earlier_tag = model.parts[last, 1], tag


@kernel
def _best_analyses(model: _Model, gold: int) -> tuple[int, int]:
    """The best analysis, and the best when `gold` must win by the margin."""
    best, rival, best_score, rival_score = 0, 0, -np.inf, -np.inf
    for analysis in range(len(model.parts)):
        score = 0.0
        for index in range(1, model.parts[analysis, 0] + 1):
            score += model.scores[np.uint64(model.parts[analysis, index])]
        if score > best_score:
            best, best_score = analysis, score
        if analysis == gold:
            score -= _MARGIN
        if score > rival_score:
            rival, rival_score = analysis, score
    return best, rival

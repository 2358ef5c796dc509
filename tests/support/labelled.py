"""Real tokens with features, and real or planted errors."""

from functools import cache

import numpy as np

from lingblame.features.table import extract_features
from lingblame.features.vocabulary import Vocabulary, count_ambiguity, count_forms, seen_analyses
from lingblame.formats.treebanks import read_treebank
from lingblame.papers.bollmann2021.tokens import LabelledTokens
from lingblame.tasks import udp
from support.mirror import conll2018
from support.samples import input_of


def own_features(corpus):
    """The features of a corpus that is its own reference."""
    vocabulary = Vocabulary(count_forms(corpus), count_ambiguity(seen_analyses(corpus)), "gold", "gold")
    return extract_features(corpus, vocabulary)


@cache
def real_gold(treebank):
    """The gold corpus of a CoNLL 2018 treebank, its features, and the submissions."""
    text, systems = conll2018(treebank)
    gold = read_treebank(text)
    return gold, own_features(gold), systems


def real_errors(treebank, system="HIT-SCIR-18"):
    gold, features, systems = real_gold(treebank)
    result = udp.evaluate(gold, input_of(systems[system]), udp.ParsingOptions())
    kept = result.items.labelled
    return LabelledTokens(features.pruned(kept, 10), result.items.wrong[kept], gold.sentence[kept])


def has(features, *names):
    """Mark the words that have all the named features."""
    return features.matrix[:, [features.names.index(name) for name in names]].all(axis=1)[features.word_type]


def planted_errors(treebank, probability, seed):
    """Each gold word is wrong with its entry of `probability`."""
    gold, features, _ = real_gold(treebank)
    wrong = np.random.default_rng(seed).random(len(gold)) < probability
    return LabelledTokens(features.pruned(np.ones(len(gold), dtype=bool), 10), wrong, gold.sentence)

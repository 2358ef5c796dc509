"""The features of Table 1 (Bollmann and Søgaard 2021) for every word of a corpus."""

import sys
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lingblame.core.corpus import Corpus, split_feats
from lingblame.core.family import WordType
from lingblame.features.registry import TYPE_FAMILIES
from lingblame.features.vocabulary import Vocabulary
from lingblame.features.word_types import AMBIGUITY
from lingblame.support import limits
from lingblame.support.arrays import Bools, Ints
from lingblame.support.errors import LingblameError


def category_of(feature: str) -> str:
    return feature.partition("=")[0]


@dataclass(frozen=True)
class FeatureTable:
    """Binary features, stored once per word type: a form with its lemma, tag and FEATS."""

    names: tuple[str, ...]
    matrix: Bools
    """Shape (types, features)."""
    word_type: Ints
    """The row of each word."""

    @classmethod
    def of_types(cls, features: Sequence[Sequence[str]], word_type: Ints, name: str) -> "FeatureTable":
        names = tuple(sorted({feature for present in features for feature in present}))
        if len(names) > limits.FEATURES:
            raise LingblameError(
                f"{name}: has {len(names):,} distinct features, past the limit of {limits.FEATURES:,}; "
                "does FEATS hold lexical material?"
            )
        column = {feature: index for index, feature in enumerate(names)}
        matrix = np.zeros((len(features), len(names)), dtype=np.bool_)
        rows = np.repeat(np.arange(len(features)), [len(present) for present in features])
        matrix[rows, [column[feature] for present in features for feature in present]] = True
        return cls(names, matrix, word_type)

    def counts(self) -> Ints:
        """The number of words that have each feature."""
        types, features = np.divmod(np.flatnonzero(self.matrix), max(len(self.names), 1))
        weights = np.bincount(self.word_type, minlength=len(self.matrix))[types]
        return np.bincount(features, weights, len(self.names)).astype(np.int64)

    def pruned(self, words: Bools, min_count: int) -> "FeatureTable":
        """Keep the given words, and the features that at least `min_count` of them have."""
        table = FeatureTable(self.names, self.matrix, self.word_type[words])
        kept = np.flatnonzero(table.counts() >= min_count)
        return FeatureTable(tuple(self.names[i] for i in kept), self.matrix.take(kept, 1), table.word_type)

    def in_categories(self, *categories: str) -> Bools:
        """Mark the features of the given categories."""
        return np.array([category_of(name) in categories for name in self.names], dtype=np.bool_)


def extract_features(corpus: Corpus, vocabulary: Vocabulary) -> FeatureTable:
    types: dict[tuple[str, str, str, str], int] = {}
    columns = (corpus.form, corpus.lemma, corpus.upos, corpus.feats)
    analyses = zip(*(column.tolist() for column in columns), strict=True)
    word_type = np.array([types.setdefault(analysis, len(types)) for analysis in analyses])
    features = []
    for index, word in enumerate(map(WordType._make, types)):
        try:
            found = (each for family in TYPE_FAMILIES for each in family.extract(word, vocabulary))
            features.append(tuple(map(sys.intern, found)))
        except LingblameError as fault:
            raise corpus.error((word_type == index).argmax(), str(fault)) from None
    return FeatureTable.of_types(features, word_type, corpus.name)


def missing_features(corpus: Corpus, table: FeatureTable) -> list[str]:
    """Say which families of features the input cannot give."""
    gaps = {
        "has no UPOS tags, so there are no U:POS features": (corpus.upos == "_").all(),
        "has no FEATS, so there are no UD features such as U:Case": not any(
            map(split_feats, set(corpus.feats.tolist()))
        ),
        "has no lemmas, so there are no EDIT features": (corpus.lemma == "_").all(),
    }
    notes = [f"{corpus.name}: {gap}" for gap, holds in gaps.items() if holds]
    lexical = AMBIGUITY.categories
    if absent := [category for category in lexical if not table.in_categories(category).any()]:
        notes.append(f"{corpus.name}: the lexical source gives no {' or '.join(absent)} features")
    return notes

"""The null of no morphological effect: words keep their errors and trade their morphology."""

from dataclasses import replace

import numpy as np
import pandas as pd

from lingblame.analysis.prediction.tokens import LabelledTokens
from lingblame.arrays import Ints, Strings, map_distinct
from lingblame.features.table import FeatureTable
from lingblame.learn.dataset import distinct_patterns, pack


def strata(features: FeatureTable, categories: tuple[str, ...]) -> Ints:
    """Number the word types so that those that agree in the given categories share a number."""
    return distinct_patterns(pack(features.matrix[:, features.in_categories(*categories)]))[1]


def merge_spellings(tokens: LabelledTokens, form: Strings) -> LabelledTokens:
    """Make one type of those with the same features and lower-cased `form`. No token's features change.

    `The` and `the` are equally hard. A null that parted them would predict worse for that reason alone.
    """
    features = tokens.features
    present, first, own = np.unique(features.word_type, return_index=True, return_inverse=True)
    word = pd.factorize(map_distinct(str.lower, form[first]))[0]
    pattern = distinct_patterns(pack(features.matrix[present]))[1]
    _, leader, merged = np.unique(word * len(present) + pattern, return_index=True, return_inverse=True)
    return replace(tokens, features=replace(features, word_type=present[leader][merged][own]))


def permute_types(tokens: LabelledTokens, within: tuple[str, ...], seed: int) -> LabelledTokens:
    """Shuffle whole feature vectors among the word types that agree in the categories `within`.

    Shuffling tokens instead would take from the learner its means of recognising single words, and credit
    that loss to morphology. For the same reason the types must also have like numbers of tokens (1, 2-3,
    4-7, ...): the top bin of FREQ is so wide that trading within it changes how many can be recognised.
    """
    features = tokens.features
    counts = np.bincount(features.word_type)
    present = np.flatnonzero(counts)
    keys = np.frexp(counts[present])[1], strata(features, within)[present]
    shuffled = np.lexsort((np.random.default_rng(seed).random(len(present)), *keys))
    donor = np.arange(len(features.matrix))
    donor[present[np.lexsort(keys)]] = present[shuffled]
    return replace(tokens, features=replace(features, word_type=donor[features.word_type]))

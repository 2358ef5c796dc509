"""The null of no morphological effect: words keep their errors and trade their morphology."""

from dataclasses import replace

import numpy as np

from lingblame.arrays import Ints
from lingblame.features.table import FeatureTable
from lingblame.learn.dataset import distinct_patterns, pack
from lingblame.stats.morphology import LabelledTokens


def strata(features: FeatureTable, categories: tuple[str, ...]) -> Ints:
    """Number the word types so that those that agree in the given categories share a number."""
    return distinct_patterns(pack(features.matrix[:, features.in_categories(*categories)]))[1]


def permute_types(tokens: LabelledTokens, within: tuple[str, ...], seed: int) -> LabelledTokens:
    """Shuffle whole feature vectors among the word types that agree in the categories `within`.

    Shuffling tokens instead would take from the learner its means of recognising single words, and credit
    that loss to morphology.
    """
    features = tokens.features
    present = np.unique(features.word_type)
    stratum = strata(features, within)[present]
    shuffled = np.lexsort((np.random.default_rng(seed).random(len(present)), stratum))
    donor = np.arange(len(features.matrix))
    donor[present[np.argsort(stratum, kind="stable")]] = present[shuffled]
    return replace(tokens, features=replace(features, word_type=donor[features.word_type]))

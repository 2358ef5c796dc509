"""The null of no morphological effect: words keep their errors and trade their morphology."""

import numpy as np
import pandas as pd

from lingblame.papers.bollmann2021.tokens import LabelledTokens
from lingblame.support.arrays import Strings


def merge_spellings(tokens: LabelledTokens, form: Strings) -> LabelledTokens:
    """Make one type of those with the same features and lower-cased `form`. No token's features change.

    `The` and `the` are equally hard. A null that parted them would predict worse for that reason alone.
    """
    features = tokens.features
    present, first, own = np.unique(features.word_type, return_index=True, return_inverse=True)
    word = pd.factorize(np.array([each.lower() for each in form[first].tolist()], dtype=object))[0]
    pattern = tokens.dataset.patterns.of_row[present]
    _, leader, merged = np.unique(
        word * len(features.matrix) + pattern, return_index=True, return_inverse=True
    )
    return tokens.reassigned(present[leader][merged][own], tokens.is_error)


def permute_types(tokens: LabelledTokens, within: tuple[str, ...], seed: int) -> LabelledTokens:
    """Shuffle whole feature vectors among the word types that agree in the categories `within`.

    Shuffling tokens instead would take from the learner its means of recognising single words, and credit
    that loss to morphology. For the same reason the types must also have like numbers of tokens (1, 2-3,
    4-7, ...): the top bin of FREQ is so wide that trading within it changes how many can be recognised.
    """
    features = tokens.features
    counts = np.bincount(features.word_type)
    present = np.flatnonzero(counts)
    patterns = tokens.dataset.patterns
    stratum = patterns.within(features.in_categories(*within))[1][patterns.of_row[present]]
    key = 64 * stratum + np.frexp(counts[present])[1]
    at_random = np.argsort(np.random.default_rng(seed).random(len(present)))
    donor = np.arange(len(features.matrix))
    donor[present[np.argsort(key, kind="stable")]] = present[
        at_random[np.argsort(key[at_random], kind="stable")]
    ]
    return tokens.reassigned(donor[features.word_type], tokens.is_error)

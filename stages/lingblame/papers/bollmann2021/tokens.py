"""One output's labelled tokens: the paper's fits on them, and the permutation that serves as their null."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from lingblame.features.registry import CONTROL
from lingblame.features.table import FeatureTable, category_of
from lingblame.features.word_types import POS
from lingblame.papers.bollmann2021.learn.validation import (
    Dataset,
    Patterns,
    Predictions,
    cross_validate,
    fit_all,
    why_unlearnable,
)
from lingblame.papers.bollmann2021.settings import ClassifierSettings
from lingblame.support.arrays import Bools, Ints, Strings


@dataclass(frozen=True)
class LabelledTokens:
    """The tokens that one system has a label on, with their pruned features."""

    features: FeatureTable
    is_error: Bools
    sentence: Ints
    known_patterns: Patterns | None = None

    @cached_property
    def dataset(self) -> Dataset:
        features = self.features
        return Dataset(features.matrix, features.word_type, self.is_error, self.sentence, self.known_patterns)

    def reassigned(self, word_type: Ints, is_error: Bools) -> "LabelledTokens":
        """The same places in the text, with other types or errors."""
        features = replace(self.features, word_type=word_type)
        return LabelledTokens(features, is_error, self.sentence, self.dataset.patterns)

    @property
    def everything(self) -> Bools:
        return np.ones(len(self.features.names), dtype=np.bool_)

    def why_unlearnable(self, settings: ClassifierSettings) -> str | None:
        if reason := why_unlearnable(self.dataset, settings):
            return reason
        control = self.features.in_categories(*CONTROL)
        if not control.any() or control.all():
            return f"no {'morphological' if control.any() else 'control'} feature is left after pruning"
        return None


def full_and_control(tokens: LabelledTokens, settings: ClassifierSettings, seed: int) -> Predictions:
    """Cross-validate with all features, and with LEN and FREQ alone (Eq. 1)."""
    subsets = [tokens.everything, tokens.features.in_categories(*CONTROL)]
    return cross_validate(tokens.dataset, subsets, settings, seed)


def ablations(features: FeatureTable) -> dict[str, Bools]:
    """The features that remain without each category (`U:Case`) and without each tag (`U:POS=VERB`)."""
    names, categories = np.array(features.names), np.array(list(map(category_of, features.names)))
    return {
        **{category: categories != category for category in dict.fromkeys(categories.tolist())},
        **{str(tag): names != tag for tag in names[categories == POS]},
    }


def ablated_fits(tokens: LabelledTokens, settings: ClassifierSettings, seed: int) -> Predictions:
    """Fit all tokens with all features, and then with each of `ablations`."""
    return fit_all(tokens.dataset, [tokens.everything, *ablations(tokens.features).values()], settings, seed)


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

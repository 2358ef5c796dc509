"""The analysis of Bollmann and Søgaard (2021) for one system: F1, delta F1 and importance."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from lingblame.features.registry import CONTROL
from lingblame.features.table import FeatureTable, category_of
from lingblame.features.word_types import POS
from lingblame.papers.bollmann2021.learn.dataset import Dataset, Patterns
from lingblame.papers.bollmann2021.learn.settings import ClassifierSettings
from lingblame.papers.bollmann2021.learn.validation import (
    Predictions,
    cross_validate,
    fit_all,
    why_unlearnable,
)
from lingblame.support.arrays import Bools, Ints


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


def importance_of(tokens: LabelledTokens, fits: Predictions) -> dict[str, float]:
    """Eq. 2: the fall of F1 under each of `ablations`."""
    f1 = fits.f1(tokens.is_error)
    return dict(zip(ablations(tokens.features), (f1[0] - f1[1:]).tolist(), strict=True))


def importance(tokens: LabelledTokens, settings: ClassifierSettings, seed: int) -> dict[str, float]:
    return importance_of(tokens, ablated_fits(tokens, settings, seed))

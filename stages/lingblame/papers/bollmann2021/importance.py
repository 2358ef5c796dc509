"""What must stand beside Eq. 2 of Bollmann and Søgaard (2021): interval, floor and held-out importance."""

import numpy as np
import pandas as pd

from lingblame.features.registry import CONTROL
from lingblame.papers.bollmann2021.intervals import f1_bounds
from lingblame.papers.bollmann2021.learn.ridge import ridge_scores
from lingblame.papers.bollmann2021.learn.settings import ClassifierSettings
from lingblame.papers.bollmann2021.learn.validation import Predictions, cross_validate, fit_all
from lingblame.papers.bollmann2021.permutation import permute_types
from lingblame.papers.bollmann2021.tokens import LabelledTokens, ablations
from lingblame.stats.resampling import Resamples
from lingblame.support.arrays import Bools, Floats, Ints
from lingblame.support.hashes import derive_seed


def importance_intervals(
    tokens: LabelledTokens, predictions: Predictions, resamples: Resamples
) -> pd.DataFrame:
    """`value, low, high` by ablation, from predictions with all features and then under each ablation."""
    names = list(ablations(tokens.features))
    weights: Ints = np.vstack([np.ones(len(names)), -np.eye(len(names))]).astype(np.int64)
    low, high, _ = f1_bounds(tokens, predictions, weights, resamples)
    value = predictions.f1(tokens.is_error) @ weights
    return pd.DataFrame({"value": value, "low": low, "high": high}, index=names)


def held_out_importance(
    tokens: LabelledTokens, settings: ClassifierSettings, resamples: Resamples, seed: int
) -> pd.DataFrame:
    """The fall of cross-validated F1 under each ablation, as in `importance_intervals`.

    `auc` is the fall of the ridge regression's AUC. A forest overfits less without a category, which can
    cancel all that it loses.
    """
    subsets = [tokens.everything, *ablations(tokens.features).values()]
    predictions = cross_validate(tokens.dataset, subsets, settings, seed)
    auc = np.array([ridge_scores(tokens.dataset, subset, predictions.fold)["auc"] for subset in subsets])
    return importance_intervals(tokens, predictions, resamples).assign(auc=auc[0] - auc[1:])


def importance_floor(
    tokens: LabelledTokens, settings: ClassifierSettings, permutations: int, seed: int, null_seed: int
) -> pd.DataFrame:
    """`floor, floor_sd` by ablation: Eq. 2 where the features say nothing about the errors.

    The null is that of the corrected gain. As it leaves LEN and FREQ in place, theirs shuffles the errors.
    """
    without = ablations(tokens.features)
    control = {name: kept for name, kept in without.items() if name in CONTROL}
    morphology = {name: kept for name, kept in without.items() if name not in CONTROL}
    nulls = []
    for index in range(permutations):
        own_seed = derive_seed(null_seed, "floor", index)
        traded = permute_types(tokens, CONTROL, own_seed)
        shuffled = tokens.reassigned(
            tokens.features.word_type, np.random.default_rng(own_seed).permutation(tokens.is_error)
        )
        falls = _falls(traded, morphology, settings, seed), _falls(shuffled, control, settings, seed)
        nulls.append(np.concatenate(falls))
    null = pd.DataFrame(nulls, columns=[*morphology, *control])
    return pd.DataFrame({"floor": null.mean(), "floor_sd": null.std()})


def _falls(
    tokens: LabelledTokens, without: dict[str, Bools], settings: ClassifierSettings, seed: int
) -> Floats:
    f1 = fit_all(tokens.dataset, [tokens.everything, *without.values()], settings, seed).f1(tokens.is_error)
    return np.asarray(f1[0] - f1[1:])

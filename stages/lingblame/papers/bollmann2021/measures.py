"""What stands beside the paper's F1 and importance: intervals, the gain against its null, and the floor."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from lingblame.features.registry import CONTROL
from lingblame.features.word_types import POS
from lingblame.papers.bollmann2021.learn.validation import Predictions, cross_validate, fit_all
from lingblame.papers.bollmann2021.settings import ClassifierSettings
from lingblame.papers.bollmann2021.tokens import LabelledTokens, ablated_fits, ablations, permute_types
from lingblame.stats.resampling import Resamples, ratio
from lingblame.stats.scores import why_untelling
from lingblame.support.arrays import Bools, Floats, Ints
from lingblame.support.files import derive_seed

# The categories that each null leaves in place.
CONTROLS = {"len_freq": CONTROL, "pos_len_freq": (POS, *CONTROL)}
# With fewer, no p-value could reach 0.05, and a large one would read as evidence of no effect.
MIN_PERMUTATIONS_FOR_P = 19


def f1_intervals(tokens: LabelledTokens, predictions: Predictions, resamples: Resamples) -> pd.DataFrame:
    """`statistic, value, low, high, reason` for the predictions of `full_and_control`."""
    weights = np.array([[1, 0, 1], [0, 1, -1]])
    low, high, reason = _f1_bounds(tokens, predictions, weights, resamples)
    value = predictions.f1(tokens.is_error) @ weights
    names = ["f1_full", "f1_control", "delta_f1"]
    return pd.DataFrame({"statistic": names, "value": value, "low": low, "high": high, "reason": reason})


def _f1_bounds(
    tokens: LabelledTokens, predictions: Predictions, weights: Ints, resamples: Resamples
) -> tuple[Floats, Floats, str | None]:
    """Bounds for sums of the subsets' F1, with weights of shape (subsets, sums), or the reason for none.

    The predictions stay fixed, so the bounds leave out how they would vary with other training data.
    """
    folds = int(predictions.fold.max()) + 1
    cell = tokens.sentence * folds + predictions.fold
    marks = (tokens.is_error, *(predictions.flagged & tokens.is_error), *predictions.flagged)
    sums = [np.bincount(cell[mark], minlength=resamples.sentences * folds) for mark in marks]
    counts = np.column_stack(sums).reshape(resamples.sentences, -1)
    totals = resamples.totals(counts).reshape(-1, folds, len(marks))
    if resamples.unit is None:
        draws = _mean_f1(totals)
    else:
        # Folds are runs of text, so a sample of documents often lacks one. F1 over all folds varies instead.
        observed = counts.sum(axis=0).reshape(1, folds, len(marks))
        drawn, whole = (_mean_f1(each.sum(axis=1, keepdims=True)) for each in (totals, observed))
        draws = _mean_f1(observed) + drawn - whole
    low, high = resamples.interval(draws @ weights)
    reason = resamples.why_too_few() or why_untelling(len(np.unique(tokens.sentence[tokens.is_error])))
    if not reason and np.isnan(low).any():
        reason = "too few sentences in a fold: F1 is undefined in some resamples"
    return (low + np.nan, high + np.nan, reason) if reason else (low, high, None)


def _mean_f1(totals: Floats) -> Floats:
    """Shape (samples, subsets), from (samples, folds, counts): errors, each subset's hits, and its flags."""
    errors, (hits, flags) = totals[..., :1], np.split(totals[..., 1:], 2, axis=-1)
    return np.asarray(ratio(2 * hits, flags + errors).mean(axis=1))


@dataclass(frozen=True)
class Gain:
    """F1 with all features, against the same features dealt out to the wrong words."""

    f1_null: float
    null_sd: float
    gain: float
    permutations: int
    p_value: float


def corrected_gain(
    tokens: LabelledTokens,
    f1: float,
    control: str,
    settings: ClassifierSettings,
    permutations: int,
    seed: int,
    null_seed: int,
) -> Gain:
    """The permutation test of the `f1` that all features gave under `seed`.

    The null fits use that seed too, so that they differ in nothing but the permutation, which `null_seed`
    draws. The p-value counts the observed F1 among the null's.
    """
    null = np.empty(permutations)
    for index in range(permutations):
        permuted = permute_types(
            tokens, CONTROLS[control], derive_seed(null_seed, "permutation", control, index)
        )
        (null[index],) = cross_validate(permuted.dataset, [tokens.everything], settings, seed).f1(
            tokens.is_error
        )
    spread = float(null.std(ddof=1)) if permutations > 1 else np.nan
    p_value = (
        (1 + int(np.sum(null >= f1))) / (1 + permutations)
        if permutations >= MIN_PERMUTATIONS_FOR_P
        else np.nan
    )
    return Gain(float(null.mean()), spread, float(np.mean(f1 - null)), permutations, p_value)


def importance(
    tokens: LabelledTokens, settings: ClassifierSettings, resamples: Resamples, seed: int
) -> pd.DataFrame:
    """Eq. 2 of Bollmann and Søgaard (2021) by ablation: the fall of training F1, with its interval."""
    return _falls_with_bounds("importance", tokens, ablated_fits(tokens, settings, seed), resamples)


def held_out_importance(
    tokens: LabelledTokens, settings: ClassifierSettings, resamples: Resamples, seed: int
) -> pd.DataFrame:
    """As `importance`, for cross-validated F1."""
    subsets = [tokens.everything, *ablations(tokens.features).values()]
    return _falls_with_bounds(
        "held_out", tokens, cross_validate(tokens.dataset, subsets, settings, seed), resamples
    )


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


def _falls_with_bounds(
    name: str, tokens: LabelledTokens, predictions: Predictions, resamples: Resamples
) -> pd.DataFrame:
    """From predictions with all features, and then under each ablation."""
    removed = list(ablations(tokens.features))
    weights: Ints = np.vstack([np.ones(len(removed)), -np.eye(len(removed))]).astype(np.int64)
    low, high, _ = _f1_bounds(tokens, predictions, weights, resamples)
    fall = predictions.f1(tokens.is_error) @ weights
    return pd.DataFrame({name: fall, f"{name}_low": low, f"{name}_high": high}, index=removed)

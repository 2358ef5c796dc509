"""Bootstrap intervals for the F1 of one system's classifier."""

import numpy as np
import pandas as pd

from lingblame.analysis.prediction.tokens import LabelledTokens
from lingblame.arrays import Floats, Ints
from lingblame.learn.validation import Predictions
from lingblame.stats.intervals import why_untelling
from lingblame.stats.resampling import Resamples, ratio


def f1_intervals(tokens: LabelledTokens, predictions: Predictions, resamples: Resamples) -> pd.DataFrame:
    """`statistic, value, low, high, reason` for the predictions of `full_and_control`."""
    weights = np.array([[1, 0, 1], [0, 1, -1]])
    low, high, reason = f1_bounds(tokens, predictions, weights, resamples)
    value = predictions.f1(tokens.is_error) @ weights
    names = ["f1_full", "f1_control", "delta_f1"]
    return pd.DataFrame({"statistic": names, "value": value, "low": low, "high": high, "reason": reason})


def f1_bounds(
    tokens: LabelledTokens, predictions: Predictions, weights: Ints, resamples: Resamples
) -> tuple[Floats, Floats, str | None]:
    """Bounds for sums of the subsets' F1, with weights of shape (subsets, sums), or the reason for none.

    The predictions stay fixed, so the bounds leave out how they would vary with other training data.
    """
    folds = int(predictions.fold.max()) + 1
    cell = tokens.sentence * folds + predictions.fold
    marks = (tokens.is_error, *(predictions.flagged & tokens.is_error), *predictions.flagged)
    sums = [np.bincount(cell[mark], minlength=resamples.sentences * folds) for mark in marks]
    totals = resamples.totals(np.column_stack(sums).reshape(resamples.sentences, -1))
    errors, hits, flags = np.split(totals.reshape(-1, folds, len(marks)), [1, 1 + len(weights)], axis=-1)
    low, high = resamples.interval(ratio(2 * hits, flags + errors).mean(axis=1) @ weights)
    reason = resamples.why_too_few() or why_untelling(len(np.unique(tokens.sentence[tokens.is_error])))
    if not reason and np.isnan(low).any():
        reason = "too few sentences in a fold: F1 is undefined in some resamples"
    return (low + np.nan, high + np.nan, reason) if reason else (low, high, None)

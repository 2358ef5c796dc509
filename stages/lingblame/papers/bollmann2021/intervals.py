"""Bootstrap intervals for the F1 of one system's classifier."""

import numpy as np
import pandas as pd

from lingblame.papers.bollmann2021.learn.validation import Predictions
from lingblame.papers.bollmann2021.tokens import LabelledTokens
from lingblame.stats.intervals import why_untelling
from lingblame.stats.resampling import Resamples, ratio
from lingblame.support.arrays import Floats, Ints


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

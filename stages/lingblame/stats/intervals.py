"""Sentence-bootstrap intervals for one system's error rate, scores and classifier F1."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from lingblame.arrays import Floats, Ints
from lingblame.learn.validation import Predictions
from lingblame.stats.morphology import LabelledTokens
from lingblame.stats.resampling import Resamples, percentile_interval, ratio
from lingblame.tasks.evaluation import Counts, Evaluation

# With fewer sentences on either side, the bootstrap claims a certainty that the data do not have.
MIN_TELLING_SENTENCES = 10


def score_intervals(evaluation: Evaluation, sentence: Ints, resamples: Resamples) -> pd.DataFrame:
    """`statistic, value, low, high, reason` for the error rate and each score."""
    tokens = np.bincount(sentence[evaluation.labelled], minlength=resamples.sentences)
    errors = np.bincount(sentence[evaluation.wrong], minlength=resamples.sentences)
    rate = _ratio_intervals({"error_rate": Counts(errors, tokens, tokens)}, 1, resamples)
    return pd.DataFrame([*rate, *_ratio_intervals(evaluation.counts, 100, resamples)])


def f1_intervals(tokens: LabelledTokens, predictions: Predictions, resamples: Resamples) -> pd.DataFrame:
    """As `score_intervals`, for the predictions of `full_and_control`."""
    contrasts = np.array([[1, 0, 1], [0, 1, -1]])
    low, high, reason = f1_bounds(tokens, predictions, contrasts, resamples)
    value = predictions.f1(tokens.is_error) @ contrasts
    names = ["f1_full", "f1_control", "delta_f1"]
    return pd.DataFrame({"statistic": names, "value": value, "low": low, "high": high, "reason": reason})


def f1_bounds(
    tokens: LabelledTokens, predictions: Predictions, contrasts: Ints, resamples: Resamples
) -> tuple[Floats, Floats, str | None]:
    """Bounds for sums of the subsets' F1, with weights of shape (subsets, sums), or the reason for none.

    The predictions stay fixed, so the bounds leave out how they would vary with other training data.
    """
    folds = int(predictions.fold.max()) + 1
    cell = tokens.sentence * folds + predictions.fold
    marks = (tokens.is_error, *(predictions.flagged & tokens.is_error), *predictions.flagged)
    sums = [np.bincount(cell[mark], minlength=resamples.sentences * folds) for mark in marks]
    totals = resamples.totals(np.column_stack(sums).reshape(resamples.sentences, -1))
    errors, hits, flags = np.split(totals.reshape(-1, folds, len(marks)), [1, 1 + len(contrasts)], axis=-1)
    low, high = percentile_interval(ratio(2 * hits, flags + errors).mean(axis=1) @ contrasts)
    reason = resamples.why_too_few() or _why_untelling(len(np.unique(tokens.sentence[tokens.is_error])))
    if not reason and np.isnan(low).any():
        reason = "too few sentences in a fold: F1 is undefined in some resamples"
    return (low + np.nan, high + np.nan, reason) if reason else (low, high, None)


def _ratio_intervals(
    counts: Mapping[str, Counts], scale: int, resamples: Resamples
) -> list[dict[str, str | float | None]]:
    if not counts:
        return []
    hits = np.column_stack([2 * each.correct for each in counts.values()])
    sizes = np.column_stack([each.gold + each.system for each in counts.values()])
    drawn_hits, drawn_sizes = np.split(resamples.totals(np.hstack([hits, sizes])), 2, axis=1)
    low, high = percentile_interval(scale * ratio(drawn_hits, drawn_sizes))
    value = scale * ratio(hits.sum(axis=0), sizes.sum(axis=0))
    telling = np.minimum((hits > 0).sum(axis=0), (hits < sizes).sum(axis=0))
    reasons = [resamples.why_too_few() or _why_untelling(count) for count in telling]
    return [
        {
            "statistic": name,
            "value": value[index],
            "low": np.nan if reason else low[index],
            "high": np.nan if reason else high[index],
            "reason": reason,
        }
        for index, (name, reason) in enumerate(zip(counts, reasons, strict=True))
    ]


def _why_untelling(sentences: int) -> str | None:
    if sentences < MIN_TELLING_SENTENCES:
        return (
            f"too few sentences with a mistake, or with a success: {sentences}, "
            f"where an interval needs {MIN_TELLING_SENTENCES}"
        )
    return None

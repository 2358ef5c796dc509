"""Scores as functions of counts that add up over sentences, so that any score resamples cheaply."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import NDArray

from lingblame.support.arrays import Floats

Counts = NDArray[np.int64] | Floats
"""Shape (sentences, parts): the parts of one `Metric` in each gold sentence."""


@dataclass(frozen=True)
class Metric:
    name: str
    title: str
    parts: tuple[str, ...]
    """What is counted. The part `gold` is a sentence's size, such as its words in gold."""
    score: Callable[[Floats], Floats]
    """From sums of shape (..., parts) to scores of shape (...); NaN where there is nothing to score.

    Multiplying all sums by one number must leave the score as it is.
    """
    higher_is_better: bool = True
    exact_gradient: Callable[[Floats], Floats] | None = None

    @property
    def sign(self) -> int:
        """Multiplies a score, or a difference of scores, so that more is better."""
        return 1 if self.higher_is_better else -1

    def of(self, counts: Counts) -> float | None:
        score = float(self.score(counts.sum(axis=0, dtype=np.float64)))
        return None if np.isnan(score) else score

    def gradient(self, sums: Floats) -> Floats:
        """How the score moves with each part; by central differences where no formula is given."""
        if self.exact_gradient:
            return self.exact_gradient(sums)
        steps = 1e-5 * sums
        rise = self.score(sums + np.diag(steps)) - self.score(sums - np.diag(steps))
        return np.divide(rise, 2 * steps, out=np.zeros(len(sums)), where=steps != 0)


def ratio_metric(
    name: str,
    title: str,
    numerator: Mapping[str, float],
    denominator: Mapping[str, float],
    *,
    higher_is_better: bool = True,
) -> Metric:
    """One weighted sum of parts over another. WER is `{"edits": 100}` over `{"gold": 1}`."""
    parts = tuple(dict.fromkeys([*numerator, *denominator]))
    above, below = (np.array([side.get(part, 0.0) for part in parts]) for side in (numerator, denominator))
    score, gradient = partial(_ratio, above, below), partial(_ratio_gradient, above, below)
    return Metric(name, title, parts, score, higher_is_better, gradient)


def f1_metric(name: str, title: str) -> Metric:
    """From 0 to 100, on the parts `correct, gold, predicted`. For an accuracy, the last two are equal."""
    return ratio_metric(name, title, {"correct": 200}, {"gold": 1, "predicted": 1})


def _ratio(above: Floats, below: Floats, sums: Floats) -> Floats:
    size = sums @ below
    return np.asarray(sums @ above / np.where(size != 0, size, np.nan))


def _ratio_gradient(above: Floats, below: Floats, sums: Floats) -> Floats:
    return np.asarray((above - _ratio(above, below, sums) * below) / (sums @ below))

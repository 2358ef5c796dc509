"""What one output's classifier shows, in words."""

from collections.abc import Iterator
from math import isnan, sqrt
from statistics import NormalDist

import pandas as pd
from scipy.special import stdtrit

from lingblame.core.findings import Finding
from lingblame.papers.bollmann2021.gains import Gain
from lingblame.papers.bollmann2021.learn.validation import dummy_f1
from lingblame.stats.resampling import ALPHA
from lingblame.support.wording import counted, interval, p_clause

_KIND = "prediction"


def prediction_findings(error_rate: float, gains: pd.DataFrame, importance: pd.DataFrame) -> list[Finding]:
    """`gains` has the fields of `Gain`, and `importance` has `value, low, high, floor` by ablation."""
    plain, beyond = (Gain(*row) for row in gains.to_numpy() if row[0] == "classifier")
    always = dummy_f1(error_rate)["f1_always"]
    if plain.full_score < always:
        text = (
            'The classifier (by default a forest) predicts these errors worse than always guessing "error": '
            f"its F1 is {plain.full_score:.3f}, against {always:.3f}. Its delta F1 and importance are weak "
            "evidence, but the score and the budget do not rest on them."
        )
        return [Finding("warning", text, estimate=plain.full_score - always, topic="forest")]
    return [*_gain(plain, beyond), *_importance(importance)]


def _gain(plain: Gain, beyond: Gain) -> Iterator[Finding]:
    if _beats_null(plain):
        text = (
            f"POS and morphology help to predict the errors: F1 is {plain.full_score:.3f}, which is "
            f"{plain.gain:.3f} more than with them shuffled ({_spread(plain)}). Morphology beyond POS adds "
            f"{beyond.gain:z.3f} ({_spread(beyond)})"
            f"{'' if _beats_null(beyond) else ', which this test cannot tell from noise'}."
        )
        p_value = None if isnan(plain.p_value) else plain.p_value
        yield Finding(_KIND, text, estimate=plain.gain, p_value=p_value, topic="gain")


def _beats_null(gain: Gain) -> bool:
    """Too few permutations for a p-value still give a wide 95% prediction interval, by Student's t."""
    if not isnan(gain.p_value):
        return gain.p_value <= ALPHA and gain.gain > 0
    count = gain.permutations
    if count < 3 or not gain.null_sd:
        return False
    return bool(gain.gain > stdtrit(count - 1, 1 - ALPHA / 2) * gain.null_sd * sqrt(1 + 1 / count))


def _spread(gain: Gain) -> str:
    permutations = counted(gain.permutations, "permutation")
    if isnan(gain.p_value):
        return f"SD {gain.null_sd:.3f} over {permutations}"
    return f"{p_clause(gain.p_value)} by {permutations}"


def _importance(importance: pd.DataFrame) -> Iterator[Finding]:
    """The interval is widened for the choice among categories, and for a floor that is as uncertain."""
    rows = zip(
        importance.index, importance[["value", "low", "high", "floor"]].to_numpy().tolist(), strict=True
    )
    categories = [(name, *figures) for name, figures in rows if "=" not in name]
    quantile = NormalDist().inv_cdf
    widening = sqrt(2) * quantile(ALPHA / 2 / len(categories)) / quantile(ALPHA / 2)
    for name, value, low, high, floor in sorted(categories, key=lambda each: each[4] - each[1]):
        if 0 < (value - low) * widening < value - floor:
            text = (
                f"The category {name} helps to predict the errors: without it, F1 on the training data falls "
                f"by {value:.3f} ({interval(low, high, '{:.3f}'.format)}), against {floor:z.3f} for noise."
            )
            yield Finding(_KIND, text, estimate=value, low=low, high=high, topic=name)
            return

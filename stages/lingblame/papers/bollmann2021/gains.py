"""The gain from morphology, measured against the same features dealt out to the wrong words."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from lingblame.features.registry import CONTROL
from lingblame.features.word_types import POS
from lingblame.papers.bollmann2021.learn.ridge import ridge_scores
from lingblame.papers.bollmann2021.learn.settings import ClassifierSettings
from lingblame.papers.bollmann2021.learn.validation import Predictions, cross_validate
from lingblame.papers.bollmann2021.permutation import permute_types
from lingblame.papers.bollmann2021.tokens import LabelledTokens
from lingblame.support.arrays import Bools, Floats
from lingblame.support.hashes import derive_seed
from lingblame.support.tables import frame_of

# The categories that each null leaves in place.
CONTROLS = {"len_freq": CONTROL, "pos_len_freq": (POS, *CONTROL)}
# With fewer, no p-value could reach 0.05, and a large one would read as evidence of no effect.
MIN_PERMUTATIONS_FOR_P = 19

Learner = Callable[[LabelledTokens, Bools], dict[str, float]]
"""Cross-validates on a subset of the features, and returns each measure of success."""


@dataclass(frozen=True)
class Gain:
    learner: str
    measure: str
    control: str
    full_score: float
    control_score: float
    null_score: float
    null_sd: float
    gain: float
    permutations: int
    p_value: float


def corrected_gains(
    tokens: LabelledTokens,
    observed: Predictions,
    settings: ClassifierSettings,
    permutations: int,
    seed: int,
    null_seed: int,
    controls: Sequence[str] = tuple(CONTROLS),
) -> pd.DataFrame:
    """A `Gain` for each learner, measure and control.

    `observed` is what `full_and_control` gave under `seed`. The null fits use that seed too, so that they
    differ from it in nothing but the permutation, which `null_seed` draws.
    """

    def classifier(data: LabelledTokens, subset: Bools) -> dict[str, float]:
        if data is tokens and np.array_equal(subset, tokens.features.in_categories(*CONTROL)):
            return {"f1": observed.f1(tokens.is_error)[1]}
        return {"f1": cross_validate(data.dataset, [subset], settings, seed).f1(data.is_error)[0]}

    def ridge(data: LabelledTokens, subset: Bools) -> dict[str, float]:
        return ridge_scores(data.dataset, subset, observed.fold)

    learners: dict[str, tuple[Learner, dict[str, float]]] = {
        "classifier": (classifier, {"f1": observed.f1(tokens.is_error)[0]}),
        "ridge": (ridge, ridge(tokens, tokens.everything)),
    }
    rows = []
    for control in controls:
        kept, nulls = CONTROLS[control], defaultdict(list)
        for index in range(permutations):
            permuted = permute_types(tokens, kept, derive_seed(null_seed, "permutation", control, index))
            for name, (learner, _) in learners.items():
                nulls[name].append(learner(permuted, tokens.everything))
        for name, (learner, full) in learners.items():
            alone = learner(tokens, tokens.features.in_categories(*kept))
            for measure, score in full.items():
                null = np.array([each[measure] for each in nulls[name]])
                rows.append(Gain(name, measure, control, score, alone[measure], *_against(score, null)))
    rows.sort(key=lambda row: row.learner)
    return frame_of(Gain, rows)


def _against(score: float, null: Floats) -> tuple[float, float, float, int, float]:
    """The fields of `Gain` from `null_score` on. The p-value counts the observed score among the null's."""
    count = len(null)
    spread = float(null.std(ddof=1)) if count > 1 else np.nan
    p_value = (1 + int(np.sum(null >= score))) / (1 + count) if count >= MIN_PERMUTATIONS_FOR_P else np.nan
    return float(null.mean()), spread, float(np.mean(score - null)), count, p_value

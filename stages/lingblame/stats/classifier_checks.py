"""All that the diagnosis adds to one system's classifier: intervals, null controls and held-out figures."""

import zlib

import pandas as pd

from lingblame.learn.settings import ClassifierSettings
from lingblame.learn.validation import Predictions
from lingblame.seeds import derive_seed
from lingblame.stats.gains import corrected_gains
from lingblame.stats.importance_checks import held_out_importance, importance_floor, importance_intervals
from lingblame.stats.intervals import f1_intervals
from lingblame.stats.morphology import LabelledTokens
from lingblame.stats.resampling import Resamples
from lingblame.stats.settings import DiagnosisSettings

TABLES = ("classifier_intervals", "null_gains", "ablation_checks")


def check_classifier(
    tokens: LabelledTokens,
    folds: Predictions | None,
    fits: Predictions | None,
    classifier: ClassifierSettings,
    settings: DiagnosisSettings,
    resamples: Resamples,
    seed: int,
) -> dict[str, pd.DataFrame]:
    """A frame for each of `TABLES`; none where no classifier could be trained.

    `folds` and `fits` are what `full_and_control` and `ablated_fits` gave under `seed`.
    """
    if folds is None or fits is None:
        return {}
    # Systems get different permutations, so that their noise averages out over a corpus. The errors stand
    # for the system, since its name must change no figure.
    null_seed = derive_seed(seed, "null", zlib.crc32(tokens.is_error.tobytes()))
    checks = importance_intervals(tokens, fits, resamples)[["low", "high"]].add_prefix("importance_")
    checks = checks.join(
        importance_floor(tokens, classifier, settings.floor_permutation_count, seed, null_seed)
    )
    if settings.thorough:
        held_out = held_out_importance(tokens, classifier, resamples, seed)
        checks = checks.join(held_out.add_prefix("held_out_").rename(columns={"held_out_value": "held_out"}))
    frames = (
        f1_intervals(tokens, folds, resamples),
        corrected_gains(tokens, folds, classifier, settings.permutation_count, seed, null_seed),
        checks.reset_index(names="removed"),
    )
    return dict(zip(TABLES, frames, strict=True))

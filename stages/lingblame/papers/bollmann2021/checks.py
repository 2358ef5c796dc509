"""All that the diagnosis adds to one system's classifier: intervals, null controls and held-out figures."""

import zlib

import pandas as pd

from lingblame.analysis.settings import DiagnosisSettings
from lingblame.core.findings import findings_table
from lingblame.papers.bollmann2021.findings import prediction_findings
from lingblame.papers.bollmann2021.gains import corrected_gains
from lingblame.papers.bollmann2021.importance import (
    held_out_importance,
    importance_floor,
    importance_intervals,
)
from lingblame.papers.bollmann2021.intervals import f1_intervals
from lingblame.papers.bollmann2021.learn.settings import ClassifierSettings
from lingblame.papers.bollmann2021.learn.validation import Predictions
from lingblame.papers.bollmann2021.tokens import LabelledTokens
from lingblame.stats.resampling import Resamples
from lingblame.support.hashes import derive_seed


def check_classifier(
    tokens: LabelledTokens,
    folds: Predictions | None,
    fits: Predictions | None,
    classifier: ClassifierSettings,
    settings: DiagnosisSettings,
    resamples: Resamples,
    seed: int,
) -> dict[str, pd.DataFrame]:
    """No table where no classifier could be trained.

    `folds` and `fits` are what `full_and_control` and `ablated_fits` gave under `seed`.
    """
    if folds is None or fits is None:
        return {}
    # Systems get different permutations, so that their noise averages out over a corpus. The errors stand
    # for the system, since its name must change no figure.
    null_seed = derive_seed(seed, "null", zlib.crc32(tokens.is_error.tobytes()))
    importance = importance_intervals(tokens, fits, resamples).join(
        importance_floor(tokens, classifier, settings.floor_permutation_count, seed, null_seed)
    )
    checks = importance.drop(columns="value").rename(
        columns={"low": "importance_low", "high": "importance_high"}
    )
    if settings.thorough:
        held_out = held_out_importance(tokens, classifier, resamples, seed)
        checks = checks.join(held_out.add_prefix("held_out_").rename(columns={"held_out_value": "held_out"}))
    gains = corrected_gains(tokens, folds, classifier, settings.permutation_count, seed, null_seed)
    found = findings_table(prediction_findings(float(tokens.is_error.mean()), gains, importance))
    return {
        "intervals": f1_intervals(tokens, folds, resamples),
        "null_gains": gains,
        "ablation_checks": checks.reset_index(names="removed"),
        # As in the other tables, the caller adds the system.
        **{name: pd.DataFrame(rows).drop(columns="system") for name, rows in found.items() if len(rows)},
    }

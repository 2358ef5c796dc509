"""One output's classifier: F1 with all and with the control features, and importance."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from lingblame.papers.bollmann2021.learn.settings import ClassifierSettings
from lingblame.papers.bollmann2021.learn.validation import Predictions, dummy_f1
from lingblame.papers.bollmann2021.tokens import (
    LabelledTokens,
    ablated_fits,
    ablations,
    full_and_control,
    importance_of,
)
from lingblame.support.tables import Tables

PREDICTIONS = "predictions"
"""Rows for the checks that follow, and for no table: `folds` (full, control) and `fits` (each ablation)."""


def classify(tokens: LabelledTokens, settings: ClassifierSettings, seed: int) -> Tables:
    if reason := tokens.why_unlearnable(settings):
        return _without_figures(tokens, reason)
    folds, fits = full_and_control(tokens, settings, seed), ablated_fits(tokens, settings, seed)
    selections = _selections(tokens, settings, seed) if settings.engine == "stability" else []
    if selections and folds.has_silent_fold():
        # F1 would be 0 for want of a classifier, and delta F1 would mean nothing.
        reason = "in some fold, no feature of the full or of the control set is stable"
        return {**_without_figures(tokens, reason), "selections": selections}
    full, control = folds.f1(tokens.is_error)
    return {
        "classifier_scores": [{"f1_full": full, "f1_control": control, **dummy_f1(tokens.is_error.mean())}],
        "ablations": [
            {"removed": name, "importance": fall} for name, fall in importance_of(tokens, fits).items()
        ],
        "selections": selections,
        PREDICTIONS: [{"kind": "folds", **_pack(folds)}, {"kind": "fits", **_pack(fits)}],
    }


def unpack_predictions(row: Mapping[Any, Any]) -> Predictions:
    fold = np.frombuffer(row["fold"], np.uint8).astype(np.int64)
    packed = np.frombuffer(row["flagged"], np.uint8).reshape(-1, (len(fold) + 7) // 8)
    return Predictions(np.unpackbits(packed, axis=1, count=len(fold)).astype(np.bool_), fold)


def _pack(predictions: Predictions) -> dict[str, bytes]:
    flagged, fold = np.packbits(predictions.flagged, axis=1), predictions.fold.astype(np.uint8)
    return {"flagged": flagged.tobytes(), "fold": fold.tobytes()}


def _without_figures(tokens: LabelledTokens, reason: str) -> Tables:
    return {
        "classifier_scores": [{"reason": reason}],
        "ablations": [{"removed": removed, "importance": None} for removed in ablations(tokens.features)],
    }


def _selections(tokens: LabelledTokens, settings: ClassifierSettings, seed: int) -> list[dict[str, Any]]:
    from lingblame.papers.bollmann2021.learn.stability import selection_frequencies

    features = tokens.features
    frequencies = selection_frequencies(
        features.matrix[features.word_type], tokens.is_error, seed, settings.trees
    )
    return [
        {"feature": name, "frequency": each} for name, each in zip(features.names, frequencies, strict=True)
    ]

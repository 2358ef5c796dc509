"""Stage `classify`: for each system, F1 with all and with the control features, and importance."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np

from lingblame.files import whole_folder
from lingblame.learn.settings import ClassifierSettings
from lingblame.learn.validation import Predictions, dummy_f1
from lingblame.pipeline.judged import read_judged
from lingblame.pipeline.plans import ClassifyPlan, read_plan
from lingblame.pipeline.workers import fan_out
from lingblame.pipeline.workspace import Workspace
from lingblame.seeds import derive_seed
from lingblame.stats.morphology import (
    LabelledTokens,
    ablated_fits,
    ablations,
    full_and_control,
    importance_of,
)
from lingblame.store.tables import read_table, stack, write_tables

_TABLES = ("classifier_scores", "ablations", "selections", "predictions")


def run(workspace: Workspace, group: str) -> None:
    plan = read_plan(workspace, ClassifyPlan, "classify", group)
    tabulated = workspace.tables("tabulate", group)
    systems = {
        corpus: list(read_table(tabulated / corpus, "systems").get("system", [])) for corpus in plan.corpora
    }
    total = sum(map(len, systems.values()))
    results = fan_out(_classify, _jobs(plan, tabulated), total, "Training classifiers", portable=True)
    with whole_folder(workspace.tables("classify", group)) as folder:
        for corpus, names in systems.items():
            found = dict(zip(names, islice(results, len(names)), strict=True))
            tables = {
                table: stack(((name, rows.get(table, [])) for name, rows in found.items()), "system")
                for table in _TABLES
            }
            write_tables(folder / corpus, tables, corpus=corpus)


def classifier_seed(seed: int) -> int:
    """The same for every system, so that renaming a file changes no figure."""
    return derive_seed(seed, "classify")


def read_predictions(folder: Path) -> dict[tuple[str, str], Predictions]:
    """By system and `folds` (full, control) or `fits` (full, then each of `ablations`)."""
    found = {}
    for row in read_table(folder, "predictions").to_dict("records"):
        fold = np.frombuffer(row["fold"], np.uint8).astype(np.int64)
        packed = np.frombuffer(row["flagged"], np.uint8).reshape(-1, (len(fold) + 7) // 8)
        flagged = np.unpackbits(packed, axis=1, count=len(fold)).astype(np.bool_)
        found[row["system"], row["kind"]] = Predictions(flagged, fold)
    return found


def _jobs(plan: ClassifyPlan, tabulated: Path) -> Iterator[tuple[LabelledTokens, ClassifierSettings, int]]:
    for corpus in plan.corpora:
        judged = read_judged(tabulated / corpus)
        for name in judged.systems:
            yield judged.labelled(name), plan.settings, classifier_seed(plan.seed)


def _classify(
    tokens: LabelledTokens, settings: ClassifierSettings, seed: int
) -> dict[str, list[dict[str, Any]]]:
    if reason := tokens.why_unlearnable(settings):
        return _without_figures(tokens, reason)
    predictions = {
        "folds": full_and_control(tokens, settings, seed),
        "fits": ablated_fits(tokens, settings, seed),
    }
    selections = _selections(tokens, settings, seed) if settings.engine == "stability" else []
    if selections and predictions["folds"].has_silent_fold():
        # F1 would be 0 for want of a classifier, and delta F1 would mean nothing.
        reason = "in some fold, no feature of the full or of the control set is stable"
        return _without_figures(tokens, reason) | {"selections": selections}
    full, control = predictions["folds"].f1(tokens.is_error)
    falls = importance_of(tokens, predictions["fits"])
    return {
        "classifier_scores": [{"f1_full": full, "f1_control": control, **dummy_f1(tokens.is_error.mean())}],
        "ablations": [{"removed": removed, "importance": fall} for removed, fall in falls.items()],
        "selections": selections,
        "predictions": [
            {
                "kind": kind,
                "flagged": np.packbits(each.flagged, axis=1).tobytes(),
                "fold": each.fold.astype(np.uint8).tobytes(),
            }
            for kind, each in predictions.items()
        ],
    }


def _without_figures(tokens: LabelledTokens, reason: str) -> dict[str, list[dict[str, Any]]]:
    return {
        "classifier_scores": [{"reason": reason}],
        "ablations": [{"removed": removed, "importance": None} for removed in ablations(tokens.features)],
    }


def _selections(tokens: LabelledTokens, settings: ClassifierSettings, seed: int) -> list[dict[str, Any]]:
    from lingblame.learn.stability import selection_frequencies

    features = tokens.features
    frequencies = selection_frequencies(
        features.matrix[features.word_type], tokens.is_error, seed, settings.trees
    )
    return [
        {"feature": name, "frequency": each} for name, each in zip(features.names, frequencies, strict=True)
    ]

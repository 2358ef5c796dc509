"""The classifier of each output, with its checks: F1, the gain against its null, and importance."""

import zlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import islice
from typing import Any

import pandas as pd

from lingblame.analysis.context import Diagnosis
from lingblame.analysis.evaluated import EvaluatedCorpus
from lingblame.analysis.settings import DiagnosisSettings
from lingblame.analysis.units import resamples_of
from lingblame.core.findings import findings_table
from lingblame.core.scale import LOGIT
from lingblame.papers.bollmann2021.findings import prediction_findings
from lingblame.papers.bollmann2021.gains import corrected_gains
from lingblame.papers.bollmann2021.importance import (
    held_out_importance,
    importance_floor,
    importance_intervals,
)
from lingblame.papers.bollmann2021.intervals import f1_intervals
from lingblame.papers.bollmann2021.learn.settings import ClassifierSettings
from lingblame.papers.bollmann2021.learn.validation import dummy_f1
from lingblame.papers.bollmann2021.permutation import merge_spellings
from lingblame.papers.bollmann2021.tokens import LabelledTokens, ablated_fits, ablations, full_and_control
from lingblame.stats.resampling import Resamples
from lingblame.support.arrays import Strings
from lingblame.support.hashes import derive_seed
from lingblame.support.tables import Tables, stack_tables
from lingblame.support.workers import fan_out

_MOST_ON_THREADS = 32
"""So few outputs are done before worker processes would pay for their start."""
_CONTINUOUS = "the classifier tells wrong items from right ones, and this task's loss is continuous"


def analyse(diagnosis: Diagnosis) -> Tables:
    """With the paper's settings. A study has a stage of its own for this, whose settings may differ."""
    corpus = diagnosis.corpus
    outputs = {corpus.name: list(corpus.outputs)}
    found = classify_corpora(
        outputs, lambda _: corpus, ClassifierSettings(), diagnosis.settings, diagnosis.seed
    )
    return dict(found)[corpus.name]


def classify_corpora(
    outputs: Mapping[str, Sequence[str]],
    load: Callable[[str], EvaluatedCorpus],
    settings: ClassifierSettings,
    checks: DiagnosisSettings,
    seed: int,
) -> Iterator[tuple[str, Tables]]:
    """The tables of each corpus, by one job for each of its `outputs`.

    A corpus is loaded only when the workers reach it, so that memory does not grow with the study.
    """
    # The same for every output, so that renaming a file changes no figure.
    own_seed = derive_seed(seed, "classify")

    def jobs() -> Iterator[tuple[Any, ...]]:
        for corpus in map(load, outputs):
            resamples, is_binary = resamples_of(corpus, checks, seed), corpus.task.scale.link is LOGIT
            for name, output in corpus.outputs.items():
                tokens = labelled_tokens(corpus, name) if is_binary else None
                form = corpus.words.form[output.evaluation.items.labelled]
                yield tokens, form, settings, checks, resamples, own_seed

    total = sum(map(len, outputs.values()))
    results = fan_out(
        classify, jobs(), total, "Classifying", portable=True, threads=total <= _MOST_ON_THREADS
    )
    for name, systems in outputs.items():
        yield name, stack_tables(zip(systems, islice(results, len(systems)), strict=True), "system")


def labelled_tokens(corpus: EvaluatedCorpus, system: str) -> LabelledTokens:
    items = corpus.outputs[system].evaluation.items
    kept = items.labelled
    return LabelledTokens(corpus.pruned_features(system), items.wrong[kept], corpus.words.sentence[kept])


def classify(
    tokens: LabelledTokens | None,
    form: Strings,
    settings: ClassifierSettings,
    checks: DiagnosisSettings,
    resamples: Resamples,
    seed: int,
) -> Tables:
    """The tables of one output. A continuous loss has no `tokens`."""
    if tokens is None:
        return {"classifier_scores": [{"reason": _CONTINUOUS}]}
    if reason := tokens.why_unlearnable(settings):
        return _without_figures(tokens, reason)
    tokens = merge_spellings(tokens, form)
    folds = full_and_control(tokens, settings, seed)
    selections = _selections(tokens, settings, seed) if settings.engine == "stability" else []
    if selections and folds.has_silent_fold():
        # F1 would be 0 for want of a classifier, and delta F1 would mean nothing.
        reason = "in some fold, no feature of the full or of the control set is stable"
        return {**_without_figures(tokens, reason), "selections": selections}
    # Systems get different permutations, so that their noise averages out over a corpus. The errors stand
    # for the system, since its name must change no figure.
    null_seed = derive_seed(seed, "null", zlib.crc32(tokens.is_error.tobytes()))
    importance = importance_intervals(tokens, ablated_fits(tokens, settings, seed), resamples).join(
        importance_floor(tokens, settings, checks.floor_permutation_count, seed, null_seed)
    )
    beside = importance.drop(columns="value").rename(
        columns={"low": "importance_low", "high": "importance_high"}
    )
    if checks.thorough:
        held_out = held_out_importance(tokens, settings, resamples, seed)
        beside = beside.join(held_out.add_prefix("held_out_").rename(columns={"held_out_value": "held_out"}))
    gains = corrected_gains(tokens, folds, settings, checks.permutation_count, seed, null_seed)
    found = findings_table(prediction_findings(float(tokens.is_error.mean()), gains, importance))
    full, control = folds.f1(tokens.is_error)
    return {
        "classifier_scores": [{"f1_full": full, "f1_control": control, **dummy_f1(tokens.is_error.mean())}],
        "ablations": importance["value"].rename("importance").rename_axis("removed").reset_index(),
        "selections": selections,
        "intervals": f1_intervals(tokens, folds, resamples),
        "null_gains": gains,
        "ablation_checks": beside.reset_index(names="removed"),
        # As in the other tables, the caller adds the system.
        **{name: pd.DataFrame(rows).drop(columns="system") for name, rows in found.items() if len(rows)},
    }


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

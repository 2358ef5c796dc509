"""Run the classifier on each output: its tables and its findings."""

import zlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import islice
from math import isnan, nan, sqrt
from statistics import NormalDist
from typing import Any

import pandas as pd
from scipy.special import stdtrit

from lingblame.analysis.context import CorpusAnalysis, resamples_of
from lingblame.analysis.evaluated import EvaluatedCorpus
from lingblame.analysis.settings import DiagnosisSettings
from lingblame.core.findings import Finding, findings_table
from lingblame.features.table import category_of
from lingblame.papers.bollmann2021.findings import category_title
from lingblame.papers.bollmann2021.learn.validation import dummy_f1
from lingblame.papers.bollmann2021.measures import (
    CONTROLS,
    Gain,
    corrected_gain,
    f1_intervals,
    held_out_importance,
    importance,
    importance_floor,
)
from lingblame.papers.bollmann2021.settings import ClassifierSettings
from lingblame.papers.bollmann2021.tokens import (
    LabelledTokens,
    full_and_control,
    merge_spellings,
)
from lingblame.stats.resampling import ALPHA, Resamples
from lingblame.support.arrays import Strings
from lingblame.support.files import derive_seed
from lingblame.support.tables import Tables, stack_tables
from lingblame.support.wording import counted, interval, p_clause
from lingblame.support.workers import fan_out

_MOST_ON_THREADS = 32
"""So few outputs are done before worker processes would pay for their start."""
_KIND = "prediction"
_WHOLE_TEXTS = "it predicts the errors of words, and these items are whole texts"
_CONTINUOUS = "the classifier tells wrong items from right ones, and this task's loss is continuous"


def analyse(analysis: CorpusAnalysis) -> Tables:
    """With the paper's settings. A study has a stage of its own for this, whose settings may differ."""
    corpus = analysis.corpus
    outputs = {corpus.name: list(corpus.outputs)}
    found = classify_corpora(
        outputs, lambda _: corpus, ClassifierSettings(), analysis.settings, analysis.seed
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
            resamples, is_binary = resamples_of(corpus, checks, seed), corpus.task.scale.link.is_binary
            for name, output in corpus.outputs.items():
                reason = _WHOLE_TEXTS if corpus.task.words_of else None if is_binary else _CONTINUOUS
                tokens = reason or labelled_tokens(corpus, name)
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
    tokens: LabelledTokens | str,
    form: Strings,
    settings: ClassifierSettings,
    checks: DiagnosisSettings,
    resamples: Resamples,
    seed: int,
) -> Tables:
    """The tables of one output. Where it has no `tokens`, that is the reason why."""
    if isinstance(tokens, str):
        return {"morphology_gain": [{"reason": tokens}]}
    if reason := tokens.why_unlearnable(settings):
        return _without_figures(tokens, reason)
    tokens = merge_spellings(tokens, form)
    folds, selected = full_and_control(tokens, settings, seed), _selections(tokens, settings, seed)
    if len(selected) and folds.has_silent_fold():
        # F1 would be 0 for want of a classifier, and delta F1 would mean nothing.
        reason = "in some fold, no feature of the full or of the control set is stable"
        return {
            **_without_figures(tokens, reason),
            "feature_importance": selected.reset_index(names="feature"),
        }
    # Systems get different permutations, so that their noise averages out over a corpus. The errors stand
    # for the system, since its name must change no figure.
    null_seed = derive_seed(seed, "null", zlib.crc32(tokens.is_error.tobytes()))
    falls = importance(tokens, settings, resamples, seed).join(
        importance_floor(tokens, settings, checks.floor_permutation_count, seed, null_seed)
    )
    if checks.thorough:
        falls = falls.join(held_out_importance(tokens, settings, resamples, seed))
    categories, tags = (falls[falls.index.str.contains("=") == is_tag] for is_tag in (False, True))
    error_rate, (f1, f1_control) = float(tokens.is_error.mean()), folds.f1(tokens.is_error)
    plain, beyond = (
        corrected_gain(tokens, f1, control, settings, checks.permutation_count, seed, null_seed)
        for control in CONTROLS
    )
    found = findings_table(prediction_findings(error_rate, f1, plain, beyond, categories))
    return {
        "morphology_gain": [_gain_row(error_rate, f1, f1_control, plain, beyond)],
        "importance": categories.reset_index(names="category"),
        "feature_importance": tags.join(selected, how="outer").reset_index(names="feature"),
        "intervals": f1_intervals(tokens, folds, resamples),
        # As in the other tables, the caller adds the system.
        **{name: pd.DataFrame(rows).drop(columns="system") for name, rows in found.items() if len(rows)},
    }


def _gain_row(error_rate: float, f1: float, f1_control: float, plain: Gain, beyond: Gain) -> dict[str, float]:
    return {
        "error_rate": error_rate,
        "f1_full": f1,
        "f1_control": f1_control,
        "delta_f1": f1 - f1_control,
        **dummy_f1(error_rate),
        "permutations": plain.permutations,
        "f1_null": plain.f1_null,
        "corrected_gain": plain.gain,
        "null_sd": plain.null_sd,
        "p_value": plain.p_value,
        "gain_beyond_pos": beyond.gain,
        "null_sd_beyond_pos": beyond.null_sd,
        "p_value_beyond_pos": beyond.p_value,
    }


def _without_figures(tokens: LabelledTokens, reason: str) -> Tables:
    error_rate = tokens.is_error.mean() if len(tokens.is_error) else nan
    categories = dict.fromkeys(map(category_of, tokens.features.names))
    return {
        "morphology_gain": [{"error_rate": error_rate, "reason": reason}],
        "importance": [{"category": category, "reason": reason} for category in categories],
    }


def _selections(tokens: LabelledTokens, settings: ClassifierSettings, seed: int) -> pd.DataFrame:
    """By feature. Only stability selection has any."""
    if settings.engine != "stability":
        return pd.DataFrame()
    from lingblame.papers.bollmann2021.learn.stability import selection_frequencies

    features = tokens.features
    frequencies = selection_frequencies(
        features.matrix[features.word_type], tokens.is_error, seed, settings.trees
    )
    return pd.DataFrame({"selection_frequency": frequencies}, index=list(features.names))


def prediction_findings(
    error_rate: float, f1: float, plain: Gain, beyond: Gain, categories: pd.DataFrame
) -> list[Finding]:
    """`categories` has the columns of the table `importance`, by category."""
    always = dummy_f1(error_rate)["f1_always"]
    if f1 < always:
        text = (
            'The classifier predicts these errors worse than always guessing "error": '
            f"its F1 is {f1:.3f}, against {always:.3f}. It is weak evidence, but the score and the "
            "budget do not rest on it."
        )
        return [Finding("warning", text, estimate=f1 - always, topic="forest")]
    return [*_gain_finding(f1, plain, beyond), *_importance_finding(categories)]


def _gain_finding(f1: float, plain: Gain, beyond: Gain) -> Iterator[Finding]:
    if _beats_null(plain):
        text = (
            f"POS and morphology help to predict the errors: F1 is {f1:.3f}, which is "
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


def _importance_finding(categories: pd.DataFrame) -> Iterator[Finding]:
    """The interval is widened for the choice among categories, and for a floor that is as uncertain."""
    figures = categories[["importance", "importance_low", "importance_high", "floor"]].to_numpy().tolist()
    rows = [(name, *each) for name, each in zip(categories.index, figures, strict=True)]
    quantile = NormalDist().inv_cdf
    widening = sqrt(2) * quantile(ALPHA / 2 / len(categories)) / quantile(ALPHA / 2)
    for name, value, low, high, floor in sorted(rows, key=lambda each: each[4] - each[1]):
        if 0 < (value - low) * widening < value - floor:
            text = (
                f"Knowing the {category_title(name)} helps to predict the errors. Without it, F1 on the "
                f"training data falls by {value:.3f} ({interval(low, high, '{:.3f}'.format)}), against "
                f"{floor:z.3f} for noise."
            )
            yield Finding(_KIND, text, estimate=value, low=low, high=high, topic=name)
            return

"""How far each output's scores and error rate could move on another sample of text."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np
import pandas as pd

from lingblame.analysis.context import CorpusAnalysis
from lingblame.analysis.evaluated import EvaluatedCorpus
from lingblame.core.findings import Finding, findings_table
from lingblame.core.items import Evaluation
from lingblame.core.metric import Counts, ratio_metric
from lingblame.stats.scores import score_intervals
from lingblame.support.arrays import is_among
from lingblame.support.conditions import LABELLED, all_of
from lingblame.support.tables import Tables, stack
from lingblame.support.wording import listed, percent
from lingblame.tasks.words.spelling import SPELLING_CAUSES

_RATES = ("error_rate", "unforced_error_rate")
_MISLEADING_FORCED_SHARE = 0.2


def analyse(analysis: CorpusAnalysis) -> Tables:
    corpus = analysis.corpus
    counts = {name: _counts(corpus, output.evaluation) for name, output in corpus.outputs.items()}
    frames = (
        (name, _intervals(analysis, [counts[run] for run in runs])) for name, runs in corpus.subjects.items()
    )
    return {
        "intervals": stack(frames, "system"),
        "notes": [{"system": None, "note": note, "undermines": False} for note in _doubts(corpus)],
        **findings_table(_forced_errors(analysis) if corpus.task.scale.link.is_binary else ()),
    }


def _counts(corpus: EvaluatedCorpus, evaluation: Evaluation) -> dict[str, Counts]:
    """Of the task's metrics, and of the mean loss, with and without the forced losses."""
    items = evaluation.items
    rates = {
        name: np.column_stack(
            [corpus.clusters.by_sentence(each) for each in (np.where(words, items.loss, 0), words)]
        )
        for name, words in zip(
            _RATES, (items.labelled, items.labelled & (items.forced_by == "")), strict=True
        )
    }
    return {**evaluation.counts, **rates}


def _intervals(analysis: CorpusAnalysis, runs: Sequence[Mapping[str, Counts]]) -> pd.DataFrame:
    task, link = analysis.corpus.task, analysis.corpus.task.scale.link
    has_forced = any(not np.array_equal(run[_RATES[0]], run[_RATES[1]]) for run in runs)
    metrics = [
        task.metric(name) for name in runs[0] if name not in _RATES and all(name in run for run in runs)
    ]
    # A rate in points has the ends that a score has. Which way is better plays no part in an interval.
    rates = [
        ratio_metric(name, name, {"loss": link.points}, {"gold": 1}) for name in _RATES[: 1 + has_forced]
    ]
    scores = [(metric, [run[metric.name] for run in runs]) for metric in (*metrics, *rates)]
    rows = score_intervals(scores, analysis.resamples, link)
    rows.loc[len(metrics) :, ["value", "low", "high"]] /= link.points
    return rows


def _doubts(corpus: EvaluatedCorpus) -> Iterator[str]:
    """Where the documents are too few for an interval to hold on other text."""
    if corpus.clusters.document is not None and (unit := corpus.clusters.unit_name) != "document":
        yield (
            "gold has only two documents, or one that is nearly all of it, so intervals take its "
            f"{unit}s as independent; they hold for these documents, and are too narrow for others"
        )


def _forced_errors(analysis: CorpusAnalysis) -> Iterator[Finding]:
    """Says what the error rate holds, where much of it is not the fault of the system's own decisions."""
    for name, output in analysis.corpus.outputs.items():
        evaluation, forced_by = output.evaluation, output.evaluation.items.forced_by
        is_forced = evaluation.items.labelled & (forced_by != "")
        forced, errors = int(np.sum(evaluation.items.wrong & is_forced)), int(evaluation.items.wrong.sum())
        free = int(np.sum(evaluation.items.labelled & ~is_forced))
        # Another label set has a warning of its own, with the one figure for its cost.
        unsaid = np.sum(evaluation.items.wrong & is_forced & ~is_among(forced_by, SPELLING_CAUSES))
        if unsaid and free and unsaid >= _MISLEADING_FORCED_SHARE * errors:
            rate, task = (errors - forced) / free, analysis.corpus.task
            words = task.scale.items if task.words_of else "words"
            text = (
                f"{name}'s error rate of {percent(errors / evaluation.items.labelled.sum())} falls to "
                f"{percent(rate)} without the {words} that had no way to be right, through "
                f"{listed(sorted(set(forced_by[is_forced].tolist()))).replace('_', ' ')}."
            )
            where = all_of(["forced_by IS NOT NULL", LABELLED])
            yield Finding("warning", text, name, estimate=rate, where=where, topic="forced_errors")

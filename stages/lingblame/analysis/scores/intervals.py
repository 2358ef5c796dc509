"""How far each output's scores and error rate could move on another sample of text."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from lingblame.analysis.context import CorpusAnalysis
from lingblame.analysis.evaluated import EvaluatedCorpus
from lingblame.core.findings import Finding, findings_table
from lingblame.core.items import Evaluation
from lingblame.core.metric import ratio_metric
from lingblame.stats.scores import score_intervals
from lingblame.support.conditions import LABELLED, all_of
from lingblame.support.tables import Tables, stack
from lingblame.support.wording import count, listed, percent

_MISLEADING_FORCED_SHARE = 0.2
# A document dominates if it has this share of the text, and this many times the mean size.
_DOMINANT_SHARE, _DOMINANT_SIZE = 0.25, 3


def analyse(analysis: CorpusAnalysis) -> Tables:
    corpus = analysis.corpus
    frames = ((name, _intervals(analysis, each.evaluation)) for name, each in corpus.outputs.items())
    return {
        "intervals": stack(frames, "system"),
        "notes": [{"system": None, "note": note, "undermines": False} for note in _doubts(corpus)],
        **findings_table(_forced_errors(analysis) if corpus.task.scale.link.is_binary else ()),
    }


def _intervals(analysis: CorpusAnalysis, evaluation: Evaluation) -> pd.DataFrame:
    """Of the task's metrics, and of the mean loss, with and without the forced losses."""
    corpus, items, link = analysis.corpus, evaluation.items, analysis.corpus.task.scale.link
    rates = {"error_rate": items.labelled}
    if (items.labelled & (items.forced_by != "")).any():
        rates["unforced_error_rate"] = items.labelled & (items.forced_by == "")
    scores = [(corpus.task.metric(name), each) for name, each in evaluation.counts.items()]
    for name, words in rates.items():
        # A rate in points has the ends that a score has. Which way is better plays no part in an interval.
        metric = ratio_metric(name, name, {"loss": link.points}, {"gold": 1})
        sums = [corpus.clusters.by_sentence(each) for each in (np.where(words, items.loss, 0), words)]
        scores.append((metric, np.column_stack(sums)))
    rows = score_intervals(scores, analysis.resamples, link)
    rows.loc[len(evaluation.counts) :, ["value", "low", "high"]] /= link.points
    return rows


def _doubts(corpus: EvaluatedCorpus) -> Iterator[str]:
    """Where the documents are too few or too unequal for an interval to hold on other text."""
    if (document := corpus.clusters.document) is None:
        return
    sizes, unit = np.bincount(document), corpus.clusters.unit_name
    if unit != "document":
        marked = len(set(corpus.words.metadata["document"].tolist()) - {None})
        yield (
            f"gold has too few documents to resample them ({marked}, or a few hold nearly all the text), so "
            f"intervals resample {unit}s; they hold for these documents, and are too narrow for others"
        )
    elif sizes.max() > max(_DOMINANT_SHARE * sizes.sum(), _DOMINANT_SIZE * sizes.mean()):
        yield (
            f"one of gold's {len(sizes)} documents holds {percent(sizes.max() / sizes.sum())} of the "
            "sentences, so the scores rest much on it, and their intervals may not hold for other text"
        )


def _forced_errors(analysis: CorpusAnalysis) -> Iterator[Finding]:
    """Says what the error rate holds, where much of it is not the fault of the system's own decisions."""
    for name, output in analysis.corpus.outputs.items():
        evaluation, forced_by = output.evaluation, output.evaluation.items.forced_by
        is_forced = evaluation.items.labelled & (forced_by != "")
        forced, errors = int(np.sum(evaluation.items.wrong & is_forced)), int(evaluation.items.wrong.sum())
        free = int(np.sum(evaluation.items.labelled & ~is_forced))
        if forced and free and forced >= _MISLEADING_FORCED_SHARE * errors:
            rate = (errors - forced) / free
            text = (
                f"{count(forced)} of the {count(errors)} errors in the error rate of "
                f"{percent(errors / evaluation.items.labelled.sum())} were forced by "
                f"{listed(sorted(set(forced_by[is_forced].tolist())))}: those words had no way to be right. "
                f"Of the other words, {percent(rate)} are wrong."
            )
            where = all_of(["forced_by IS NOT NULL", LABELLED])
            yield Finding("warning", text, name, estimate=rate, where=where, topic="forced_errors")

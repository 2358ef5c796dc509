"""How far each output's scores and error rate could move on another sample of text."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from lingblame.analysis.context import Diagnosis
from lingblame.analysis.evaluated import EvaluatedCorpus
from lingblame.analysis.units import documents, unit_name
from lingblame.core.findings import Finding, findings_table
from lingblame.core.items import Evaluation, accuracy_counts
from lingblame.core.task import TOKEN_ACCURACY
from lingblame.stats.intervals import score_intervals
from lingblame.support.conditions import LABELLED, all_of
from lingblame.support.tables import Tables, stack
from lingblame.support.wording import count, listed, percent

_MISLEADING_FORCED_SHARE = 0.2
# A document dominates if it has this share of the text, and this many times the mean size.
_DOMINANT_SHARE, _DOMINANT_SIZE = 0.25, 3


def analyse(diagnosis: Diagnosis) -> Tables:
    corpus = diagnosis.corpus
    frames = ((name, _intervals(diagnosis, each.evaluation)) for name, each in corpus.outputs.items())
    return {
        "intervals": stack(frames, "system"),
        "notes": [{"system": None, "note": note, "undermines": False} for note in _doubts(corpus)],
        **findings_table(_forced_errors(diagnosis)),
    }


def _intervals(diagnosis: Diagnosis, evaluation: Evaluation) -> pd.DataFrame:
    corpus, is_free = diagnosis.corpus, evaluation.items.forced_by == ""
    counts = corpus.counts(evaluation)
    rates = {"error_rate": counts.pop(TOKEN_ACCURACY.name)}
    if (evaluation.items.labelled & ~is_free).any():
        rates["unforced_error_rate"] = accuracy_counts(
            corpus.words, ~evaluation.items.wrong, evaluation.items.labelled & is_free
        )
    scores = [(corpus.task.metric(name), each) for name, each in counts.items()]
    scores += [(replace(TOKEN_ACCURACY, name=name), each) for name, each in rates.items()]
    rows = score_intervals(scores, diagnosis.resamples)
    figures = rows[["value", "low", "high"]].to_numpy(copy=True)
    figures[len(counts) :] = 1 - figures[len(counts) :, [0, 2, 1]] / 100
    return rows.assign(value=figures[:, 0], low=figures[:, 1], high=figures[:, 2])


def _doubts(corpus: EvaluatedCorpus) -> Iterator[str]:
    """Where the documents are too few or too unequal for an interval to hold on other text."""
    if (document := documents(corpus.words)) is None:
        return
    sizes, unit = np.bincount(document), unit_name(corpus)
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


def _forced_errors(diagnosis: Diagnosis) -> Iterator[Finding]:
    """Says what the error rate holds, where much of it is not the fault of the system's own decisions."""
    for name, output in diagnosis.corpus.outputs.items():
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

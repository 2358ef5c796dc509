"""Errors by one property of the gold word or arc, as in MaltEval (Nilsson and Nivre 2008), and confusions."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from lingblame.analysis.context import CorpusAnalysis
from lingblame.analysis.evaluated import Output
from lingblame.analysis.scores.groupings import (
    Grouping,
    by_attachment,
    by_value,
    gold_groupings,
    label_dimension,
)
from lingblame.core.scale import LOGIT, Link
from lingblame.stats.clusters import mean_intervals
from lingblame.stats.resampling import ratio
from lingblame.support.arrays import Bools, Ints, strings
from lingblame.support.conditions import all_of, equals, is_judged
from lingblame.support.tables import Tables, stack_tables


def analyse(analysis: CorpusAnalysis) -> Tables:
    return stack_tables(tables_by_output(analysis).items(), "system")


def tables_by_output(analysis: CorpusAnalysis) -> dict[str, dict[str, pd.DataFrame]]:
    corpus = analysis.corpus
    unit, link = corpus.clusters.unit_of_word, corpus.task.scale.link
    representatives = {output.column_set: output for output in corpus.outputs.values()}
    groupings = {key: gold_groupings(corpus.task, output) for key, output in representatives.items()}
    return {
        name: _tables(each, groupings[each.column_set], unit, link) for name, each in corpus.outputs.items()
    }


def _tables(output: Output, gold: Mapping[str, Grouping], unit: Ints, link: Link) -> dict[str, pd.DataFrame]:
    """Confusions and precision are of right and wrong answers, so a continuous loss has none."""
    predicted, dimension = output.evaluation.predicted if link.is_binary else {}, label_dimension(output)
    chosen = by_attachment(output.words, predicted["head"]) if "head" in predicted else {}
    if dimension not in gold or "label" not in predicted:
        return {"breakdowns": _breakdowns(output, gold, chosen, unit, link)}
    chosen[dimension] = by_value("predicted_label", predicted["label"])
    return {
        "breakdowns": _breakdowns(output, gold, chosen, unit, link),
        "confusions": _confusions(output, gold[dimension], chosen[dimension]),
    }


def _breakdowns(
    output: Output, gold: Mapping[str, Grouping], chosen: Mapping[str, Grouping], unit: Ints, link: Link
) -> pd.DataFrame:
    """One row for each group that holds a labelled word, in gold or in the system's output."""
    labelled = output.evaluation.items.labelled
    keys: list[tuple[str, str, int, str]] = []
    loss, units = output.evaluation.items.loss[labelled], unit[labelled]
    kinds = {kind: words[labelled] for kind, words in _kinds(output, link).items()}
    counted, measured, predicted = [], [], []
    for dimension, grouping in gold.items():
        conditions = dict(zip(grouping.names, grouping.conditions, strict=True))
        counts = {}
        if own := chosen.get(dimension):
            sizes = np.bincount(own.group[labelled] + 1, minlength=len(own.names) + 1)[1:]
            counts = dict(zip(own.names, sizes.tolist(), strict=True))
            conditions |= {name: equals("label", name) for name in own.names if name not in conditions}
        group, size = grouping.group[labelled], len(conditions)
        counted.append([np.bincount(group[words], minlength=size) for words in kinds.values()])
        measured.append([np.bincount(group, loss, size), *mean_intervals(group, size, loss, units, link)])
        keys += [(dimension, name, place, conditions[name]) for place, name in enumerate(conditions, 1)]
        predicted += [counts.get(name, 0) if own else np.nan for name in conditions]
    table, (lost, low, high) = dict(zip(kinds, np.hstack(counted), strict=True)), np.hstack(measured)
    dimensions, names, ordinals, selections = zip(*keys, strict=True)
    frame = pd.DataFrame(
        {
            "dimension": strings(dimensions),
            "value": strings(names),
            "ordinal": np.array(ordinals),
            **table,
            "error_rate": ratio(lost, table["tokens"]),
            "low": low,
            "high": high,
            "predicted": pd.array(np.array(predicted), dtype="Int64"),
            "precision": ratio(table["tokens"] - lost, np.array(predicted)),
            "where": _among_labelled(output, link, [[each] for each in selections]),
        }
    )
    return frame.take(np.flatnonzero((table["tokens"] > 0) | (np.array(predicted) > 0)))


def _kinds(output: Output, link: Link) -> dict[str, Bools]:
    evaluation, wrong = output.evaluation, output.evaluation.items.wrong
    if not link.is_binary:
        return {"tokens": evaluation.items.labelled}
    kinds = {
        "tokens": evaluation.items.labelled,
        "errors": wrong,
        "forced_errors": wrong & (evaluation.items.forced_by != ""),
    }
    if "head" not in evaluation.predicted:
        return kinds
    head = evaluation.predicted["head"] != output.words.head
    label = evaluation.predicted["label"] != evaluation.label
    return kinds | {
        "head_only_errors": wrong & ~label,
        "label_only_errors": wrong & ~head,
        "head_and_label_errors": wrong & head & label,
    }


def _confusions(output: Output, gold: Grouping, chosen: Grouping) -> pd.DataFrame:
    """A row for each pair of gold and predicted label that occurs, the diagonal included."""
    evaluation, labelled = output.evaluation, output.evaluation.items.labelled
    cells, cell = np.unique((gold.group * len(chosen.names) + chosen.group)[labelled], return_inverse=True)
    rows, columns = np.divmod(cells, len(chosen.names))
    marks = {"tokens": labelled, "errors": evaluation.items.wrong}
    if "head" in evaluation.predicted:
        marks["right_heads"] = evaluation.predicted["head"] == output.words.head
    pairs = zip(rows.tolist(), columns.tolist(), strict=True)
    return pd.DataFrame(
        {
            "label": strings(gold.names)[rows],
            "predicted_label": strings(chosen.names)[columns],
            **{name: np.bincount(cell[each[labelled]], minlength=len(cells)) for name, each in marks.items()},
            "where": _among_labelled(
                output, LOGIT, [[gold.conditions[a], chosen.conditions[b]] for a, b in pairs]
            ),
        }
    )


def _among_labelled(output: Output, link: Link, selections: list[list[str]]) -> list[str]:
    scope = [] if output.evaluation.items.labelled.all() else [is_judged(link.is_binary)]
    return [all_of([*each, *scope]) for each in selections]

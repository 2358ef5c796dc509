"""Parsing errors by properties of the gold arc, as in MaltEval (Nilsson and Nivre 2008)."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from lingblame.analysis.diagnosis import Diagnosis
from lingblame.analysis.evaluated import Output
from lingblame.arrays import Bools, Ints, Strings
from lingblame.formats.corpus import Corpus
from lingblame.stats.rates import rate_intervals
from lingblame.stats.resampling import ratio
from lingblame.tables import Tables, stack_tables

_ARC_LENGTHS = (1, 2, 3, 4, 7, 11)
_DEPTHS = (1, 2, 3, 4, 5, 6, 7)
_SENTENCE_LENGTHS = (1, 11, 21, 31, 41, 51)


@dataclass(frozen=True)
class Grouping:
    """Word `w` belongs to `names[group[w]]`, or to none if `group[w]` is -1."""

    names: Sequence[str]
    group: Ints


def analyse(diagnosis: Diagnosis) -> Tables:
    parts = (
        (name, {"system_breakdowns": breakdowns(output), "system_confusions": confusions(output)})
        for name, output in diagnosis.corpus.outputs.items()
        if "head" in output.evaluation.predicted
    )
    return stack_tables(parts, "system")


def _groupings(output: Output) -> dict[str, Grouping]:
    label = output.evaluation.label
    gold, values = output.words, {name: column.values for name, column in output.columns.items()}
    return {
        "all": Grouping(["all"], np.zeros(len(gold), dtype=np.int64)),
        "relation": _by_name(gold.base_relation if label is None else label),
        "upos": _by_name(gold.upos),
        **_by_attachment(gold, gold.head),
        "depth": _binned(values["depth"], _DEPTHS),
        "projectivity": Grouping(
            ["non-projective", "projective"], (values["projectivity"] == "projective") * 1
        ),
        "sentence_length": _binned(values["sentence_length"], _SENTENCE_LENGTHS),
        **({"vocabulary": Grouping(["unseen", "seen"], values["seen"] * 1)} if "seen" in values else {}),
    }


def breakdowns(output: Output) -> pd.DataFrame:
    """One row for each group that holds a labelled word, in gold or in the system's output."""
    gold, evaluation = output.words, output.evaluation
    head, label = evaluation.predicted["head"], evaluation.predicted["label"]
    head_wrong, label_wrong = head != gold.head, label != evaluation.label
    kinds = {
        "tokens": evaluation.labelled,
        "errors": evaluation.wrong,
        "head_only_errors": evaluation.wrong & ~label_wrong,
        "label_only_errors": evaluation.wrong & ~head_wrong,
        "head_and_label_errors": evaluation.wrong & head_wrong & label_wrong,
    }
    predicted = {"relation": _by_name(label), **_by_attachment(gold, head)}
    frames = []
    for dimension, grouping in _groupings(output).items():
        own = predicted.get(dimension)
        names = list(dict.fromkeys([*grouping.names, *(own.names if own else ())]))
        table = {kind: _count(grouping, words, names) for kind, words in kinds.items()}
        chosen = _count(own, evaluation.labelled, names) if own else np.full(len(names), np.nan)
        labelled = evaluation.labelled
        low, high = rate_intervals(
            grouping.group[labelled], len(names), evaluation.wrong[labelled], gold.sentence[labelled]
        )
        frame = pd.DataFrame(
            {
                "dimension": dimension,
                "value": names,
                "ordinal": np.arange(1, len(names) + 1),
                **table,
                "error_rate": ratio(table["errors"], table["tokens"]),
                "low": low,
                "high": high,
                "predicted": pd.array(chosen, dtype="Int64"),
                "precision": ratio(table["tokens"] - table["errors"], chosen),
            }
        )
        frames.append(frame[(table["tokens"] > 0) | (chosen > 0)])
    return pd.concat(frames, ignore_index=True)


def confusions(output: Output) -> pd.DataFrame:
    """`tokens` and `right_heads` for each pair of gold and predicted relation, the diagonal included."""
    evaluation = output.evaluation
    right = evaluation.predicted["head"] == output.words.head
    words = pd.DataFrame(
        {"relation": evaluation.label, "predicted_relation": evaluation.predicted["label"], "right": right}
    )
    pairs = words[evaluation.labelled].groupby(["relation", "predicted_relation"])["right"]
    return pairs.agg(tokens="size", right_heads="sum").reset_index()


def _by_name(values: Strings) -> Grouping:
    group, names = pd.factorize(values, sort=True)
    return Grouping(names.tolist(), group)


def _binned(values: Ints, starts: Sequence[int]) -> Grouping:
    ends = [start - 1 for start in starts[1:]]
    names = [
        f"{start}-{end}" if end > start else str(start) for start, end in zip(starts, ends, strict=False)
    ]
    return Grouping([*names, f"{starts[-1]}+"], np.digitize(values, starts) - 1)


def _by_attachment(gold: Corpus, head: Ints) -> dict[str, Grouping]:
    """A predicted head that has no gold counterpart, or is the word itself, falls into no group."""
    lengths = _binned(np.abs(head - gold.position), _ARC_LENGTHS)
    cases = [(head < 0) | (head == gold.position), head == 0]
    return {
        "arc_length": Grouping(["root", *lengths.names], np.select(cases, [-1, 0], lengths.group + 1)),
        "direction": Grouping(
            ["root", "head-initial", "head-final"], np.select(cases, [-1, 0], 1 + (head > gold.position))
        ),
    }


def _count(grouping: Grouping, words: Bools, names: Sequence[str]) -> Ints:
    counts = np.bincount(grouping.group[words & (grouping.group >= 0)], minlength=len(grouping.names))
    by_name = dict(zip(grouping.names, counts.tolist(), strict=True))
    return np.array([by_name.get(name, 0) for name in names])

"""The ways in which a breakdown divides the gold words."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from lingblame.analysis.evaluated import Output
from lingblame.core.corpus import Corpus
from lingblame.core.family import Column
from lingblame.core.task import Task
from lingblame.support.arrays import Ints, Strings
from lingblame.support.conditions import between, equals

MAX_LABELS = 300
MAX_VALUES = 50
NO_VALUE = "(none)"
_ARC_LENGTHS = (1, 2, 3, 4, 7, 11)
_DEPTHS = (1, 2, 3, 4, 5, 6, 7)
_SENTENCE_LENGTHS = (1, 11, 21, 31, 41, 51)
_DIRECTIONS = ("root", "head-initial", "head-final")


@dataclass(frozen=True)
class Grouping:
    """Word `w` belongs to `names[group[w]]`, or to none if `group[w]` is -1."""

    names: Sequence[str]
    conditions: Sequence[str]
    """For each name, the condition on the view `words` that selects its gold words."""
    group: Ints


def closed_labels(task: Task, output: Output) -> Strings | None:
    """The gold labels, if they are categories such as relations, and not words or whole analyses."""
    label = output.evaluation.label
    if label is None or task.open_labels:
        return None
    # The targets of questions may be classes, or texts of which each has its own.
    most = min(len(label) // 5, MAX_LABELS) if task.words_of else MAX_LABELS
    return label if len(set(label.tolist())) <= most else None


def label_dimension(output: Output) -> str:
    return "relation" if "head" in output.evaluation.predicted else "label"


def gold_groupings(task: Task, output: Output) -> dict[str, Grouping]:
    gold, values = output.words, {name: column.values for name, column in output.shared_columns.items()}
    groupings = {"all": Grouping(["all"], ["true"], np.zeros(len(gold), dtype=np.int64))}
    if (label := closed_labels(task, output)) is not None:
        groupings[label_dimension(output)] = by_value("label", label)
    if (gold.upos != "_").any():
        groupings["upos"] = by_value("upos", gold.upos)
    if "head" in output.evaluation.predicted:
        groupings |= by_attachment(gold, gold.head)
        groupings["depth"] = _binned("depth", values["depth"], _DEPTHS)
        groupings["projectivity"] = by_value("projectivity", values["projectivity"])
    if "sentence_length" in values:
        groupings["sentence_length"] = _binned(
            "sentence_length", values["sentence_length"], _SENTENCE_LENGTHS
        )
    if "seen" in values:
        conditions = [equals("seen", False), equals("seen", True)]
        groupings["vocabulary"] = Grouping(["unseen", "seen"], conditions, values["seen"] * 1)
    for name, column in output.shared_columns.items():
        if column.use.sliced and name not in groupings:
            grouping = by_value(name, column.values)
            is_of_sentences = np.array_equal(grouping.group, grouping.group[gold.starts[gold.sentence]])
            if is_of_sentences and 1 < len(grouping.names) <= MAX_VALUES:
                groupings[name] = grouping
    return groupings


def by_value(column: str, values: Column) -> Grouping:
    """In the order of the values, and then the words that have none."""
    group, distinct = pd.factorize(values, sort=True)
    known = distinct.tolist()
    names = [str(each).lower() if isinstance(each, bool) else str(each) for each in known]
    if (group < 0).any():
        group[group < 0] = len(known)
        known.append(None)
        names.append(NO_VALUE + " " * (NO_VALUE in names))
    return Grouping(names, [equals(column, each) for each in known], group)


def by_attachment(gold: Corpus, head: Ints) -> dict[str, Grouping]:
    """A predicted head that has no gold counterpart, or is the word itself, falls into no group."""
    lengths = _binned("arc_length", np.abs(head - gold.position), _ARC_LENGTHS)
    cases = [(head < 0) | (head == gold.position), head == 0]
    return {
        "arc_length": Grouping(
            ["root", *lengths.names],
            [equals("arc_length", 0), *lengths.conditions],
            np.select(cases, [-1, 0], lengths.group + 1),
        ),
        "direction": Grouping(
            _DIRECTIONS,
            [equals("direction", each) for each in _DIRECTIONS],
            np.select(cases, [-1, 0], 1 + (head > gold.position)),
        ),
    }


def _binned(column: str, values: Ints, starts: Sequence[int]) -> Grouping:
    ranges = list(zip(starts, [*(start - 1 for start in starts[1:]), None], strict=True))
    names = [
        f"{start}+" if end is None else f"{start}-{end}" if end > start else str(start)
        for start, end in ranges
    ]
    return Grouping(names, [between(column, *each) for each in ranges], np.digitize(values, starts) - 1)

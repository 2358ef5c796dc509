"""Any task: the user has judged each word, and gives the outcomes as a table."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace

import numpy as np
import pandas as pd

from lingblame.core.corpus import Corpus
from lingblame.core.family import ColumnUse, WordColumn
from lingblame.core.items import Evaluation, Items, Note, accuracy_counts
from lingblame.core.metric import f1_metric
from lingblame.core.scale import Scale
from lingblame.core.task import Options, Task, Wording
from lingblame.features.user_columns import MAX_LEVELS, word_column
from lingblame.formats.frames import Frame
from lingblame.formats.inputs import Input
from lingblame.formats.outcomes import WORD_COLUMNS, Outcomes, cells_as_text, read_outcomes
from lingblame.formats.treebanks import read_words
from lingblame.formats.user_tables import read_user_table
from lingblame.formats.word_tables import table_or_text
from lingblame.support.arrays import Ints, Strings, strings
from lingblame.support.errors import LingblameError

_PREDICTED = {f"predicted_{name}": name for name in ("label", "lemma", "upos", "feats")}
_TEXT_COLUMNS = ("label", "error_kind", *_PREDICTED)
# As a cause, a column that restates the outcome would explain every error.
_ABOUT_THE_OUTCOME = re.compile(
    r"pred(icted|iction)?(_.*)?|(is_)?(correct|right|wrong)|errors?(_.*)?|forced_by"
)


@dataclass(frozen=True, eq=False)
class JudgedWords(Corpus):
    evaluations: Mapping[str, Evaluation] = field(default_factory=dict)
    """By system."""


def read_gold(files: Sequence[Input], outputs: Sequence[Input], options: Options) -> JudgedWords:
    if outputs:
        raise LingblameError("the task table takes no system: the column system of the table names them")
    frame = _with_known_names(read_user_table(files[0]))
    outcomes = read_outcomes(frame)
    text = {name: cells_as_text(frame, name) for name in _TEXT_COLUMNS if name in frame.table.columns}
    text = {name: values for name, values in text.items() if pd.notna(values).any()}
    own = _own_columns(frame)
    notes = tuple(Note(f"{frame.name}: {text}", about_gold=True) for text in _idle_columns(own))
    return JudgedWords(
        **{each.name: getattr(outcomes.words, each.name) for each in fields(Corpus)},
        evaluations={
            system: replace(_evaluation(outcomes, row, text, own), notes=notes)
            for system, row in outcomes.row.items()
        },
    )


def read_train(file: Input, options: Options) -> Corpus:
    return read_words(table_or_text(file, "sentence", "form"))


def evaluate(gold: Corpus, output: Input, options: Options) -> Evaluation:
    if output.role != "system":
        raise LingblameError(f"{output.name}: the task table takes no output beside the table")
    return _evaluations(gold)[str(output.system)]


def _evaluations(gold: Corpus) -> Mapping[str, Evaluation]:
    assert isinstance(gold, JudgedWords)
    return gold.evaluations


def _with_known_names(frame: Frame) -> Frame:
    """`Is Error` is `is_error`, unless the table has that too."""
    plain = {name: re.sub(r"[\s-]+", "_", str(name).strip().lower()) for name in frame.table.columns}
    lacking = {*WORD_COLUMNS, *_TEXT_COLUMNS}.difference(frame.table.columns)
    names = {name: known for name, known in plain.items() if known in lacking}
    return replace(frame, table=frame.table.rename(columns=names)) if names else frame


def _idle_columns(columns: Mapping[str, WordColumn]) -> Iterator[str]:
    """Why a column is no cause, where the user may have meant it as one."""
    for name, column in columns.items():
        if _ABOUT_THE_OUTCOME.fullmatch(name.lower()):
            yield f"the column {name} is no cause in the budget: by its name, it restates the outcome"
        elif not column.use.cause and len(distinct := pd.Series(column.values).dropna().unique()) > 1:
            is_text = pd.isna(pd.to_numeric(distinct, errors="coerce"))
            yield (
                f"the column {name} is no cause in the budget: it has more than {MAX_LEVELS - 1} values, "
                f"and {distinct[is_text.argmax()]!r:.40} is not read as a number"
            )


def _own_columns(frame: Frame) -> dict[str, WordColumn]:
    """For the rows of all systems at once, so that each system gets the same types and bins."""
    columns = {}
    for name in frame.table.columns.difference([*WORD_COLUMNS, *_TEXT_COLUMNS], sort=False):
        column = word_column(str(name), frame.table[name])
        if pd.notna(column.values).any():
            is_cause = not _ABOUT_THE_OUTCOME.fullmatch(str(name).lower())
            columns[str(name)] = column if is_cause else WordColumn(column.values, ColumnUse(str(name)))
    return columns


def _evaluation(
    outcomes: Outcomes, row: Ints, text: Mapping[str, Strings], own: Mapping[str, WordColumn]
) -> Evaluation:
    labelled, wrong = (row >= 0) & outcomes.labelled[row], (row >= 0) & outcomes.wrong[row]
    cells = {name: values[row] for name, values in text.items()}
    kind = cells.get("error_kind", strings([None] * len(row)))
    kind = np.where(wrong, np.where(pd.isna(kind), "wrong", kind), "")
    predicted = {key: cells[name] for name, key in _PREDICTED.items() if name in cells}
    return Evaluation(
        items=Items.of_errors(kind, labelled),
        counts={"accuracy": accuracy_counts(outcomes.words, ~wrong, labelled)},
        label=np.where(pd.isna(cells["label"]), "_", cells["label"]) if "label" in cells else None,
        predicted=predicted,
        columns={name: WordColumn(column.values[row], column.use) for name, column in own.items()},
    )


TASK = Task(
    name="table",
    wording=Wording("your own task", "the table says so in is_error"),
    scale=Scale("100 minus accuracy"),
    metrics=(f1_metric("accuracy", "accuracy"),),
    read_gold=read_gold,
    read_train=read_train,
    evaluate=evaluate,
    systems_in=_evaluations,
    tags="any scheme",
)

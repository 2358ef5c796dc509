"""Any task: the user has judged each word, and gives the outcomes as a table."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace

import numpy as np
import pandas as pd

from lingblame.core.corpus import Corpus
from lingblame.core.family import WordColumn
from lingblame.core.items import Evaluation, Items, Note, accuracy_counts
from lingblame.core.metric import f1_metric
from lingblame.core.scale import Scale
from lingblame.core.task import Options, Task, Wording
from lingblame.features.user_columns import word_column
from lingblame.formats.frames import Frame
from lingblame.formats.inputs import Input
from lingblame.formats.outcomes import (
    WORD_COLUMNS,
    Outcomes,
    cells_as_text,
    read_outcomes,
    require_named_systems,
)
from lingblame.formats.roles import Role, with_names
from lingblame.formats.tables import read_table
from lingblame.formats.treebanks import read_words
from lingblame.formats.word_tables import FORM_NAMES, in_order, words_or_text
from lingblame.support.arrays import Bools, Ints, Strings, strings
from lingblame.support.errors import LingblameError

_PREDICTED = {f"predicted_{name}": name for name in ("label", "lemma", "upos", "feats")}
_TEXT_COLUMNS = ("label", "error_kind", *_PREDICTED)
_OTHER_NAMES = (
    Role("words", FORM_NAMES),
    Role("predicted labels", ("predicted_label", "prediction", "predicted", "pred")),
    Role("systems", ("system", "model")),
)


@dataclass(frozen=True, eq=False)
class JudgedWords(Corpus):
    evaluations: Mapping[str, Evaluation] = field(default_factory=dict)
    """By system."""


def read_gold(files: Sequence[Input], outputs: Sequence[Input], options: Options) -> JudgedWords:
    if outputs:
        raise LingblameError("the task table takes no system: the column system of the table names them")
    frame = with_names(read_table(files[0]), *WORD_COLUMNS, *_TEXT_COLUMNS)
    frame = with_names(frame, *(role for role in _OTHER_NAMES if role.names[0] not in frame.table))
    require_named_systems(frame, frame.table.columns.difference([*WORD_COLUMNS, *_TEXT_COLUMNS], sort=False))
    frame = in_order(frame, "system")
    outcomes = read_outcomes(frame)
    text = {name: cells_as_text(frame, name) for name in _TEXT_COLUMNS if name in frame.table.columns}
    text = {name: values for name, values in text.items() if pd.notna(values).any()}
    own = _own_columns(frame)
    return JudgedWords(
        **{each.name: getattr(outcomes.words, each.name) for each in fields(Corpus)},
        evaluations={system: _evaluation(outcomes, row, text, own) for system, row in outcomes.row.items()},
    )


def read_train(file: Input, options: Options) -> Corpus:
    return read_words(words_or_text(file))


def evaluate(gold: Corpus, output: Input, options: Options) -> Evaluation:
    if output.role != "system":
        raise LingblameError(f"{output.name}: the task table takes no output beside the table")
    return _evaluations(gold)[str(output.system)]


def _evaluations(gold: Corpus) -> Mapping[str, Evaluation]:
    assert isinstance(gold, JudgedWords)
    return gold.evaluations


def _own_columns(frame: Frame) -> dict[str, WordColumn]:
    """For the rows of all systems at once, so that each system gets the same types and bins."""
    names = frame.table.columns.difference([*WORD_COLUMNS, *_TEXT_COLUMNS], sort=False)
    columns = {str(name): word_column(str(name), frame.table[name]) for name in names}
    return {name: column for name, column in columns.items() if pd.notna(column.values).any()}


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
        notes=(
            *(Note(text, about_gold=True) for text in outcomes.words.notes),
            *_on_unjudged(outcomes.words.name, int(np.sum(row >= 0)), wrong[labelled]),
        ),
        columns={name: replace(column, values=column.values[row]) for name, column in own.items()},
    )


def _on_unjudged(name: str, words: int, wrong: Bools) -> Iterator[Note]:
    """People who mark errors by hand often leave the other cells empty."""
    if len(wrong) < words:
        text = f"{name}: is_error is empty for {words - len(wrong):,} of {words:,} words, which are left out"
        advice = ". All others are wrong; if an empty cell means a right word, write 0 there"
        yield Note(text + advice, undermines=True) if wrong.all() else Note(text)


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

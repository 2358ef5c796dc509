"""What mqm and esa share: a word of a translation is wrong if a person's error span touches it."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from lingblame.features.family import ColumnUse, Context, TokenFamily, WordColumn
from lingblame.formats.corpus import Corpus
from lingblame.formats.error_spans import OMISSION, WITHOUT_WORDS, Judgements
from lingblame.formats.inputs import Input
from lingblame.formats.running_text import TOKEN
from lingblame.formats.segments import Wanted, read_segments
from lingblame.stats.metric import Metric
from lingblame.tasks.evaluation import Evaluation, Losses, Note
from lingblame.tasks.references import words_of
from lingblame.tasks.task import Options

LOSS_TITLE = "marked words and omissions per 100 words"
COUNTED_TITLES = {OMISSION: "omissions", WITHOUT_WORDS: "error spans that cover no word"}
_TITLES = {
    "category": "error category",
    "severity": "severity",
    "span": "marked span",
    "omitted": "omitted source words",
}


def evaluate_marked(metric: Metric, gold: Corpus, file: Input, options: Options) -> Evaluation:
    """The parts of `metric` are a segment's score, and 1."""
    assert isinstance(gold, Judgements)
    is_own = gold.metadata["system"] == file.system
    labelled = is_own[gold.sentence]
    wrong = labelled & pd.notna(gold.marks["kind"])
    unplaced = {kind: errors * is_own for kind, errors in gold.unplaced.items() if errors.any()}
    return Evaluation(
        labelled=labelled,
        wrong=wrong,
        counts={metric.name: np.column_stack([gold.scores * is_own, is_own])},
        detailed_losses=Losses.of(labelled, np.where(wrong, gold.marks["kind"], ""), unplaced),
        notes=(
            *(Note(text, about_gold=True) for text in gold.notes),
            *_on_coverage(gold, str(file.system), int(is_own.sum())),
        ),
        tallies={"segments": int(is_own.sum()), "omissions": int(gold.unplaced[OMISSION] @ is_own)},
    )


def read_train(file: Input, options: Options) -> Corpus:
    segments = read_segments(file, Wanted(usual=("text", "target")))
    return words_of(segments, segments.texts, TOKEN.findall)


def _on_coverage(gold: Corpus, system: str, rated: int) -> Iterator[Note]:
    if rated < (total := len(set(gold.metadata["segment"].tolist()))):
        yield Note(
            f"{system} is rated on {rated:,} of the {total:,} segments, so a part of its gap to another "
            "system may come from the segments",
            undermines=rated < 0.95 * total,
        )


def _marks(context: Context) -> dict[str, WordColumn]:
    """They describe the errors, so none is a cause or a term of slices."""
    assert isinstance(context.words, Judgements)
    marks = context.words.marks
    return {
        name: WordColumn(marks[name], ColumnUse(title))
        for name, title in _TITLES.items()
        if name == "severity" or pd.notna(marks[name]).any()
    }


MARKS = TokenFamily("marks", _marks)

"""What mqm and esa share: a word of a translation is wrong if a person's error span touches it."""

from collections.abc import Iterator
from statistics import fmean
from typing import Literal

import numpy as np
import pandas as pd

from lingblame.core.corpus import Corpus
from lingblame.core.family import ColumnUse, Context, TokenFamily, WordColumn
from lingblame.core.items import Evaluation, Items, Note, Score
from lingblame.core.metric import Metric
from lingblame.core.task import Options
from lingblame.formats.error_spans import OMISSION, WITHOUT_WORDS, Judgements
from lingblame.formats.inputs import Input
from lingblame.formats.running_text import TOKEN
from lingblame.formats.segments import Reading, read_segments
from lingblame.support.wording import counted
from lingblame.tasks.segments.references import words_of

LOSS_TITLE = "marked words and omissions per 100 words"
COUNTED_TITLES = {OMISSION: "omissions", WITHOUT_WORDS: "error spans that cover no word"}
_ENOUGH = 0.95
_TITLES = {
    "category": "error category",
    "severity": "severity",
    "span": "marked span",
    "omitted": "omitted source words",
}


class MarkedOptions(Options):
    segments: Literal["shared", "all"] = "shared"
    """Whether a system is scored only where all are rated, or wherever it is."""


def writers(gold: Corpus) -> list[str]:
    return list(np.asarray(gold.written_by))


def evaluate_marked(metric: Metric, gold: Corpus, file: Input, options: Options) -> Evaluation:
    """The parts of `metric` are a segment's score, and 1."""
    assert isinstance(gold, Judgements)
    is_own = np.asarray(gold.written_by) == file.system
    labelled = is_own[gold.sentence]
    wrong = labelled & pd.notna(gold.marks["kind"])
    unplaced = {kind: errors * is_own for kind, errors in gold.unplaced.items() if errors.any()}
    own, title = gold.all_scores[str(file.system)], f"{metric.title}, on all its segments"
    on_all = Score(f"{metric.name}_all", title, fmean(own), None, len(own), len(own), metric.higher_is_better)
    return Evaluation(
        items=Items.of_errors(np.where(wrong, gold.marks["kind"], ""), labelled, extra=unplaced),
        counts={metric.name: np.column_stack([gold.scores * is_own, is_own])},
        notes=(
            *(Note(text, about_gold=True) for text in gold.notes),
            *_on_coverage(gold, metric, str(file.system), int(is_own.sum())),
        ),
        tallies={"segments": int(is_own.sum()), "omissions": int(gold.unplaced[OMISSION] @ is_own)},
        further_scores=(on_all,) if is_own.sum() < len(own) else (),
    )


def read_train(file: Input, options: Options) -> Corpus:
    segments = read_segments(file, Reading())
    return words_of(segments, segments.texts, TOKEN.findall)


def _on_coverage(gold: Judgements, metric: Metric, system: str, rated: int) -> Iterator[Note]:
    if rated < len(own := gold.all_scores[system]):
        fewest = min(gold.all_scores, key=lambda each: len(gold.all_scores[each]))
        yield Note(
            f"{system} is scored on the {counted(rated, 'segment')} that all systems are rated on; {fewest} "
            f"has the fewest. On all its {len(own):,}, as with the option segments=all, its {metric.title} "
            f"is {fmean(own):.2f}",
            undermines=rated < _ENOUGH * len(own),
        )
    if rated < (total := len(set(gold.metadata["segment"].tolist()))):
        yield Note(
            f"{system} is rated on {rated:,} of the {total:,} segments, so a part of its gap to another "
            "system may come from the segments",
            undermines=rated < _ENOUGH * total,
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

"""The questions that are asked of every corpus."""

from collections.abc import Callable

from lingblame.analysis import (
    breakdowns,
    comparison,
    feature_confusions,
    hard_words,
    hypotheses,
    intervals,
)
from lingblame.analysis.budget import tables as budget
from lingblame.analysis.context import Diagnosis
from lingblame.analysis.slices import questions as slices
from lingblame.core.papers import paper_modules
from lingblame.support.tables import Tables, merge_tables

OF_CORPUS: tuple[Callable[[Diagnosis], Tables], ...] = (
    intervals.analyse,
    comparison.analyse,
    budget.analyse,
    hypotheses.analyse,
    breakdowns.analyse,
    feature_confusions.analyse,
    hard_words.analyse,
    slices.analyse,
)


def diagnose(diagnosis: Diagnosis) -> Tables:
    of_papers = (each for paper in paper_modules("analyses") for each in paper.OF_CORPUS)
    return merge_tables(
        analyse(diagnosis) for analyse in (*OF_CORPUS, *of_papers) if diagnosis.corpus.outputs
    )

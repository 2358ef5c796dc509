"""The questions that are asked of every corpus."""

from collections.abc import Callable

from lingblame.analysis import breakdowns, comparison, feature_confusions, hard_words, hypotheses, intervals
from lingblame.analysis.budget import tables as budget
from lingblame.analysis.diagnosis import Diagnosis
from lingblame.analysis.encodings import effects
from lingblame.analysis.slices import questions as slices
from lingblame.tables import Tables, merge_tables

ANALYSES: tuple[Callable[[Diagnosis], Tables], ...] = (
    intervals.analyse,
    comparison.analyse,
    budget.analyse,
    hypotheses.analyse,
    breakdowns.analyse,
    feature_confusions.analyse,
    hard_words.analyse,
    slices.analyse,
    effects.analyse,
)


def diagnose(diagnosis: Diagnosis) -> Tables:
    return merge_tables(analyse(diagnosis) for analyse in ANALYSES if diagnosis.corpus.outputs)

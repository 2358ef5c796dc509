"""The questions that are asked of every corpus."""

from collections.abc import Callable

from lingblame.analysis import hypotheses
from lingblame.analysis.budget import tables as budget
from lingblame.analysis.context import CorpusAnalysis
from lingblame.analysis.scores import breakdowns, comparison, confusions, intervals
from lingblame.analysis.slices import tables as slices
from lingblame.core.papers import paper_modules
from lingblame.support.tables import Tables, merge_tables

OF_CORPUS: tuple[Callable[[CorpusAnalysis], Tables], ...] = (
    intervals.analyse,
    comparison.analyse,
    budget.analyse,
    hypotheses.analyse,
    breakdowns.analyse,
    confusions.analyse,
    slices.analyse,
)


def diagnose(analysis: CorpusAnalysis) -> Tables:
    of_papers = (each for paper in paper_modules("analyses") for each in paper.OF_CORPUS)
    return merge_tables(analyse(analysis) for analyse in (*OF_CORPUS, *of_papers) if analysis.corpus.outputs)

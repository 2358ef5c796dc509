"""The questions that are asked of a whole study."""

from collections.abc import Callable

from lingblame.analysis.study import correlations, macro
from lingblame.analysis.study.view import StudyView
from lingblame.tables import Tables, merge_tables

ANALYSES: tuple[Callable[[StudyView], Tables], ...] = (macro.analyse, correlations.analyse)


def summarise(study: StudyView) -> Tables:
    return merge_tables(analyse(study) for analyse in ANALYSES)

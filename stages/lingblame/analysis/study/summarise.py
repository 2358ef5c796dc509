"""The questions that are asked of a whole study."""

from collections.abc import Callable

from lingblame.analysis.encodings import study as encodings
from lingblame.analysis.study import correlations, languages, macro
from lingblame.analysis.study.view import StudyView
from lingblame.tables import Tables, merge_tables

ANALYSES: tuple[Callable[[StudyView], Tables], ...] = (
    languages.analyse,
    macro.analyse,
    correlations.analyse,
    encodings.analyse,
)


def summarise(study: StudyView) -> Tables:
    return merge_tables(analyse(study) for analyse in ANALYSES)

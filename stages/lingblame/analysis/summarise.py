"""The questions that are asked of a whole study."""

from lingblame.analysis import measured
from lingblame.analysis.context import StudyView
from lingblame.analysis.scores import macro
from lingblame.core.papers import paper_modules
from lingblame.support.tables import Tables, merge_tables


def summarise(study: StudyView) -> Tables:
    of_papers = (each for paper in paper_modules("analyses") for each in paper.OF_STUDY)
    return merge_tables(analyse(study) for analyse in (macro.analyse, measured.analyse, *of_papers))

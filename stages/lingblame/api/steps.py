"""The analysis of one corpus, which `analyze` and a study's stage `diagnose` share."""

from collections.abc import Callable, Mapping

from lingblame.analysis.context import CorpusAnalysis
from lingblame.analysis.diagnose import diagnose
from lingblame.analysis.evaluated import EvaluatedCorpus
from lingblame.analysis.settings import DiagnosisSettings, Hypothesis
from lingblame.core.papers import paper_modules
from lingblame.store.build import Builder
from lingblame.store.selection import selector
from lingblame.support.tables import Tables, merge_tables


def analyse_corpus(
    corpus: EvaluatedCorpus,
    load: Callable[[Builder], None],
    settings: DiagnosisSettings,
    seed: int,
    hypotheses: Mapping[str, Hypothesis],
    *,
    classifier: bool = False,
) -> Tables:
    """`load` adds the corpus's own tables to the database in which hypotheses select their words.

    A study leaves the classifier to a stage of its own, so that neither's settings make the other stale.
    """
    diagnosis = CorpusAnalysis(corpus, settings, seed, hypotheses, selector(corpus, load))
    requested = [paper.analyse for paper in paper_modules("classifier")] if classifier else []
    return merge_tables(analyse(diagnosis) for analyse in (diagnose, *requested))

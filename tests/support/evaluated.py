"""Evaluated corpora in memory, for tests of one analysis that need neither classifier nor database."""

from types import SimpleNamespace

from lingblame.analysis.context import CorpusAnalysis
from lingblame.analysis.gold import read_gold
from lingblame.analysis.settings import CorpusSettings, DiagnosisSettings
from lingblame.features.language import Language
from lingblame.store.corpus_tables import tabulate
from support.samples import input_of


def tabulated(gold, systems, task="udp", options=None, **inputs):
    """Each input is what `input_of` takes. Further ones go by their role, such as `train` or `columns`."""
    files = [input_of(content, role) for role, content in {"gold": gold, **inputs}.items()]
    files += [input_of(content, "system", name) for name, content in systems.items()]
    settings = CorpusSettings(task, "und", "Unknown language", 1, 10, 20, options or {})
    corpus, tables = tabulate(
        "gold", read_gold(settings, files, Language(), None), files, settings.min_count, {}
    )
    return SimpleNamespace(corpus=corpus, tables=tables)


def diagnosis_of(gold, systems, **more):
    return CorpusAnalysis(tabulated(gold, systems, **more).corpus, DiagnosisSettings(), 1)

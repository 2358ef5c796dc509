"""Which sentences are drawn together when a corpus is resampled."""

from lingblame.analysis.evaluated import EvaluatedCorpus
from lingblame.analysis.settings import DiagnosisSettings
from lingblame.core.corpus import Corpus
from lingblame.stats.clusters import Clusters
from lingblame.stats.resampling import Resamples
from lingblame.support.arrays import Ints
from lingblame.support.hashes import derive_seed


def documents(words: Corpus) -> Ints | None:
    return Clusters(words).document


def unit_name(corpus: EvaluatedCorpus) -> str:
    return corpus.clusters.unit_name


def resampling_units(corpus: EvaluatedCorpus) -> Ints | None:
    return corpus.clusters.unit


def resamples_of(corpus: EvaluatedCorpus, settings: DiagnosisSettings, seed: int) -> Resamples:
    sentences = corpus.words.sentence_count
    return Resamples(sentences, settings.resamples, derive_seed(seed, "resamples"), corpus.clusters.unit)

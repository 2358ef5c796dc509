"""Which sentences are drawn together when a corpus is resampled."""

import pandas as pd

from lingblame.analysis.evaluated import EvaluatedCorpus
from lingblame.analysis.settings import DiagnosisSettings
from lingblame.arrays import Ints
from lingblame.seeds import derive_seed
from lingblame.stats.resampling import Resamples


def resampling_units(corpus: EvaluatedCorpus) -> Ints | None:
    """The unit of each sentence, from 0; None where each sentence is its own."""
    if corpus.task.own_words and "segment" in corpus.words.metadata:
        return pd.factorize(corpus.words.metadata["segment"])[0]
    return None


def resamples_of(corpus: EvaluatedCorpus, settings: DiagnosisSettings, seed: int) -> Resamples:
    sentences = corpus.words.sentence_count
    return Resamples(sentences, settings.resamples, derive_seed(seed, "resamples"), resampling_units(corpus))

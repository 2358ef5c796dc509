"""Which sentences are drawn together when a corpus is resampled."""

import numpy as np
import pandas as pd

from lingblame.analysis.evaluated import EvaluatedCorpus
from lingblame.analysis.settings import DiagnosisSettings
from lingblame.core.corpus import Corpus
from lingblame.stats.resampling import MIN_UNITS, Resamples, effective_units
from lingblame.support.arrays import Ints
from lingblame.support.hashes import derive_seed


def documents(words: Corpus) -> Ints | None:
    """The document of each sentence, from 0; None unless gold groups its sentences into two or more.

    A sentence outside any document is one of its own.
    """
    if "document" not in words.metadata:
        return None
    document, names = pd.factorize(words.metadata["document"])
    is_alone = document < 0
    document[is_alone] = len(names) + np.arange(is_alone.sum())
    return document if 1 < document.max() + 1 < len(document) else None


def unit_name(corpus: EvaluatedCorpus) -> str:
    """`document` where gold marks enough of them, else `segment` or `sentence`."""
    document = documents(corpus.words)
    if document is not None and effective_units(document) >= MIN_UNITS:
        return "document"
    return "segment" if corpus.has_own_words and "segment" in corpus.words.metadata else "sentence"


def resampling_units(corpus: EvaluatedCorpus) -> Ints | None:
    """The unit of each sentence, from 0; None where each sentence is its own."""
    name = unit_name(corpus)
    if name == "segment":
        return pd.factorize(corpus.words.metadata["segment"])[0]
    return documents(corpus.words) if name == "document" else None


def unit_of_words(corpus: EvaluatedCorpus) -> Ints:
    units = resampling_units(corpus)
    return corpus.words.sentence if units is None else units[corpus.words.sentence]


def resamples_of(corpus: EvaluatedCorpus, settings: DiagnosisSettings, seed: int) -> Resamples:
    sentences = corpus.words.sentence_count
    return Resamples(sentences, settings.resamples, derive_seed(seed, "resamples"), resampling_units(corpus))

"""What the searches over one gold corpus share, and which words they take."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lingblame.analysis.context import Diagnosis
from lingblame.analysis.evaluated import EvaluatedCorpus
from lingblame.analysis.slices.conjunctions import Conjunctions
from lingblame.analysis.slices.phrases import described
from lingblame.analysis.slices.terms import terms_of
from lingblame.analysis.units import documents, unit_of_words
from lingblame.core.corpus import ORIGINAL
from lingblame.core.items import Evaluation
from lingblame.features.registry import CONTROL
from lingblame.features.word_types import POS
from lingblame.stats.clustered_tests import Clusters, Outcome
from lingblame.support.arrays import Bools, Ints
from lingblame.support.conditions import LABELLED, all_of


@dataclass(frozen=True)
class SliceSpace:
    slices: Conjunctions
    clusters: Clusters
    peers: Ints
    """Patterns of the same POS, length and frequency share a number."""
    unit: Ints
    """The sentence or document with which each word is resampled."""

    @classmethod
    def of(cls, corpus: EvaluatedCorpus, encoding: str = ORIGINAL) -> "SliceSpace":
        """An encoding has labels and heads of its own."""
        outputs = [each for each in corpus.outputs.values() if each.encoding == encoding]
        table, gold, features = terms_of(corpus, outputs), corpus.words, corpus.features
        document = documents(gold)
        of_words = None if document is None else document[gold.sentence]
        clusters = Clusters.of(gold.sentence, gold.form, table.pattern, of_words)
        peers = np.zeros(clusters.patterns, dtype=np.int64)
        peers[table.pattern] = features.strata(POS, *CONTROL)[features.word_type]
        return cls(Conjunctions.of(table), clusters, peers, unit_of_words(corpus))

    def errors_of(self, evaluation: Evaluation) -> Outcome:
        wrong = evaluation.items.wrong.astype(np.float64)
        return Outcome(wrong, searched(evaluation), self.clusters, expected=np.zeros(len(wrong)))

    def words_in(self, index: int) -> Bools:
        return np.asarray(self.slices.members(index)[self.clusters.pattern])

    def description(self, index: int) -> str:
        return described(self.slices.terms_in(index))

    def where(self, index: int, more: Sequence[str] = ()) -> str:
        return all_of([*(term.where for term in self.slices.terms_in(index)), *more])


def corpus_space(diagnosis: Diagnosis) -> SliceSpace:
    """In the original encoding. Get it through `diagnosis.shared`."""
    return SliceSpace.of(diagnosis.corpus)


def searched(evaluation: Evaluation) -> Bools:
    """The words that slices hold: those that are judged, count in the score, and had a way to be right."""
    items = evaluation.items
    return np.asarray(evaluation.items.labelled & items.in_budget & (items.forced_by == ""))


def searched_conditions(evaluation: Evaluation) -> list[str]:
    """`searched` on the view `words`, without the conditions that exclude nothing."""
    labelled, items = evaluation.items.labelled, evaluation.items
    excluded = {
        LABELLED: ~labelled,
        "in_budget": labelled & ~items.in_budget,
        "forced_by IS NULL": labelled & (items.forced_by != ""),
    }
    return [condition for condition, words in excluded.items() if words.any()]

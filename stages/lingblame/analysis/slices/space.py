"""What the searches over one gold corpus share, and which words they take."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lingblame.analysis.evaluated import EvaluatedCorpus
from lingblame.analysis.slices.conjunctions import Conjunctions
from lingblame.analysis.slices.terms import described, terms_of
from lingblame.core.corpus import ORIGINAL
from lingblame.core.items import Evaluation
from lingblame.core.scale import Scale
from lingblame.stats.clusters import Clusters
from lingblame.stats.slice_tests import Outcome, Patterns
from lingblame.support.arrays import Bools, Floats
from lingblame.support.conditions import all_of, is_judged


@dataclass(frozen=True)
class SliceSpace:
    slices: Conjunctions
    clusters: Clusters
    patterns: Patterns
    scale: Scale

    @classmethod
    def of(cls, corpus: EvaluatedCorpus, encoding: str = ORIGINAL) -> "SliceSpace":
        """An encoding has labels and heads of its own."""
        table = terms_of(corpus, [each for each in corpus.outputs.values() if each.encoding == encoding])
        patterns = Patterns(table.pattern, len(table.rows))
        return cls(Conjunctions.of(table), corpus.clusters, patterns, corpus.task.scale)

    def losses_of(self, evaluation: Evaluation) -> Outcome:
        loss = np.nan_to_num(evaluation.items.loss)
        return Outcome(loss, searched(evaluation), self.clusters, self.patterns, link=self.scale.link)

    def difference(self, runs: Sequence[Floats], among: Bools) -> Outcome:
        """Of two sides' mean losses over their seeds. Each side has the shape (seeds, words)."""
        return Outcome(runs[0].mean(axis=0) - runs[1].mean(axis=0), among, self.clusters, self.patterns, runs)

    def words_in(self, index: int) -> Bools:
        return np.asarray(self.slices.members(index)[self.patterns.of_word])

    def description(self, index: int) -> str:
        return described(self.slices.terms_in(index), self.scale.items)

    def where(self, index: int, more: Sequence[str] = ()) -> str:
        return all_of([*(term.where for term in self.slices.terms_in(index)), *more])


def searched(evaluation: Evaluation) -> Bools:
    """The words that slices hold: those that are judged, count in the score, and had a way to be right."""
    items = evaluation.items
    return np.asarray(evaluation.items.labelled & items.in_budget & (items.forced_by == ""))


def searched_conditions(evaluation: Evaluation, scale: Scale) -> list[str]:
    """`searched` on the view `words`, without the conditions that exclude nothing."""
    labelled, items = evaluation.items.labelled, evaluation.items
    excluded = {
        is_judged(scale.link.is_binary): ~labelled,
        "in_budget": labelled & ~items.in_budget,
        "forced_by IS NULL": labelled & (items.forced_by != ""),
    }
    return [condition for condition, words in excluded.items() if words.any()]

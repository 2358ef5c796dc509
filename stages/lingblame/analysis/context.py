"""What the analyses of one corpus share, and what those that span corpora can see."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Protocol

import pandas as pd

from lingblame.analysis.budget.causes import Factors
from lingblame.analysis.budget.lines import Budgets
from lingblame.analysis.evaluated import EvaluatedCorpus, Seeds
from lingblame.analysis.settings import DiagnosisSettings, Hypothesis
from lingblame.analysis.slices.errors import ErrorSlice, error_slices
from lingblame.analysis.slices.space import SliceSpace
from lingblame.core.corpus import ORIGINAL
from lingblame.core.metric import Counts
from lingblame.stats.resampling import Resamples
from lingblame.stats.scores import ResampledScores
from lingblame.support.arrays import Bools
from lingblame.support.files import derive_seed


class Select(Protocol):
    """Reads DuckDB expressions over the view `words`."""

    def __call__(self, where: str) -> Mapping[str, Bools]:
        """For each output, marks the gold words for which it holds."""

    def columns(self, where: str) -> frozenset[str]:
        """The names whose values it reads, in lower case. `is_error IS NOT NULL` reads no outcome."""


@dataclass(frozen=True, eq=False)
class CorpusAnalysis:
    """One corpus with its settings, and the results that several analyses need."""

    corpus: EvaluatedCorpus
    settings: DiagnosisSettings
    seed: int
    hypotheses: Mapping[str, Hypothesis] = field(default_factory=dict)
    select: Select | None = None
    _spaces: dict[str, SliceSpace] = field(default_factory=dict, init=False)
    _slices: dict[str, dict[int, ErrorSlice]] = field(default_factory=dict, init=False)

    @cached_property
    def resamples(self) -> Resamples:
        return resamples_of(self.corpus, self.settings, self.seed)

    @cached_property
    def scores(self) -> Mapping[str, ResampledScores]:
        """By metric, against the original gold, for the outputs on which the metric is defined."""
        task, counts = self.corpus.task, dict[str, dict[str, Counts]]()
        for system, evaluation in self.corpus.comparable.items():
            for metric, each in self.corpus.counts(evaluation).items():
                if task.metric(metric).of(each) is not None:
                    counts.setdefault(metric, {})[system] = each
        return {
            name: ResampledScores.of(task.metric(name), each, self.resamples) for name, each in counts.items()
        }

    def systems_with(self, metric: str) -> Seeds:
        """The systems whose every seed has a score."""
        scored = set(self.scores[metric].systems if metric in self.scores else ())
        return {name: seeds for name, seeds in self.corpus.systems.items() if set(seeds) <= scored}

    @cached_property
    def best(self) -> str | None:
        """The one best system: by the task's headline metric, as the mean over its seeds."""
        headline = self.corpus.task.headline
        systems = self.systems_with(headline)
        return self.scores[headline].averaged(systems).best if systems else None

    @cached_property
    def budgets(self) -> Budgets:
        return Budgets(self.corpus, Factors(self.corpus), self.seed)

    @cached_property
    def space(self) -> SliceSpace:
        """The slices of the original encoding."""
        return SliceSpace.of(self.corpus)

    def space_of(self, encoding: str) -> SliceSpace:
        if encoding not in self._spaces:
            self._spaces[encoding] = (
                self.space if encoding == ORIGINAL else SliceSpace.of(self.corpus, encoding)
            )
        return self._spaces[encoding]

    def slices_of(self, output: str) -> dict[int, ErrorSlice]:
        if output not in self._slices:
            own, model = self.corpus.outputs[output], self.budgets.model(output)
            self._slices[output] = error_slices(self.space_of(own.encoding), own.evaluation, model)
        return self._slices[output]


@dataclass(frozen=True)
class StudyView:
    query: Callable[..., pd.DataFrame]
    """Runs SQL, with any parameters, on all tables and views but those with a row for each word."""
    settings: DiagnosisSettings
    seed: int


def resamples_of(corpus: EvaluatedCorpus, settings: DiagnosisSettings, seed: int) -> Resamples:
    sentences = corpus.words.sentence_count
    return Resamples(sentences, settings.resamples, derive_seed(seed, "resamples"), corpus.clusters.unit)

"""What the analyses of one corpus share, and what those that span corpora can see."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypeVar

import pandas as pd

from lingblame.analysis.evaluated import EvaluatedCorpus, Seeds
from lingblame.analysis.settings import DiagnosisSettings, Hypothesis
from lingblame.analysis.units import resamples_of
from lingblame.core.metric import Counts
from lingblame.stats.resampled_scores import ResampledScores
from lingblame.stats.resampling import Resamples
from lingblame.support.arrays import Bools

T = TypeVar("T")
Select = Callable[[str], Mapping[str, Bools]]
"""For each output, marks the gold words for which a DuckDB expression over the view `words` holds."""


@dataclass(frozen=True, eq=False)
class Diagnosis:
    corpus: EvaluatedCorpus
    settings: DiagnosisSettings
    seed: int
    hypotheses: Mapping[str, Hypothesis] = field(default_factory=dict)
    select: Select | None = None
    _shared: dict[Any, Any] = field(default_factory=dict, init=False)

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

    def shared(self, work: Callable[["Diagnosis"], T]) -> T:
        """The result of a function that several analyses need."""
        if work not in self._shared:
            self._shared[work] = work(self)
        result: T = self._shared[work]
        return result


@dataclass(frozen=True)
class StudyView:
    query: Callable[..., pd.DataFrame]
    """Runs SQL, with any parameters, on all tables and views but those with a row for each word."""
    settings: DiagnosisSettings
    seed: int

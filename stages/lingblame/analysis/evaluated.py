"""A corpus with its evaluated outputs: what every analysis starts from."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from lingblame.core.corpus import ORIGINAL, Corpus
from lingblame.core.family import WordColumn
from lingblame.core.items import Evaluation, accuracy_counts
from lingblame.core.metric import Counts
from lingblame.core.task import TOKEN_ACCURACY, Task
from lingblame.features.table import FeatureTable
from lingblame.stats.clusters import Clusters
from lingblame.support.arrays import Bools

RESTORED = "restored"
"""The variant of a re-encoded output that is converted back, and judged against the original gold."""
GOLD_TAGS = "gold_tags"
"""The variant that the same system made from gold tags."""

Seeds = Mapping[str, list[str]]
"""The outputs behind each name, one for each seed."""


@dataclass(frozen=True, eq=False)
class Output:
    words: Corpus
    """The gold words with their annotation, and any trees in this output's encoding."""
    evaluation: Evaluation
    shared_columns: Mapping[str, WordColumn] = field(default_factory=dict)
    """The token families' columns that all outputs of one `column_set` have in common."""
    own_columns: Mapping[str, WordColumn] = field(default_factory=dict)
    parser: str | None = None
    """The study's parser that made it; None for an output that was given."""
    encoding: str = ORIGINAL
    seed: int | None = None
    dev_score: float | None = None
    """For a parser trained on several encodings: the headline score on dev, against original gold."""
    variants: Mapping[str, Evaluation] = field(default_factory=dict)
    shared_dev_gain: float | None = None
    """For an encoding with no way back: its UAS on dev on the arcs that it shares with orig, less orig's."""

    @property
    def columns(self) -> dict[str, WordColumn]:
        return {**self.shared_columns, **self.own_columns}

    @property
    def column_set(self) -> str:
        """The study's parsers have their own training data, in each encoding."""
        return f"parsers:{self.encoding}" if self.parser else "given"

    @property
    def against_original(self) -> Evaluation | None:
        """What compares with the corpus's other outputs; None for an encoding that has no way back."""
        return self.evaluation if self.encoding == ORIGINAL else self.variants.get(RESTORED)


@dataclass(frozen=True, eq=False)
class EvaluatedCorpus:
    name: str
    task: Task
    words: Corpus
    """The gold words with gold's or a tagger's annotation, and any trees in the original encoding."""
    features: FeatureTable
    outputs: Mapping[str, Output]
    """In the order of their names."""
    min_count: int
    """The paper's figures use the features that at least so many labelled words have."""

    @property
    def has_own_words(self) -> bool:
        """Whether each system has words of its own, so that only whole segments can be paired."""
        return self.words.written_by is not None

    @cached_property
    def clusters(self) -> Clusters:
        return Clusters(self.words)

    @cached_property
    def runs(self) -> dict[str, Seeds]:
        """For each of the study's parsers, the seeds of each encoding."""
        parsers: dict[str, dict[str, list[str]]] = {}
        for name, output in sorted(self.outputs.items(), key=lambda item: (item[1].seed or 0, item[0])):
            if output.parser:
                parsers.setdefault(output.parser, {}).setdefault(output.encoding, []).append(name)
        return dict(parsers)

    @cached_property
    def systems(self) -> Seeds:
        """The seeds of each parser and encoding, under the name of the first. A given output stands alone."""
        trained = {seeds[0]: seeds for encodings in self.runs.values() for seeds in encodings.values()}
        given = {name: [name] for name, output in self.outputs.items() if output.parser is None}
        return dict(sorted((trained | given).items()))

    @cached_property
    def comparable(self) -> dict[str, Evaluation]:
        """Each output that can be judged against the original gold, so judged."""
        return {name: each for name, output in self.outputs.items() if (each := output.against_original)}

    def counts(self, evaluation: Evaluation) -> dict[str, Counts]:
        """Of the task's metrics, and of the share of labelled words that are right, where a word can be."""
        if not self.task.scale.link.is_binary:
            return dict(evaluation.counts)
        accuracy = accuracy_counts(self.words, ~evaluation.items.wrong, evaluation.items.labelled)
        return {**evaluation.counts, TOKEN_ACCURACY.name: accuracy}

    def shared_sentences(self, evaluations: Sequence[Evaluation]) -> Bools:
        """The sentences in which they all judge the same words, or whose segment they all have."""
        clusters = self.clusters
        if self.has_own_words:
            scored = (each.counts[self.task.headline].any(axis=1) for each in evaluations)
            has = np.array([np.bincount(clusters.segment, each) > 0 for each in scored])
            return np.asarray((has == has[0]).all(axis=0)[clusters.segment])
        judged = np.array([each.items.labelled | each.items.in_budget for each in evaluations])
        return np.asarray(clusters.by_sentence((judged != judged[0]).any(axis=0)) == 0)

    def pruned_features(self, system: str) -> FeatureTable:
        return self.features.pruned(self.outputs[system].evaluation.items.labelled, self.min_count)

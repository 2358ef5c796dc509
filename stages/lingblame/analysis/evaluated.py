"""A corpus with its evaluated outputs: what every analysis starts from."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from lingblame.core.corpus import ORIGINAL, Corpus
from lingblame.core.family import WordColumn
from lingblame.core.items import Evaluation, accuracy_counts
from lingblame.core.metric import Counts
from lingblame.core.task import TOKEN_ACCURACY, Task
from lingblame.features.table import FeatureTable
from lingblame.formats.inputs import Input
from lingblame.stats.clusters import Clusters
from lingblame.support.arrays import Bools
from lingblame.support.errors import LingblameError

RESTORED = "restored"
"""The variant of a re-encoded output that is converted back, and judged against the original gold."""
GOLD_TAGS = "gold_tags"
"""The variant that the same system made from gold tags."""

Seeds = Mapping[str, list[str]]
"""The outputs behind each name, one for each training run."""


def run_name(system: str, seed: int) -> str:
    """What the output of one of a system's several runs is called."""
    return f"{system}_seed{seed}"


def numbered_runs(files: Sequence[Input]) -> tuple[list[Input], dict[str, tuple[str, int]]]:
    """Outputs that share a name are the runs of one system, and each gets a name of its own.

    Returns the outputs, and for each such name the system and the number of the run.
    """
    counts, seen = Counter(file.system for file in files), Counter[str]()
    renamed, runs = [], {}
    for file in files:
        name = system = str(file.system)
        if counts[system] > 1:
            seen[system] += 1
            if (name := run_name(system, seen[system])) in counts:
                raise LingblameError(f"{name} is the name of a run of {system}; give that system another")
            runs[name] = system, seen[system]
        renamed.append(replace(file, system=name))
    return renamed, runs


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
    run_of: str | None = None
    """The system, where this is one of its several training runs."""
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
        return Clusters(self.words, self.task.is_running_text)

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
        """The outputs of each system. One with a single run has the name of that output."""
        systems: dict[str, list[str]] = {}
        for name, output in sorted(self.outputs.items(), key=lambda item: item[1].seed or 0):
            systems.setdefault(output.run_of or name, []).append(name)
        return dict(sorted(systems.items()))

    @cached_property
    def subjects(self) -> Seeds:
        """Whatever gets a score: each system, as the mean over its runs, and each run alone."""
        return dict(sorted({**{name: [name] for name in self.outputs}, **self.systems}.items()))

    def runs_of(self, name: str) -> list[str]:
        """The outputs behind a system, or the one output of that name."""
        if name not in self.subjects:
            raise LingblameError(f"{self.name} has no system {name}; it has {', '.join(self.subjects)}")
        return self.subjects[name]

    def encoding_of(self, name: str) -> str:
        return self.outputs[self.runs_of(name)[0]].encoding

    def system_of(self, output: str) -> str:
        return self.outputs[output].run_of or output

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

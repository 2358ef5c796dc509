"""Run the classifiers, and then their checks, with one job for each output of any number of corpora."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

import pandas as pd

from lingblame.analysis.evaluated import EvaluatedCorpus
from lingblame.analysis.settings import DiagnosisSettings
from lingblame.analysis.units import resamples_of
from lingblame.papers.bollmann2021.checks import check_classifier
from lingblame.papers.bollmann2021.classify import classify, unpack_predictions
from lingblame.papers.bollmann2021.learn.settings import ClassifierSettings
from lingblame.papers.bollmann2021.permutation import merge_spellings
from lingblame.papers.bollmann2021.tokens import LabelledTokens
from lingblame.support.hashes import derive_seed
from lingblame.support.tables import Rows, Tables, stack_tables
from lingblame.support.workers import fan_out


@dataclass(frozen=True)
class Classifiers:
    outputs: Mapping[str, Sequence[str]]
    """The names of each corpus's outputs."""
    load: Callable[[str], EvaluatedCorpus]
    """Called only when the workers reach a corpus, so that memory does not grow with the study."""
    settings: ClassifierSettings
    seed: int
    threads: bool = False

    def train(self) -> Iterator[tuple[str, Tables]]:
        def jobs(corpus: EvaluatedCorpus) -> Iterator[tuple[Any, ...]]:
            return ((labelled_tokens(corpus, name), self.settings, self._own_seed) for name in corpus.outputs)

        return self._run(classify, jobs, "Training classifiers")

    def check(
        self, predictions: Callable[[str], Rows], settings: DiagnosisSettings
    ) -> Iterator[tuple[str, Tables]]:
        """`predictions` gives the rows of that name that `train` returned for a corpus."""

        def jobs(corpus: EvaluatedCorpus) -> Iterator[tuple[Any, ...]]:
            rows = pd.DataFrame(predictions(corpus.name)).to_dict("records")
            found = {(row["system"], row["kind"]): unpack_predictions(row) for row in rows}
            resamples = resamples_of(corpus, settings, self.seed)
            for name, output in corpus.outputs.items():
                folds, fits = found.get((name, "folds")), found.get((name, "fits"))
                tokens = labelled_tokens(corpus, name)
                if folds:
                    tokens = merge_spellings(tokens, corpus.words.form[output.evaluation.items.labelled])
                yield tokens, folds, fits, self.settings, settings, resamples, self._own_seed

        return self._run(check_classifier, jobs, "Permuting")

    @property
    def _own_seed(self) -> int:
        """The same for every output, so that renaming a file changes no figure."""
        return derive_seed(self.seed, "classify")

    def _run(
        self,
        work: Callable[..., Tables],
        jobs: Callable[[EvaluatedCorpus], Iterator[tuple[Any, ...]]],
        title: str,
    ) -> Iterator[tuple[str, Tables]]:
        everything = (job for corpus in self.outputs for job in jobs(self.load(corpus)))
        results = fan_out(
            work, everything, sum(map(len, self.outputs.values())), title, portable=True, threads=self.threads
        )
        for corpus, names in self.outputs.items():
            yield corpus, stack_tables(zip(names, islice(results, len(names)), strict=True), "system")


def labelled_tokens(corpus: EvaluatedCorpus, system: str) -> LabelledTokens:
    evaluation = corpus.outputs[system].evaluation
    kept = evaluation.items.labelled
    return LabelledTokens(
        corpus.pruned_features(system), evaluation.items.wrong[kept], corpus.words.sentence[kept]
    )

"""Stage `classify`: for each system, F1 with all and with the control features, and importance."""

from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from lingblame.papers.bollmann2021.learn.settings import ClassifierSettings
from lingblame.store.corpus_tables import read_corpus
from lingblame.store.parquet import read_columns, write_tables
from lingblame.study.workspace import Plans, Workspace, read_plan
from lingblame.support.files import atomic_folder

if TYPE_CHECKING:
    from lingblame.papers.bollmann2021.jobs import Classifiers
    from lingblame.study.model import Study


WORK = "work"
"""The folder, among a corpus's tables, for what only the next stage reads."""
_MOST_ON_THREADS = 32
"""So few outputs are done before worker processes would pay for their start."""


@dataclass(frozen=True)
class ClassifyPlan:
    seed: int
    settings: ClassifierSettings
    corpora: list[str]

    def classifiers(self, workspace: Workspace, group: str) -> "Classifiers":
        from lingblame.papers.bollmann2021.jobs import Classifiers

        read = {
            name: partial(read_columns, workspace.tables("tabulate", group) / name) for name in self.corpora
        }
        outputs = {name: list(read[name]("systems").get("system", ())) for name in self.corpora}
        few = sum(map(len, outputs.values())) <= _MOST_ON_THREADS
        return Classifiers(
            outputs,
            lambda name: read_corpus(read[name], losses_only=True),
            self.settings,
            self.seed,
            threads=few,
        )


def plans(study: "Study") -> Plans[ClassifyPlan]:
    return {
        (group,): ClassifyPlan(study.seed, study.classifier, list(names))
        for group, names in study.groups.items()
    }


def run(workspace: Workspace, group: str) -> None:
    from lingblame.papers.bollmann2021.classify import PREDICTIONS

    plan = read_plan(workspace, ClassifyPlan, "classify", group)
    with atomic_folder(workspace.tables("classify", group)) as folder:
        for corpus, found in plan.classifiers(workspace, group).train():
            tables = dict(found)
            write_tables(folder / corpus / WORK, {PREDICTIONS: tables.pop(PREDICTIONS, [])})
            write_tables(folder / corpus, tables, corpus=corpus)

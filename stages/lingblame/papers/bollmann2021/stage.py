"""Stage `classify`: for each output, F1 with all and with the control features, the gain, and importance."""

from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from lingblame.analysis.settings import DiagnosisSettings
from lingblame.papers.bollmann2021.settings import ClassifierSettings
from lingblame.study.workspace import Plans, Workspace, read_plan
from lingblame.support.files import atomic_folder

if TYPE_CHECKING:
    from lingblame.study.model import Study


@dataclass(frozen=True)
class ClassifyPlan:
    seed: int
    settings: ClassifierSettings
    checks: DiagnosisSettings
    corpora: list[str]


def plans(study: "Study") -> Plans[ClassifyPlan]:
    return {
        (group,): ClassifyPlan(study.seed, study.classifier, study.diagnosis, list(names))
        for group, names in study.groups.items()
    }


def run(workspace: Workspace, group: str) -> None:
    from lingblame.papers.bollmann2021.classifier import classify_corpora
    from lingblame.store.corpus_tables import read_corpus
    from lingblame.store.parquet import read_columns, write_tables

    plan = read_plan(workspace, ClassifyPlan, "classify", group)
    read = {name: partial(read_columns, workspace.tables("tabulate", group) / name) for name in plan.corpora}
    outputs = {
        name: list(dict.fromkeys(read[name]("sentence_counts").get("system", ()))) for name in plan.corpora
    }
    found = classify_corpora(
        outputs, lambda name: read_corpus(read[name], losses_only=True), plan.settings, plan.checks, plan.seed
    )
    with atomic_folder(workspace.tables("classify", group)) as folder:
        for corpus, tables in found:
            write_tables(folder / corpus, tables, corpus=corpus)

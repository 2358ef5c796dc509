"""Stage `diagnose`: the budget, slices, comparisons and null controls for the systems of a group."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from lingblame.analysis.settings import DiagnosisSettings, Hypothesis
from lingblame.papers.bollmann2021 import stage as classify
from lingblame.store.corpus_tables import read_corpus
from lingblame.store.parquet import read_columns, read_table, write_tables
from lingblame.store.selection import selector
from lingblame.study.workspace import Plans, Workspace, read_plan
from lingblame.support.files import atomic_folder
from lingblame.support.tables import Rows, Tables, merge_tables
from lingblame.support.workers import fan_out

if TYPE_CHECKING:
    from lingblame.study.model import Study


@dataclass(frozen=True)
class DiagnosePlan:
    classify: classify.ClassifyPlan
    settings: DiagnosisSettings
    hypotheses: dict[str, dict[str, Hypothesis]]
    """Of each corpus."""


def plans(study: "Study") -> Plans[DiagnosePlan]:
    return {
        (group,): DiagnosePlan(
            plan, study.diagnosis, {name: each.hypotheses for name, each in study.groups[group].items()}
        )
        for (group,), plan in classify.plans(study).items()
    }


def run(workspace: Workspace, group: str) -> None:
    from lingblame.papers.bollmann2021.classify import PREDICTIONS

    def predictions(corpus: str) -> Rows:
        return read_table(workspace.tables("classify", group) / corpus / classify.WORK, PREDICTIONS)

    plan = read_plan(workspace, DiagnosePlan, "diagnose", group)
    jobs = [(workspace.tables("tabulate", group) / name, plan) for name in plan.hypotheses]
    answers = dict(zip(plan.hypotheses, fan_out(_diagnose, jobs, len(jobs), "Diagnosing"), strict=True))
    with atomic_folder(workspace.tables("diagnose", group)) as folder:
        for corpus, checks in plan.classify.classifiers(workspace, group).check(predictions, plan.settings):
            write_tables(folder / corpus, merge_tables([answers.pop(corpus), checks]), corpus=corpus)


def _diagnose(tabulated: Path, plan: DiagnosePlan) -> Tables:
    from lingblame.analysis.context import Diagnosis
    from lingblame.analysis.diagnose import diagnose

    corpus = read_corpus(partial(read_columns, tabulated))
    select = selector(corpus, lambda database: database.load([tabulated]))
    return diagnose(
        Diagnosis(corpus, plan.settings, plan.classify.seed, plan.hypotheses[corpus.name], select)
    )

"""Stage `diagnose`: the budget, slices and comparisons for the systems of a group."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from lingblame.analysis.settings import DiagnosisSettings, Hypothesis
from lingblame.study.workspace import Plans, Workspace, read_plan
from lingblame.support.files import atomic_folder
from lingblame.support.workers import fan_out

if TYPE_CHECKING:
    from lingblame.study.model import Study


@dataclass(frozen=True)
class DiagnosePlan:
    seed: int
    settings: DiagnosisSettings
    hypotheses: dict[str, dict[str, Hypothesis]]
    """Of each corpus."""


def plans(study: "Study") -> Plans[DiagnosePlan]:
    return {
        (group,): DiagnosePlan(
            study.seed, study.diagnosis, {name: each.hypotheses for name, each in corpora.items()}
        )
        for group, corpora in study.groups.items()
    }


def run(workspace: Workspace, group: str) -> None:
    plan = read_plan(workspace, DiagnosePlan, "diagnose", group)
    with atomic_folder(workspace.tables("diagnose", group)) as folder:
        jobs = [(workspace.tables("tabulate", group) / name, plan, folder / name) for name in plan.hypotheses]
        # The largest first, so that no worker is left alone with one at the end.
        jobs.sort(key=lambda job: -sum(file.stat().st_size for file in job[0].glob("*")))
        list(fan_out(_diagnose, jobs, len(jobs), "Diagnosing"))


def _diagnose(tabulated: Path, plan: DiagnosePlan, folder: Path) -> None:
    from lingblame.api.steps import analyse_corpus
    from lingblame.store.corpus_tables import read_corpus
    from lingblame.store.parquet import read_columns, write_tables

    corpus = read_corpus(partial(read_columns, tabulated))
    tables = analyse_corpus(
        corpus,
        lambda database: database.load([tabulated]),
        plan.settings,
        plan.seed,
        plan.hypotheses[corpus.name],
    )
    write_tables(folder, tables, corpus=corpus.name)

"""Stage `summarise`: the averages, correlations and findings that span corpora."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from lingblame.analysis.settings import DiagnosisSettings
from lingblame.store.build import Builder
from lingblame.store.parquet import write_tables
from lingblame.store.schema import WORD_TABLES
from lingblame.study.workspace import Plans, Workspace, read_plan
from lingblame.support.files import atomic_folder

if TYPE_CHECKING:
    from lingblame.study.model import Study


@dataclass(frozen=True)
class SummarisePlan:
    groups: dict[str, list[str]]
    settings: DiagnosisSettings
    seed: int


def plans(study: "Study") -> Plans[SummarisePlan]:
    return {
        (): SummarisePlan(
            {group: list(names) for group, names in study.groups.items()}, study.diagnosis, study.seed
        )
    }


def run(workspace: Workspace) -> None:
    from lingblame.analysis.context import StudyView
    from lingblame.analysis.summarise import summarise

    plan = read_plan(workspace, SummarisePlan, "summarise")
    database = Builder()
    database.load(workspace.all_tables(plan.groups), without=WORD_TABLES)
    with atomic_folder(workspace.summary) as folder:
        write_tables(folder, summarise(StudyView(database.query, plan.settings, plan.seed)))

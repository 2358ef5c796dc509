"""Stage `database`: load the tables of all stages into results.duckdb."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from lingblame.pipeline.runtime.plan_files import Plans, read_plan
from lingblame.pipeline.runtime.workspace import Workspace
from lingblame.store.build import new_database
from lingblame.store.provenance import provenance_tables

if TYPE_CHECKING:
    from lingblame.study.model import Study


@dataclass(frozen=True)
class DatabasePlan:
    groups: dict[str, list[str]]
    parameters: dict[str, Any]


def plans(study: "Study") -> Plans[DatabasePlan]:
    groups = {group: list(names) for group, names in study.groups.items()}
    return {(): DatabasePlan(groups, study.model_dump(mode="json", exclude_none=True))}


def run(workspace: Workspace, summarised: str | None = None) -> None:
    """A dvc.yaml that has the stage `summarise` says so. For one that has none, it runs here."""
    plan = read_plan(workspace, DatabasePlan, "database")
    if not summarised:
        from lingblame.pipeline.stages import summarise

        summarise.run(workspace)
    with new_database(workspace.database) as database:
        database.load([*workspace.all_tables(plan.groups), workspace.summary])
        database.add(provenance_tables(plan.parameters))

"""Stage `database`: load the tables of all stages into results.duckdb, and add what spans corpora."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from lingblame.analysis.settings import DiagnosisSettings
from lingblame.study.workspace import Plans, Workspace, read_plan

if TYPE_CHECKING:
    from lingblame.study.model import Study


@dataclass(frozen=True)
class DatabasePlan:
    groups: dict[str, list[str]]
    settings: DiagnosisSettings
    seed: int
    parameters: dict[str, Any]
    unused_packages: list[str]


def plans(study: "Study") -> Plans[DatabasePlan]:
    groups = {group: list(names) for group, names in study.groups.items()}
    return {(): DatabasePlan(groups, study.diagnosis, study.seed, study.parameters(), _unused(study))}


def _unused(study: "Study") -> list[str]:
    """The optional packages on which none of the study's figures rests."""
    kinds, taggers = {each.settings.kind for each in study.parsers.values()}, study.taggers.values()
    used = {
        "spacy": any(each.spacy for each in taggers),
        "tokenizers": any(corpus.tokenizer for _, corpus in study.all_corpora()),
        "torch": "head-selection" in kinds,
        "ufal.udpipe": "udpipe" in kinds or any(not each.spacy for each in taggers),
    }
    return [package for package, is_used in used.items() if not is_used]


def run(workspace: Workspace) -> None:
    from lingblame.analysis.context import StudyView
    from lingblame.analysis.summarise import summarise
    from lingblame.store.build import new_database
    from lingblame.store.provenance import provenance_tables

    plan = read_plan(workspace, DatabasePlan, "database")
    folders = workspace.all_tables(plan.groups)
    size = sum(file.stat().st_size for folder in folders for file in folder.glob("*.parquet"))
    with new_database(workspace.database, size) as database:
        database.load(folders)
        database.add(summarise(StudyView(database.query, plan.settings, plan.seed)))
        database.add(provenance_tables(plan.parameters, plan.unused_packages))
        database.address("study")

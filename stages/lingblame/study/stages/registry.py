"""The stages of dvc.yaml, and the module of each."""

import re
from importlib import import_module
from pathlib import Path
from types import ModuleType

from lingblame.study.workspace import Workspace
from lingblame.support.errors import LingblameError

PIPELINE_FORMAT = 2
"""Stands in dvc.yaml, and rises when its stages or their dependencies change."""
STAGES = {
    "plan": "lingblame.study.stages.plan",
    "pull": "lingblame.study.stages.pull",
    "tagger": "lingblame.study.stages.tagger",
    "index": "lingblame.study.stages.index",
    "convert": "lingblame.papers.rehbein2017.stages.convert",
    "parse": "lingblame.papers.rehbein2017.stages.parse",
    "tabulate": "lingblame.study.stages.tabulate",
    "classify": "lingblame.papers.bollmann2021.stage",
    "diagnose": "lingblame.study.stages.diagnose",
    "database": "lingblame.study.stages.database",
    "report": "lingblame.study.stages.report",
}


def stage_module(stage: str) -> ModuleType:
    if stage not in STAGES:
        raise LingblameError(f"unknown stage {stage!r}; choose from {', '.join(STAGES)}")
    return import_module(STAGES[stage])


def run_stage(workspace: Workspace, stage: str, *keys: str) -> list[str]:
    """Return the stage's notes for the user, if it has any."""
    return stage_module(stage).run(workspace, *keys) or []


def pipeline_format(path: Path) -> int:
    """A dvc.yaml that states none has format 1."""
    stated = re.search(rb"^[^#\n]*\bpipeline_format: *(\d+)", path.read_bytes(), re.MULTILINE)
    return int(stated[1]) if stated else 1


def require_current_pipeline(workspace: Workspace) -> None:
    """With other stages or dependencies, DVC would keep stale results. `plan` runs first, so none is lost."""
    found = pipeline_format(workspace.pipeline) if workspace.pipeline.exists() else PIPELINE_FORMAT
    if found < PIPELINE_FORMAT:
        raise LingblameError(
            f"{workspace.pipeline}: is from an earlier lingblame, whose stages differ; "
            f"run `lingblame init {workspace.root} --upgrade`, and then `dvc repro` again"
        )
    if found > PIPELINE_FORMAT:
        raise LingblameError(
            f"{workspace.pipeline}: is from a later lingblame than this one; upgrade lingblame"
        )

"""The stages of dvc.yaml, and the module of each."""

from importlib import import_module
from types import ModuleType

from lingblame.study.workspace import Workspace
from lingblame.support.errors import LingblameError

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
    "summarise": "lingblame.study.stages.summarise",
    "database": "lingblame.study.stages.database",
    "report": "lingblame.study.stages.report",
}


def stage_module(stage: str) -> ModuleType:
    if stage not in STAGES:
        raise LingblameError(f"unknown stage {stage!r}; choose from {', '.join(STAGES)}")
    return import_module(STAGES[stage])


def run_stage(workspace: Workspace, stage: str, *keys: str) -> None:
    stage_module(stage).run(workspace, *keys)

"""The stages of dvc.yaml, by name. Each is a module of `pipeline.stages`."""

from importlib import import_module
from types import ModuleType

from lingblame.errors import LingblameError
from lingblame.pipeline.runtime.workspace import Workspace

STAGES = (
    "plan",
    "pull",
    "tagger",
    "index",
    "convert",
    "parse",
    "tabulate",
    "classify",
    "diagnose",
    "summarise",
    "database",
    "report",
)


def stage_module(stage: str) -> ModuleType:
    if stage not in STAGES:
        raise LingblameError(f"unknown stage {stage!r}; choose from {', '.join(STAGES)}")
    return import_module(f"lingblame.pipeline.stages.{stage}")


def run_stage(workspace: Workspace, stage: str, *keys: str) -> None:
    stage_module(stage).run(workspace, *keys)

"""The stages of dvc.yaml, by name. Each module has `run(workspace, *keys)`."""

from importlib import import_module

from lingblame.errors import LingblameError
from lingblame.pipeline.workspace import Workspace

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
    "database",
    "report",
)


def run_stage(workspace: Workspace, stage: str, *keys: str) -> None:
    if stage not in STAGES:
        raise LingblameError(f"unknown stage {stage!r}; choose from {', '.join(STAGES)}")
    import_module(f"lingblame.pipeline.{stage}").run(workspace, *keys)

"""A stage's plan, in a file: what can change the stage's outputs, and nothing else."""

import json
from pathlib import Path
from typing import Any, TypeVar

from pydantic import TypeAdapter

from lingblame.errors import LingblameError
from lingblame.pipeline.runtime.workspace import Workspace

T = TypeVar("T")
Plans = dict[tuple[str, ...], T]
"""The plans of one stage, by its keys, such as a group and a parser."""


def plan_path(plans: Path, stage: str, *keys: str) -> Path:
    *folders, name = stage, *keys
    return plans.joinpath(*folders, f"{name}.json")


def dump_plan(plan: object) -> Any:
    return TypeAdapter(type(plan)).dump_python(plan, mode="json")


def read_plan(workspace: Workspace, kind: type[T], stage: str, *keys: str) -> T:
    path = plan_path(workspace.plans, stage, *keys)
    if not path.exists():
        raise LingblameError(f"{path}: no such plan; run `dvc repro`, which starts with the stage plan")
    return TypeAdapter(kind).validate_python(json.loads(path.read_bytes())["settings"])

"""Stage `plan`: check params.yaml, and write one file for each thing that can change alone."""

import json
from collections.abc import Iterable
from pathlib import Path

from lingblame.formats.text import write_text
from lingblame.study.fingerprints import code_hash, file_hash, local_files
from lingblame.study.migration import migrate
from lingblame.study.model import Study
from lingblame.study.params import read_yaml, study_from
from lingblame.study.stages.registry import STAGES, stage_module
from lingblame.study.workspace import Plans, Workspace, dump_plan, plan_path
from lingblame.support.errors import LingblameError
from lingblame.support.files import atomic_folder, remove_drafts
from lingblame.support.workers import worker_count

_NOTICE = """\
`dvc repro` deletes and rebuilds these:

{names}

Keep your own files elsewhere.
"""


def run(workspace: Workspace) -> list[str]:
    worker_count()
    document = read_yaml(workspace.params)
    notes = migrate(document)
    plans = all_plans(study_from(document, workspace.params.name))
    inputs = {stage: local_files(plan) for stage, plan in plans.items()}
    _require_safe(workspace, (path for files in inputs.values() for path in files.values()))
    remove_drafts(workspace.data)
    with atomic_folder(workspace.plans) as folder:
        for stage, plan in plans.items():
            hashes = {name: file_hash(path) for name, path in inputs[stage].items()}
            content = {"settings": dump_plan(plan), "code": code_hash(stage[0], plan), "inputs": hashes}
            path = plan_path(folder, *stage)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(json.dumps(content, indent=1).encode())
    # `index` depends on this folder, and DVC warns of an empty one.
    write_text(workspace.taggers / "README.txt", "`dvc repro` keeps the study's taggers here.\n")
    for parent in (workspace.data, workspace.reports):
        names = "\n".join(f"    {path.name}" for path in workspace.rebuilt if path.parent == parent)
        write_text(parent / "REBUILT.txt", _NOTICE.format(names=names))
    return notes


def all_plans(study: Study) -> Plans[object]:
    """By stage and keys, such as `("parse", "he_htb", "transition")`, in an order in which they can run."""
    return {
        (stage, *keys): plan
        for stage in list(STAGES)[1:]
        for keys, plan in stage_module(stage).plans(study).items()
    }


def _require_safe(workspace: Workspace, inputs: Iterable[Path]) -> None:
    """DVC removes a stage's outputs before it runs the stage."""
    for path in inputs:
        for folder in workspace.rebuilt:
            if path.resolve().is_relative_to(folder.resolve()) or path.absolute().is_relative_to(
                folder.absolute()
            ):
                raise LingblameError(
                    f"{path}: lies in {folder}, which `dvc repro` deletes and rebuilds; move the file to "
                    "another folder, such as inputs/, and change its path in params.yaml"
                )

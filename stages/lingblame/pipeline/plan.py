"""Stage `plan`: check params.yaml, and write one file for each thing that can change alone."""

import json

from lingblame.files import remove_drafts, whole_folder
from lingblame.pipeline.plans import dump_plan, plan_path
from lingblame.pipeline.resolve import Plans, resolve
from lingblame.pipeline.workers import worker_count
from lingblame.pipeline.workspace import Workspace
from lingblame.study.params import read_study


def run(workspace: Workspace) -> None:
    worker_count()
    remove_drafts(workspace.data)
    write_plans(workspace, resolve(read_study(workspace.params)), for_dvc=True)


def write_plans(workspace: Workspace, plans: Plans, *, for_dvc: bool) -> None:
    with whole_folder(workspace.plans) as folder:
        for (stage, *keys), plan in plans.items():
            content = {"settings": dump_plan(plan)}
            if for_dvc:
                from lingblame.pipeline.fingerprints import code_hash, input_hashes

                content |= {"code": code_hash(stage, plan), "inputs": input_hashes(plan)}
            path = plan_path(folder, stage, *keys)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(json.dumps(content, indent=1).encode())
    # `index` depends on this folder, also in a study that has no tagger.
    workspace.taggers.mkdir(exist_ok=True)

"""Make a git and DVC workspace from a preset."""

import shutil
import subprocess
from collections.abc import Sequence
from importlib.resources import files
from pathlib import Path

from lingblame.formats.text import write_text
from lingblame.study.params import study_from
from lingblame.study.presets import load_preset
from lingblame.support.errors import LingblameError

_SETTINGS = {
    ".gitignore": (
        "/data/\n/reports/*\n!/reports/metrics.json\n/dvc_plots/\n"
        "# Treebanks have licences, so `dvc add inputs` versions them, and git does not.\n"
        "/inputs/\n*.conllu\n*.cupt\n"
    ),
    ".dvcignore": "__pycache__/\n.draft-*/\n",
    ".dvc/config": "[core]\n    analytics = false\n    check_update = false\n",
    ".dvc/.gitignore": "/config.local\n/tmp\n/cache\n",
}
# What `dvc repro` would overwrite.
_OUTPUTS = ("dvc.lock", "data", "reports")


def initialise(folder: Path, study: str, only: Sequence[str], *, mirror_only: bool) -> list[str]:
    """Write the workspace's files and stage them in git. Return what the study leaves out."""
    preset = load_preset(study)
    if only:
        preset.keep_only(only)
    if mirror_only:
        preset.keep_mirrored()
    study_from(preset.document, f"the study {study}")
    pipeline = files(__package__).joinpath("pipeline.yaml").read_text(encoding="utf-8")
    contents = {"params.yaml": preset.to_yaml(), "dvc.yaml": pipeline, **_SETTINGS}
    for name in (*contents, *_OUTPUTS):
        if (folder / name).exists():
            raise LingblameError(f"{folder / name}: is there already; choose a new or empty folder")
    if not shutil.which("git"):
        raise LingblameError("a workspace needs git, which is not installed")
    for name, content in contents.items():
        write_text(folder / name, content)
    for arguments in (["init", "--quiet"], ["add", "--", *contents]):
        result = subprocess.run(["git", *arguments], cwd=folder, capture_output=True, text=True, check=False)
        if result.returncode:
            raise LingblameError(f"{folder}: git {arguments[0]} failed: {result.stderr.strip()}")
    return preset.notes

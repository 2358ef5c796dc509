"""Make a git and DVC workspace from a preset, or upgrade one that an earlier lingblame made."""

import shutil
import subprocess
from collections.abc import Sequence
from pathlib import Path

from lingblame.formats.text import read_text, write_text
from lingblame.sources.fetch import read_checksums, write_checksums
from lingblame.study.migration import FORMAT, current_address, migrate
from lingblame.study.params import as_yaml, read_yaml, study_from
from lingblame.study.presets import load_preset
from lingblame.study.stages.registry import PIPELINE_FORMAT, STAGES, pipeline_format, require_current_pipeline
from lingblame.study.workspace import Workspace
from lingblame.support.errors import LingblameError
from lingblame.support.files import hash_bytes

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
# In the repository, this file is a link to its own dvc.yaml.
_PIPELINE = Path(__file__).with_name("pipeline.yaml")
# The SHA-256 of each dvc.yaml that earlier releases wrote.
_EARLIER_PIPELINES = {
    "46d1cf99514ec10a13ccd5e6d75471783ca710133e0d90714bfa33b8d763013e",
    "5915f80b0aaf0ba9c0fc0d5ade05df3b68a0fb0ffdc00f4313e429f7fb8d8c7a",
}
_EARLIER_STAGES = {"summarise"}


def initialise(folder: Path, study: str, only: Sequence[str], *, mirror_only: bool) -> list[str]:
    """Write the workspace's files and stage them in git. Return what the study leaves out."""
    preset = load_preset(study)
    if only:
        preset.keep_only(only)
    if mirror_only:
        preset.keep_mirrored()
    study_from(preset.document, f"the study {study}")
    contents = {
        "params.yaml": preset.to_yaml(),
        "dvc.yaml": _PIPELINE.read_text(encoding="utf-8"),
        **_SETTINGS,
    }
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


def upgrade_workspace(folder: Path) -> tuple[list[str], list[str]]:
    """Return the files that changed, and notes for the user. A fault in any file leaves all as they were."""
    workspace = Workspace(folder)
    if not workspace.pipeline.is_file() or not workspace.params.is_file():
        raise LingblameError(f"{folder}: is no workspace, which has a dvc.yaml and a params.yaml")
    params = read_yaml(workspace.params)
    is_current = params.get("format") == FORMAT
    notes = migrate(params)
    study_from(params, workspace.params.name)
    contents = {} if is_current else {workspace.params: as_yaml(params)}
    if pipeline_format(workspace.pipeline) < PIPELINE_FORMAT:
        files, about_edits = _new_pipeline(workspace.pipeline)
        contents |= files
        notes += about_edits
    else:
        require_current_pipeline(workspace)
    changed = [path.name for path in contents]
    checksums = read_checksums(workspace.checksums)
    # The old addresses stay, for the study's earlier revisions.
    if (moved := {current_address(url): each for url, each in checksums.items()} | checksums) != checksums:
        write_checksums(workspace.checksums, moved)
        changed.append(workspace.checksums.name)
    for path, content in contents.items():
        write_text(path.resolve(), content)
    return changed, notes


def _new_pipeline(path: Path) -> tuple[dict[Path, str], list[str]]:
    """The files to write, in order, and notes. A user's additions are carried over, and the old file kept."""
    text = "".join(f"{line}\n" for line in read_text(path).lines)
    if hash_bytes(text.encode()) in _EARLIER_PIPELINES:
        return {path: _PIPELINE.read_text(encoding="utf-8")}, []
    old, new, copy = read_yaml(path), read_yaml(_PIPELINE), path.with_name(f"{path.name}.old")
    if not isinstance(stages := old.get("stages"), dict) or "plan" not in stages:
        raise LingblameError(f"{path}: is not lingblame's, which has the stage plan")
    if copy.exists() and read_text(copy).lines != read_text(path).lines:
        raise LingblameError(
            f"{copy}: is there already, where your edited {path.name} would be kept; move it"
        )
    own = {name: stage for name, stage in stages.items() if name not in {*STAGES, *_EARLIER_STAGES}}
    new["stages"].update(own)
    new.update({key: value for key, value in old.items() if key not in new})
    for key in ("vars", "plots"):
        ours = {name for entry in new[key] for name in entry}
        for entry in old.get(key) or ():
            added = (
                {name: entry[name] for name in entry if name not in ours}
                if isinstance(entry, dict)
                else entry
            )
            new[key] += [added] if added else []
    note = (
        f"you had edited {path.name}, so it is kept as {copy.name}. The new one has the stages, "
        "variables and plots that you added, but not your changes to lingblame's own"
    )
    return {copy: text, path: as_yaml(new)}, [note]

"""A workspace's database as it was at a git revision."""

import subprocess
from pathlib import Path

from lingblame.errors import LingblameError


def database_at(database: Path, revision: str, folder: Path) -> Path:
    """Copy it into `folder`: from git, from DVC's cache, or else from DVC's default remote."""
    from dvc.api import DVCFileSystem
    from dvc.exceptions import DvcException

    database = database.parent.resolve() / database.name
    root = _git(database.parent, "--show-toplevel")
    commit = root and _git(database.parent, "--verify", "--end-of-options", f"{revision}^{{commit}}")
    if not root or not commit:
        raise LingblameError(
            f"{revision}: no such database, folder or git revision"
            + ("" if root else f" ({database.parent} lies in no git repository)")
        )
    path, copy = database.relative_to(root).as_posix(), folder / database.name
    try:
        DVCFileSystem(root, rev=commit, subrepos=True).get_file(path, str(copy))
    except (OSError, DvcException):
        raise LingblameError(
            f"{revision}: has no {path}, or neither DVC's cache nor its remote holds that version; "
            "commit dvc.lock after `dvc repro`, and share the results by `dvc push`"
        ) from None
    return copy


def _git(folder: Path, *arguments: str) -> str | None:
    done = subprocess.run(
        ["git", "rev-parse", *arguments], cwd=folder, capture_output=True, text=True, check=False
    )
    return None if done.returncode else done.stdout.rstrip("\n")

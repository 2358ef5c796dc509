"""Put outputs into a user's folder without overwriting a file that lingblame did not write."""

import hashlib
import json
import shutil
from collections.abc import Iterable
from pathlib import Path

from lingblame.errors import LingblameError
from lingblame.files import whole

_RECORD = ".lingblame.json"


def require_free(folder: Path, names: Iterable[str]) -> None:
    if folder.exists() and not folder.is_dir():
        raise LingblameError(f"{folder}: is a file, not a folder")
    ours = _unchanged(folder)
    for name in names:
        if (folder / name).exists() and name not in ours:
            raise LingblameError(
                f"{folder / name}: lingblame did not write this file, or it was changed since; "
                "move it away, or choose another folder"
            )


def publish(files: dict[str, Path], folder: Path) -> None:
    """Copy files to their names in the folder, and remove those that only an earlier run wrote."""
    require_free(folder, files)
    earlier = _unchanged(folder)
    written = {name: [_sha256(path)] for name, path in files.items()}
    # Both versions count as ours until all are in place, so that an interrupted run can be repeated.
    _write_record(folder, {name: earlier.get(name, []) + written.get(name, []) for name in earlier | written})
    for name, path in files.items():
        with whole(folder / name) as draft:
            shutil.copyfile(path, draft)
    for name in earlier.keys() - files.keys():
        (folder / name).unlink()
    _write_record(folder, written)


def _unchanged(folder: Path) -> dict[str, list[str]]:
    """The files in the folder that are as an earlier run left them."""
    try:
        record = dict(json.loads((folder / _RECORD).read_bytes()))
    except (FileNotFoundError, ValueError):
        return {}
    paths = {
        name: folder / name for name in record if (folder / name).resolve().is_relative_to(folder.resolve())
    }
    return {
        name: record[name] for name, path in paths.items() if path.is_file() and _sha256(path) in record[name]
    }


def _write_record(folder: Path, record: dict[str, list[str]]) -> None:
    with whole(folder / _RECORD) as draft:
        draft.write_text(json.dumps(record, indent=1, sort_keys=True))


def _sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()

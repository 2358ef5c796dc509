"""Put outputs into a user's folder without overwriting a file that lingblame did not write."""

import json
import shutil
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from lingblame.support.errors import LingblameError
from lingblame.support.files import atomic_write
from lingblame.support.hashes import hash_bytes, hash_file

_RECORD = ".lingblame.json"


@contextmanager
def publishing(folder: Path, names: Sequence[str]) -> Iterator[Path]:
    """Yield an empty folder, whose files go into `folder` if the block succeeds.

    `names` are the files that it will hold, and with a final `/` the folders. What stands in their way is
    refused before the block runs, and so is a second run into the same folder.
    """
    lock = FileLock(
        Path(tempfile.gettempdir(), f"lingblame-{hash_bytes(bytes(folder.resolve()))[:32]}.lock"), mode=0o666
    )
    try:
        lock.acquire(blocking=False)
    except Timeout:
        raise LingblameError(
            f"{folder}: another analysis is writing here; wait for it, or choose another folder"
        ) from None
    try:
        _require_free(folder, [*names, *_changed_within(folder, names)])
        with tempfile.TemporaryDirectory(prefix="lingblame-") as scratch:
            yield Path(scratch)
            files = (path for path in sorted(Path(scratch).rglob("*")) if path.is_file())
            _publish({path.relative_to(scratch).as_posix(): path for path in files}, folder)
    finally:
        lock.release()


def _changed_within(folder: Path, names: Sequence[str]) -> list[str]:
    """What an earlier run wrote into the folders, and a repeated one would write again."""
    return [
        name
        for name in _read_record(folder)
        if name.startswith(tuple(each for each in names if each.endswith("/")))
    ]


def _require_free(folder: Path, names: Iterable[str]) -> None:
    ours = _unchanged(folder)
    for name in names:
        path = folder / name
        for above in [*path.parents, *([path] if name.endswith("/") else [])]:
            if above.exists() and not above.is_dir():
                raise LingblameError(
                    f"{above}: is a file, not a folder; move it away, or choose another folder"
                )
        if path.exists() and name not in ours and not name.endswith("/"):
            raise LingblameError(
                f"{path}: lingblame did not write this file, or it was changed since; "
                "move it away, or choose another folder"
            )


def _publish(files: dict[str, Path], folder: Path) -> None:
    """Copy files to their names in the folder, and remove those that only an earlier run wrote."""
    _require_free(folder, files)
    earlier = _unchanged(folder)
    written = {name: [hash_file(path)] for name, path in files.items()}
    # Both versions count as ours until all are in place, so that an interrupted run can be repeated.
    _write_record(folder, {name: earlier.get(name, []) + written.get(name, []) for name in earlier | written})
    for name, path in files.items():
        with atomic_write(folder / name) as draft:
            shutil.copyfile(path, draft)
    for name in earlier.keys() - files.keys():
        (folder / name).unlink()
    _write_record(folder, written)


def _unchanged(folder: Path) -> dict[str, list[str]]:
    """The files in the folder that are as an earlier run left them."""
    return {
        name: hashes
        for name, hashes in _read_record(folder).items()
        if (folder / name).is_file() and hash_file(folder / name) in hashes
    }


def _read_record(folder: Path) -> dict[str, list[str]]:
    record = {}
    with suppress(FileNotFoundError, NotADirectoryError, ValueError):
        record = dict(json.loads((folder / _RECORD).read_bytes()))
    return {
        name: each
        for name, each in record.items()
        if (folder / name).resolve().is_relative_to(folder.resolve())
    }


def _write_record(folder: Path, record: dict[str, list[str]]) -> None:
    with atomic_write(folder / _RECORD) as draft:
        draft.write_text(json.dumps(record, indent=1, sort_keys=True))

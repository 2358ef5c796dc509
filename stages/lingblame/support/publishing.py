"""Put outputs into a user's folder without overwriting a file that lingblame did not write."""

import json
import shutil
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from lingblame.support.errors import LingblameError
from lingblame.support.files import DRAFT, hash_bytes, hash_file, naming_files

_RECORD = ".lingblame.json"
_DRAFT = f"{DRAFT}lingblame"


@contextmanager
def publishing(folder: Path, names: Sequence[str]) -> Iterator[Path]:
    """Yield an empty folder, whose files go into `folder` if the block succeeds.

    `names` are the files that it will hold, and with a final `/` the folders. The first is the one that
    the others describe. What stands in their way is refused before the block runs, and so is a second run
    into the same folder.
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
        with _draft_in(folder) as draft:
            yield draft
            _publish(draft, folder, names[:1])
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


@contextmanager
def _draft_in(folder: Path) -> Iterator[Path]:
    """It has one name, so that it replaces what a killed run left. A run that fails leaves no new folder."""
    draft = folder / _DRAFT
    made = [each for each in (folder, *folder.parents) if not each.exists()]
    shutil.rmtree(draft, ignore_errors=True)
    draft.mkdir(parents=True)
    try:
        with naming_files(draft, folder):
            yield draft
    finally:
        shutil.rmtree(draft, ignore_errors=True)
        with suppress(OSError):
            for each in made:
                each.rmdir()


def _publish(draft: Path, folder: Path, first: Sequence[str]) -> None:
    """Wherever this is interrupted, the folder holds files of one run only, among them the `first`."""
    names = [path.relative_to(draft).as_posix() for path in sorted(draft.rglob("*")) if path.is_file()]
    # A page comes after the files in the folders that it loads.
    names.sort(key=lambda name: (name not in first, "/" not in name))
    _require_free(folder, names)
    earlier = _unchanged(folder)
    written = {name: [hash_file(draft / name)] for name in names}
    # Both versions count as ours until all are in place, so that an interrupted run can be repeated.
    both = {name: earlier.get(name, []) + written.get(name, []) for name in earlier | written}
    _write_record(draft, folder, both)
    for name in sorted(earlier.keys() - set(names[:1]), key=lambda name: "/" in name):
        (folder / name).unlink()
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.move(draft / name, folder / name)
    _write_record(draft, folder, written)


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


def _write_record(draft: Path, folder: Path, record: dict[str, list[str]]) -> None:
    (draft / _RECORD).write_text(json.dumps(record, indent=1, sort_keys=True))
    (draft / _RECORD).replace(folder / _RECORD)

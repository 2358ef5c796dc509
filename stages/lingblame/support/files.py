"""Files that appear whole or not at all, the cache that all workspaces share, and hashes and seeds."""

import errno
import hashlib
import json
import os
import shutil
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path

import platformdirs

DRAFT = ".draft-"
_NO_ROOM = (errno.EFBIG, errno.ENOSPC, errno.EDQUOT)


@contextmanager
def atomic_write(target: Path) -> Iterator[Path]:
    """Yield a path at which to build a file or folder, which replaces `target` if the block succeeds.

    The draft has the target's name, so that writers which go by the suffix behave alike.
    """
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=DRAFT, dir=target.parent) as scratch:
        draft = Path(scratch, target.name)
        with naming_files(Path(scratch), target.parent):
            yield draft
        move_into_place(draft, target)


@contextmanager
def naming_files(drafts: Path, folder: Path) -> Iterator[None]:
    """A write that finds no room names no file. It was the newest draft, given here by its final name."""
    try:
        yield
    except OSError as fault:
        if fault.errno not in _NO_ROOM or not Path(fault.filename or drafts).is_relative_to(drafts):
            raise
        files = filter(Path.is_file, drafts.rglob("*"))
        draft = fault.filename or max(files, key=lambda file: file.stat().st_mtime_ns, default=drafts)
        raise OSError(fault.errno, fault.strerror, str(folder / Path(draft).relative_to(drafts))) from None


def move_into_place(draft: Path, target: Path) -> None:
    if draft.is_dir() and target.is_dir():
        shutil.rmtree(target)
    draft.replace(target)


@contextmanager
def atomic_folder(target: Path) -> Iterator[Path]:
    with atomic_write(target) as draft:
        draft.mkdir()
        yield draft


def remove_drafts(folder: Path) -> None:
    """Remove what killed processes left behind, anywhere in a folder."""
    for draft in list(folder.rglob(f"{DRAFT}*")):
        shutil.rmtree(draft, ignore_errors=True)


def cache_folder() -> Path:
    return Path(os.environ.get("LINGBLAME_CACHE") or platformdirs.user_cache_dir("lingblame"))


def cached_bytes(name: str, make: Callable[[], bytes]) -> bytes:
    """`name` must change whenever `make` would give other bytes. The cache need not be writable."""
    kept = cache_folder() / name
    with suppress(OSError):
        return kept.read_bytes()
    content = make()
    with suppress(OSError), atomic_write(kept) as draft:
        draft.write_bytes(content)
    return content


def hash_bytes(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def hash_file(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def hash_files(paths: Iterable[Path], root: Path) -> str:
    """Hash the names below `root` and the contents of files, whatever their order."""
    listing = sorted(f"{path.relative_to(root).as_posix()} {hash_file(path)}" for path in paths)
    return hash_bytes("\n".join(listing).encode())


def hash_folder(folder: Path) -> str:
    return hash_files(files_in(folder), folder)


def files_in(folder: Path) -> Iterator[Path]:
    """Without what Python and version control keep there."""
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if name != "__pycache__" and not name.startswith(".")]
        yield from filter(Path.is_file, (Path(parent, name) for name in names))


@cache
def package_hash(*folders: str) -> str:
    """Of lingblame's own code: all of it, or that in some folders."""
    package = Path(__file__).parents[1]
    return hash_files((file for each in folders or ["."] for file in (package / each).rglob("*.py")), package)


def derive_seed(seed: int, *identity: str | int) -> int:
    """Return a seed below 2**31, the widest that numba, scikit-learn and PyTorch all accept."""
    return int(hash_bytes(json.dumps([seed, *identity]).encode())[:8], 16) >> 1

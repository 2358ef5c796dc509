"""SHA-256, the one hash by which lingblame knows bytes, files and sets of files."""

import hashlib
from collections.abc import Iterable
from pathlib import Path


def hash_bytes(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def hash_file(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def hash_files(paths: Iterable[Path], root: Path) -> str:
    """Hash the names below `root` and the contents of files, whatever their order."""
    listing = sorted(f"{path.relative_to(root).as_posix()} {hash_file(path)}" for path in paths)
    return hash_bytes("\n".join(listing).encode())

"""SHA-256, by which lingblame knows bytes and files, and derives each job's seed from its identity."""

import hashlib
import json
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


def derive_seed(seed: int, *identity: str | int) -> int:
    """Return a seed below 2**31, the widest that numba, scikit-learn and PyTorch all accept."""
    return int(hash_bytes(json.dumps([seed, *identity]).encode())[:8], 16) >> 1

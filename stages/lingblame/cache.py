"""The folder that all workspaces share, for downloads and for what is slow to make and always the same."""

import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import platformdirs

from lingblame.files import atomic_write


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

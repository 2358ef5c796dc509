"""Downloads, kept in a cache that all workspaces share."""

import os
import re
import sys
from pathlib import Path

import platformdirs

from lingblame.errors import LingblameError
from lingblame.hashes import hash_bytes

_RETRIES = 3
_WEB_PAGE = re.compile(rb"\s*<(!doctype html|html)", re.IGNORECASE)


def cache_folder() -> Path:
    return Path(os.environ.get("LINGBLAME_CACHE") or platformdirs.user_cache_dir("lingblame"))


def download(url: str) -> Path:
    """Fetch a URL unless the cache has it. pooch writes to a temporary file, so no half file is left."""
    path = cache_folder() / "downloads" / hash_bytes(url.encode())
    if path.exists():
        return path
    import pooch

    pooch.get_logger().setLevel("WARNING")
    print(f"Downloading {url}", file=sys.stderr)
    store = pooch.Pooch(path.parent, "", {path.name: None}, {path.name: url}, retry_if_failed=_RETRIES)
    try:
        store.fetch(path.name, progressbar=sys.stderr.isatty())
    except OSError as fault:
        raise LingblameError(f"{url}: the download failed: {fault}") from None
    with path.open("rb") as file:
        start = file.read(1024)
    if _WEB_PAGE.match(start):
        path.unlink()
        raise LingblameError(f"{url}: the server sent a web page, not the file")
    return path

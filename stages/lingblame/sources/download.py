"""Downloads, kept in a cache that all workspaces share."""

import sys
from pathlib import Path

from lingblame.sources.kinds import HEAD_BYTES, why_unexpected
from lingblame.sources.moved import current_address
from lingblame.support.errors import LingblameError
from lingblame.support.files import cache_folder
from lingblame.support.hashes import hash_bytes

_RETRIES = 3


def download(url: str) -> Path:
    """Fetch a URL unless the cache has it. pooch writes to a temporary file, so a refused one is not left."""
    path = cache_folder() / "downloads" / hash_bytes(url.encode())
    if path.exists():
        return path
    import pooch

    address = current_address(url)
    name = url if address == url else f"{url} (moved to {address})"

    def fetch_and_check(address: str, draft: str, store: pooch.Pooch) -> None:
        pooch.HTTPDownloader(progressbar=sys.stderr.isatty())(address, draft, store)
        with Path(draft).open("rb") as file:
            if instead := why_unexpected(address, file.read(HEAD_BYTES)):
                raise LingblameError(f"{name}: the server sent {instead}")

    pooch.get_logger().setLevel("WARNING")
    print(f"Downloading {address}", file=sys.stderr)
    store = pooch.Pooch(path.parent, "", {path.name: None}, {path.name: address}, retry_if_failed=_RETRIES)
    try:
        store.fetch(path.name, downloader=fetch_and_check)
    except OSError as fault:
        raise LingblameError(f"{name}: the download failed: {fault}") from None
    return path

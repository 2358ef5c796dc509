"""Downloads, kept in a cache that all workspaces share, and told from what servers send in their place."""

import json
import re
import sys
from pathlib import Path, PurePosixPath
from urllib.parse import urlsplit

from lingblame.support.errors import LingblameError
from lingblame.support.files import cache_folder, hash_bytes

_RETRIES = 3
_HEAD_BYTES = 1 << 16

_WEB_PAGE = re.compile(
    rb"\s*<(!doctype\s|!--|\?xml\s|(html|head|body|meta|title|script)[\s>])", re.IGNORECASE
)
_LFS_POINTER = b"version https://git-lfs.github.com/"
_COMPRESSED = (b"\x1f\x8b", b"BZh", b"\xfd7zXZ")
_TABLES = {".conllu", ".conllul", ".cupt"}
_UDPIPE_MODEL = b"\x12morphodita_parsito"


def download(url: str) -> Path:
    """Fetch a URL unless the cache has it. pooch writes to a temporary file, so a refused one is not left."""
    path = cache_folder() / "downloads" / hash_bytes(url.encode())
    if path.exists():
        return path
    import pooch

    def fetch_and_check(address: str, draft: str, store: pooch.Pooch) -> None:
        pooch.HTTPDownloader(progressbar=sys.stderr.isatty())(address, draft, store)
        with Path(draft).open("rb") as file:
            if instead := _why_unexpected(address, file.read(_HEAD_BYTES)):
                raise LingblameError(f"{url}: the server sent {instead}")

    pooch.get_logger().setLevel("WARNING")
    print(f"Downloading {url}", file=sys.stderr)
    store = pooch.Pooch(path.parent, "", {path.name: None}, {path.name: url}, retry_if_failed=_RETRIES)
    try:
        store.fetch(path.name, downloader=fetch_and_check)
    except OSError as fault:
        raise LingblameError(f"{url}: the download failed: {fault}") from None
    return path


def _why_unexpected(url: str, head: bytes) -> str | None:
    """What the server sent instead, judged by the first `_HEAD_BYTES`. Archives are judged by unpacking."""
    path = PurePosixPath(urlsplit(url).path)
    text = head.removeprefix(b"\xef\xbb\xbf")
    if not text.strip():
        return "an empty file"
    if _WEB_PAGE.match(text):
        return "a web page, not the file"
    if text.startswith(_LFS_POINTER):
        return "a Git LFS pointer, not the file"
    if _is_json_error(text):
        return f"an error message, not the file: {_start(text)}"
    if head.startswith(_COMPRESSED):
        return None
    if path.suffix == ".udpipe" and not head.startswith(_UDPIPE_MODEL):
        return f"no UDPipe model, but {_start(text)}"
    is_table = path.suffix in _TABLES or "unimorph" in path.parent.parts
    if is_table and b"\t" not in text and len(head) < _HEAD_BYTES:
        return f"no file with tab-separated columns, but {_start(text)}"
    return None


def _is_json_error(text: bytes) -> bool:
    try:
        reply = json.loads(text)
    except (ValueError, RecursionError):
        return False
    return isinstance(reply, dict) and not {"error", "message"}.isdisjoint(reply)


def _start(text: bytes) -> str:
    return repr(text.strip()[:80].decode(errors="replace"))
